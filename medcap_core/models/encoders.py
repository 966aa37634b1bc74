"""Frozen, pretrained image encoders."""

from pathlib import Path
from typing import Any

import timm
import torch
from timm.models.vgg import ConvMlp
from torch import Tensor, nn

from medcap_core.models.config import EncoderConfig
from medcap_core.models.pixels import normalise

_VGG_SIZE = 224


def pretrained(config: EncoderConfig, weights: Path) -> Any:
    """The whole timm network, without its ImageNet classes."""
    options: dict[str, Any] = {"img_size": config.size} if config.blocks else {}
    network = timm.create_model(
        config.hub_name.split("/")[-1],
        pretrained=True,
        pretrained_cfg_overlay={"file": str(weights)},
        num_classes=0,
        **options,
    )
    return network.to(memory_format=torch.channels_last)


class Encoder(nn.Module):
    """A convolutional network's last hidden layer (VGG-16's fc7), or a vision transformer's first blocks."""

    def __init__(self, config: EncoderConfig, weights: Path) -> None:
        super().__init__()
        self.network = pretrained(config, weights)
        self.gives_tokens = config.blocks is not None
        if self.gives_tokens:
            self.network.blocks = self.network.blocks[: config.blocks]
            self.network.norm = nn.Identity()
        elif isinstance(getattr(self.network, "pre_logits", None), ConvMlp) and config.size == _VGG_SIZE:
            self.network.pre_logits = _as_dense_layers(self.network.pre_logits)
        self.requires_grad_(False).eval()

    def forward(self, pixels: Tensor) -> Tensor:
        """Bytes as [image, channel, row, column] to features as [image, token, channel]."""
        if self.gives_tokens:
            return self.network.forward_features(normalise(pixels))
        return self.network(normalise(pixels)).unsqueeze(1)


def _as_dense_layers(mlp: Any) -> nn.Sequential:
    """timm writes VGG's fc6 and fc7 as convolutions, which for one image take as long as all the real ones."""
    layers: list[nn.Module] = [nn.Flatten()]
    for convolution in (mlp.fc1, mlp.fc2):
        dense = nn.Linear(1, 1)
        dense.weight, dense.bias = nn.Parameter(convolution.weight.flatten(1)), convolution.bias
        layers += [dense, nn.ReLU()]
    return nn.Sequential(*layers, nn.Unflatten(1, (-1, 1, 1)))
