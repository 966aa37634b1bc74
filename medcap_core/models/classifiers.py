"""Multi-label classifiers (MLC): from an image to one logit for each concept."""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn

from medcap_core.models.config import ClassifierConfig
from medcap_core.models.pixels import normalise
from medcap_core.models.transformer import Block, layer_norm


class SmallVgg(nn.Module):
    """The paper's classifier (section 3.2.3): five pooled stacks of 3x3 convolutions, and two dense layers."""

    _STAGES = ((3, 32), (32, 64), (64, 96, 96), (96, 128, 128), (128, 192, 192))

    def __init__(self, config: ClassifierConfig, concepts: int) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for stage in self._STAGES:
            for inputs, outputs in pairwise(stage):
                layers += [nn.Conv2d(inputs, outputs, 3, padding=1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)]
            layers.append(nn.MaxPool2d(2))
        flat = self._STAGES[-1][-1] * (config.size >> len(self._STAGES)) ** 2
        self.body = nn.Sequential(
            *layers,
            nn.Flatten(),
            nn.Dropout(config.dropout),
            nn.Linear(flat, 384),
            nn.ReLU(),
            nn.Dropout(config.dropout),
        )
        self.output = nn.Linear(384, concepts)

    def forward(self, pixels: Tensor) -> Tensor:
        """Bytes as [image, channel, row, column] to logits as [image, concept]."""
        return self.output(self.body(normalise(pixels)))

    def attribution(self, pixels: Tensor, concept: int) -> Tensor:
        """Gradient times activation on the third stage's grid, for one image, as [row, column]."""
        cut = [i for i, layer in enumerate(self.body) if isinstance(layer, nn.MaxPool2d)][2] + 1
        grid = self.body[:cut](normalise(pixels)).requires_grad_()
        (gradient,) = torch.autograd.grad(self.output(self.body[cut:](grid))[0, concept], grid)
        return (gradient * grid).sum(1)[0]


class TunedBlocks(nn.Module):
    """A vision transformer's last blocks, fine-tuned, from which each concept also attends to its own patches."""

    def __init__(self, config: ClassifierConfig, concepts: int, *, channels: int, depth: int) -> None:
        super().__init__()
        self.kept_patches = config.kept_patches
        self.blocks = nn.Sequential(*(Block(channels) for _ in range(depth)))
        self.norm = layer_norm(channels)
        self.dropout = nn.Dropout(config.dropout)
        self.output = nn.Linear(2 * channels, concepts)
        self.local = nn.Linear(channels, 2 * concepts, bias=False)
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.local.weight)

    def forward(self, tokens: Tensor) -> Tensor:
        """The encoder's [image, token, channel], class token first, to logits as [image, concept]."""
        return self.read(self.embed(tokens))

    def embed(self, tokens: Tensor) -> Tensor:
        if self.training and self.kept_patches < 1:
            images, count, channels = tokens.shape
            order = torch.rand(images, count - 1, device=tokens.device).argsort(1) + 1
            kept = nn.functional.pad(order[:, : round(self.kept_patches * (count - 1))], (1, 0))
            tokens = tokens.gather(1, kept.unsqueeze(2).expand(-1, -1, channels))
        return self.norm(self.blocks(tokens.float()))

    def read(self, embedded: Tensor) -> Tensor:
        attention, evidence = self.local(embedded[:, 1:]).chunk(2, dim=2)
        return self.output(self.dropout(pool(embedded))) + (attention.softmax(1) * evidence).sum(1)

    def attribution(self, tokens: Tensor, concept: int) -> Tensor:
        """Gradient times each patch's departure from the mean patch, for one image, smoothed, as [row, column]."""
        tokens = tokens.clone().requires_grad_()
        (gradient,) = torch.autograd.grad(self(tokens)[0, concept], tokens)
        patches = tokens[0, 1:]
        effect = (gradient[0, 1:] * (patches - patches.mean(0))).sum(1).view(1, math.isqrt(len(patches)), -1)
        return nn.functional.avg_pool2d(effect, 3, stride=1, padding=1)[0]


def pool(features: Tensor) -> Tensor:
    """[image, token, channel] to one vector an image: the only token, or the class token and the patches' mean."""
    features = features.float()
    return features[:, 0] if features.shape[1] == 1 else torch.cat([features[:, 0], features[:, 1:].mean(1)], dim=1)
