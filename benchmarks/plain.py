"""The baseline: the paper's model built plainly, with the shipped weights."""

from io import BytesIO

import torch
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor, nn
from torchvision.models import vgg16

from medcap_core.models.catalogue import checkpoint_folder
from medcap_core.models.checkpoint import load_checkpoint
from medcap_core.models.config import VGG16
from medcap_core.models.pixels import normalise, to_pixels
from medcap_core.models.weights import encoder_weights
from medcap_core.result import DECODINGS


class PlainPaper:
    """torchvision's VGG-16 in float32, the MLC, then one batched beam search for each width, with carried state."""

    def __init__(self) -> None:
        self.model = load_checkpoint(checkpoint_folder("paper"))
        self.vgg = vgg16().eval()
        weights = load_file(encoder_weights(VGG16))
        layers = {"pre_logits.fc1": "classifier.0", "pre_logits.fc2": "classifier.3", "head.fc": "classifier.6"}
        for theirs, ours in layers.items():
            weights[f"{ours}.weight"] = weights.pop(f"{theirs}.weight").flatten(1)
            weights[f"{ours}.bias"] = weights.pop(f"{theirs}.bias")
        self.vgg.load_state_dict(weights)
        self.vgg.classifier[-1] = nn.Identity()

    @torch.inference_mode()
    def encode(self, picture: Image.Image) -> Tensor:
        return self.vgg(normalise(to_pixels(picture, VGG16.size)[None]).contiguous())[0]

    @torch.inference_mode()
    def caption(self, file: bytes) -> list[object]:
        picture = Image.open(BytesIO(file))
        logits = self.model.classifier(to_pixels(picture, self.model.record.config.classifier.size)[None])
        image, probabilities = self.encode(picture), self.model.probabilities(logits)[0]
        return [self.model.write(image, probabilities, [width]) for width in DECODINGS.values()]
