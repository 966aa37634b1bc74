"""The pixels that a network is given."""

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from medcap_core.imaging.picture import square

_IMAGENET_MEAN = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1) * 255
_IMAGENET_STD = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1) * 255


def to_pixels(picture: Image.Image, size: int) -> Tensor:
    """Bytes as [channel, row, column]."""
    return torch.from_numpy(np.array(square(picture, size))).permute(2, 0, 1).contiguous()


def normalise(pixels: Tensor) -> Tensor:
    """Bytes to ImageNet's scale, both as [image, channel, row, column]."""
    scaled = (pixels - _IMAGENET_MEAN.to(pixels.device)) / _IMAGENET_STD.to(pixels.device)
    return scaled.contiguous(memory_format=torch.channels_last)
