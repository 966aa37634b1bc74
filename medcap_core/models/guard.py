"""Telling radiology from everything else, by how far an image's features lie from the training images'."""

import torch
from torch import Tensor, nn

_MOST_WEIGHTS = 2**20
_VARIANCE_FLOOR = 0.02
"""Without it, the rounding of an int8 encoder would count as distance along the narrowest axes."""
_VALID_SHARE_PASSED = 0.995


class DomainGuard(nn.Module):
    """A Mahalanobis distance. Where the features are very wide, the minor axes share one variance."""

    mean: Tensor
    std: Tensor
    axes: Tensor
    variances: Tensor
    limit: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        kept = min(width, _MOST_WEIGHTS // width)
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("std", torch.ones(width))
        self.register_buffer("axes", torch.zeros(width, kept))
        self.register_buffer("variances", torch.ones(kept + 1))
        self.register_buffer("limit", torch.ones(()))

    def forward(self, pooled: Tensor) -> Tensor:
        """For each of [image, channel], its distance as a share of the limit: over 1 is not radiology."""
        standard = (pooled - self.mean) / self.std
        along = standard @ self.axes
        rest = (standard - along @ self.axes.T).square().sum(1, keepdim=True)
        return (torch.cat([along.square(), rest], dim=1) / self.variances).sum(1) / self.limit

    def project(self, pooled: Tensor) -> Tensor:
        """Coordinates along the axes, the widest last, with the spread between them halved."""
        return (pooled - self.mean) / self.std @ self.axes / self.variances[:-1] ** 0.25

    def fit(self, train: Tensor, valid: Tensor) -> None:
        width, kept = self.axes.shape
        self.mean, self.std = feature_scale(train)
        standard = (train - self.mean) / self.std
        # The floor goes in first, since the solver can fail on the singular matrix of a small corpus.
        variances, axes = torch.linalg.eigh(standard.T @ standard / len(train) + _VARIANCE_FLOOR * torch.eye(width))
        minor = variances[: width - kept].sum(0, keepdim=True) / max(1, width - kept)
        self.axes = axes[:, width - kept :].half().float()
        self.variances = torch.cat([variances[width - kept :], minor]).clamp(min=_VARIANCE_FLOOR)
        self.limit = self.limit * self(valid).quantile(_VALID_SHARE_PASSED)


def feature_scale(features: Tensor) -> tuple[Tensor, Tensor]:
    """Each channel's mean and spread. A channel that hardly ever fires is not blown up."""
    std = features.std(0, correction=0)
    return features.mean(0), std.clamp(min=0.25 * std.median().item() + 1e-6)
