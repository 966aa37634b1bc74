"""Running a model's encoder and classifier on a picture: in ONNX Runtime on a CPU, and otherwise in PyTorch."""

import copy
import hashlib
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import onnxruntime
import torch
from PIL import Image
from torch import Tensor, nn

from medcap_core import __version__
from medcap_core.errors import ModelError
from medcap_core.models.device import best_device
from medcap_core.models.model import Model
from medcap_core.models.pixels import to_pixels
from medcap_core.models.record import Record
from medcap_core.models.weights import OnProgress, encoder_weights
from medcap_core.paths import cache_folder, child_environment

INPUT = "input"
Network = Callable[[Tensor], Tensor]


class Vision:
    """Pictures go through one at a time, so a result never depends on its neighbours in a batch."""

    def __init__(self, model: Model, folder: Path, *, exact: bool, on_download: OnProgress | None) -> None:
        self._config = model.record.config
        device = best_device()
        if exact or device.type != "cpu":
            from medcap_core.models.encoders import Encoder  # timm is slow to import, and the other path needs none.

            encoder = Encoder(self._config.encoder, encoder_weights(self._config.encoder, on_download))
            self._encoder, self._classifier = _on(device, encoder), _on(device, model.classifier)
        else:
            self._encoder, self._classifier = map(_session, _compiled(model.record, folder, on_download))

    def __call__(self, picture: Image.Image) -> tuple[Tensor, Tensor, Tensor]:
        """The encoder's features, the classifier's input and its logits, each for a batch of one."""
        features = self._encoder(to_pixels(picture, self._config.encoder.size).unsqueeze(0))
        classifier = self._config.classifier
        given = to_pixels(picture, classifier.size).unsqueeze(0) if classifier.kind == "small-vgg" else features
        return features, given, self._classifier(given)


def graph_files(record: Record) -> tuple[Path, Path]:
    """Where the compiled encoder and classifier are cached."""

    def file(identity: object) -> Path:
        key = hashlib.sha256(repr((identity, __version__, onnxruntime.__version__)).encode()).hexdigest()
        return cache_folder() / "networks" / f"{key[:24]}.onnx"

    return file(record.config.encoder), file(record.weights_sha256)


def _compiled(record: Record, folder: Path, on_download: OnProgress | None) -> tuple[Path, Path]:
    files = graph_files(record)
    if not all(file.exists() for file in files):
        encoder_weights(record.config.encoder, on_download)
        command = [sys.executable, "-P", "-m", "medcap_core.models.compiler", str(folder)]
        done = subprocess.run(command, env=child_environment(), capture_output=True, text=True, check=False)
        if done.returncode:
            cause = (done.stderr.strip().splitlines() or ["it was stopped, perhaps for lack of memory"])[-1]
            raise ModelError(f"The model could not be prepared in {cache_folder()}, which MEDCAP_CACHE sets: {cause}")
    return files


@cache
def _session(file: Path) -> Network:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.add_session_config_entry("session.force_spinning_stop", "1")  # The LSTM needs the cores next.
    try:
        session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise ModelError(f"The compiled network {file} is damaged. Delete it and try again.") from error
    return lambda given: torch.from_numpy(session.run(None, {INPUT: given.numpy()})[0])


def _on(device: torch.device, module: nn.Module) -> Network:
    placed = copy.deepcopy(module).to(device) if device.type != "cpu" else module
    return lambda given: placed(given.to(device)).cpu()
