"""Finding the training cases that look most like an image."""

import torch
from torch import Tensor, nn

WIDTH = 128


class Neighbours(nn.Module):
    """Cosine similarity along the features' main axes. It holds no image and no caption, only ids."""

    keys: Tensor

    def __init__(self, ids: list[str], width: int) -> None:
        super().__init__()
        self.ids = ids
        self.register_buffer("keys", torch.zeros(len(ids), min(WIDTH, width)))

    def fit(self, projected: Tensor) -> None:
        self.keys = self._key(projected)

    def forward(self, projected: Tensor, count: int) -> list[tuple[str, float]]:
        """Ids with their similarity, nearest first."""
        best = (self.keys @ self._key(projected)).topk(min(count, len(self.ids)))
        return [
            (self.ids[i], similarity) for similarity, i in zip(best.values.tolist(), best.indices.tolist(), strict=True)
        ]

    def _key(self, projected: Tensor) -> Tensor:
        return nn.functional.normalize(projected[..., -self.keys.shape[1] :], dim=-1)
