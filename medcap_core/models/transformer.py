"""A DINOv2 transformer block. It is written here so that a checkpoint opens without timm, whatever its version."""

import torch
from torch import Tensor, nn

_HEAD_WIDTH = 64


def layer_norm(channels: int) -> nn.LayerNorm:
    return nn.LayerNorm(channels, eps=1e-6)


class Block(nn.Module):
    """Its parameters have timm's names, so that pretrained weights load into it."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.norm1, self.norm2 = layer_norm(channels), layer_norm(channels)
        self.attn = nn.ModuleDict({"qkv": nn.Linear(channels, 3 * channels), "proj": nn.Linear(channels, channels)})
        self.mlp = nn.ModuleDict({"fc1": nn.Linear(channels, 4 * channels), "fc2": nn.Linear(4 * channels, channels)})
        self.ls1, self.ls2 = (nn.ParameterDict({"gamma": nn.Parameter(torch.ones(channels))}) for _ in range(2))

    def forward(self, tokens: Tensor) -> Tensor:
        """[image, token, channel] in and out."""
        heads = self.attn["qkv"](self.norm1(tokens)).unflatten(2, (3, -1, _HEAD_WIDTH)).permute(2, 0, 3, 1, 4)
        attended = nn.functional.scaled_dot_product_attention(*heads.unbind()).transpose(1, 2).flatten(2)
        tokens = tokens + self.ls1["gamma"] * self.attn["proj"](attended)
        return tokens + self.ls2["gamma"] * self.mlp["fc2"](nn.functional.gelu(self.mlp["fc1"](self.norm2(tokens))))
