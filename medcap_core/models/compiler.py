"""Exporting a checkpoint's networks for ONNX Runtime: `python -m medcap_core.models.compiler CHECKPOINT`.

It runs once on each machine, in a process of its own, since an export takes gigabytes and patches PyTorch.
"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from medcap_core.files import replacing
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import render
from medcap_core.imaging.samples import SAMPLES, read_sample
from medcap_core.models.checkpoint import load_checkpoint
from medcap_core.models.encoders import Encoder
from medcap_core.models.pixels import to_pixels
from medcap_core.models.vision import INPUT, graph_files
from medcap_core.models.weights import encoder_weights
from medcap_core.training.augment import augment


def compile_checkpoint(folder: Path) -> None:
    model = load_checkpoint(folder)
    config = model.record.config
    encoder = Encoder(config.encoder, encoder_weights(config.encoder))
    encoder_file, classifier_file = graph_files(model.record)
    pixels = _blank(config.encoder.size)
    example = _blank(config.classifier.size) if config.classifier.kind == "small-vgg" else encoder(pixels)
    with replacing(classifier_file) as partial:
        onnx.save(_export(model.classifier, example), partial)
    if not encoder_file.exists():
        with replacing(encoder_file) as partial:
            if encoder.gives_tokens:  # In int8, a transformer's features move enough to change the caption scores.
                onnx.save(_export(encoder, pixels), partial)
            else:
                _quantise(_export(encoder, pixels), config.encoder.size, partial)


def _blank(size: int) -> Tensor:
    return torch.zeros(1, 3, size, size, dtype=torch.uint8)


def _export(module: nn.Module, example: Tensor) -> onnx.ModelProto:
    program = torch.onnx.export(module, (example,), input_names=[INPUT], opset_version=20, verbose=False)
    assert program is not None
    graph = program.model_proto
    del graph.graph.value_info[:]  # The quantiser transposes weights, and would trip over their recorded shapes.
    return graph


def _quantise(graph: onnx.ModelProto, size: int, out: Path) -> None:
    """Weights keep to 7 bits, since processors without VNNI overflow on 8."""
    options = {"per_channel": True, "reduce_range": True}
    with TemporaryDirectory() as scratch:
        source = Path(scratch) / "graph.onnx"
        onnx.save(graph, source)
        quantization.quantize_static(
            source,
            source,
            _Samples(size),
            quant_format=quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Relu", "MaxPool"],
            activation_type=quantization.QuantType.QUInt8,
            **options,
        )
        quantization.quantize_dynamic(source, out, ["MatMul"], **options)


class _Samples(quantization.CalibrationDataReader):
    """Convolutions need their ranges measured beforehand, on the packaged studies and never on a user's."""

    def __init__(self, size: int) -> None:
        self._pixels = self._variations(size)

    def get_next(self) -> dict[str, object] | None:
        pixels = next(self._pixels, None)
        return None if pixels is None else {INPUT: pixels.unsqueeze(0).numpy()}

    @staticmethod
    def _variations(size: int) -> Iterator[Tensor]:
        for name in SAMPLES:
            picture = render(open_scan(read_sample(name))).image
            for seed in range(4):
                yield to_pixels(augment(picture, random.Random(f"{name}/{seed}")), size)


if __name__ == "__main__":
    compile_checkpoint(Path(sys.argv[1]))
