"""The image faults of the paper's Figure 13, measured from the pixels."""

from dataclasses import dataclass

import numpy as np
import scipy  # It loads ndimage on first use, so pages that only read these measures do not wait.
from PIL import Image

from medcap_core.imaging.picture import fitted
from medcap_core.imaging.windows import Array

_SIDE = 320
FAULTS = {
    "panels": "Several panels",
    "borders": "Wide borders",
    "text": "Burned-in text",
    "blur": "Blur or low contrast",
}


@dataclass(frozen=True)
class Quality:
    seam: float
    """How much of the best straight line through the picture's middle half divides it."""
    border: float
    """The share of the area that is plain margin."""
    letters: int
    """Letter-like marks that stand in rows."""
    sharpness: float
    """The share of the strongest gradients that blurring removes."""
    contrast: float
    """From the 1st to the 99th percentile of grey, as a share of the whole scale."""

    @property
    def faults(self) -> dict[str, str]:
        """Each fault found, with its measure in words."""
        found = {
            "panels": self.seam >= 0.7 and f"a straight seam crosses {self.seam:.0%} of the picture",
            "borders": self.border >= 0.35 and f"{self.border:.0%} of the area is plain margin",
            "text": self.letters >= 8 and f"{self.letters} letter-like marks stand in rows",
            "blur": (self.sharpness < 0.22 and f"its sharpness is only {self.sharpness:.2f}")
            or (self.contrast < 0.45 and f"it uses {self.contrast:.0%} of the grey scale"),
        }
        return {fault: reason for fault, reason in found.items() if reason}


def measure_quality(picture: Image.Image) -> Quality:
    grey = np.asarray(fitted(picture.convert("L"), _SIDE), dtype=np.float32)
    content = _without_margin(grey)
    low, high = np.percentile(content, (1, 99))
    return Quality(
        seam=round(max(_seam(content), _seam(content.T)), 3),
        border=round(1 - content.size / grey.size, 3),
        letters=_letters(grey),
        sharpness=round(_sharpness(content), 3),
        contrast=round(float(high - low) / 255, 3),
    )


def _without_margin(grey: Array) -> Array:
    """A margin has the corners' shade, though a few letters may stand in it."""
    differs = np.abs(grey - np.median(grey[[0, 0, -1, -1], [0, -1, 0, -1]])) > 12
    rows, columns = np.flatnonzero(differs.mean(1) > 0.03), np.flatnonzero(differs.mean(0) > 0.03)
    return grey[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if rows.size and columns.size else grey


def _seam(grey: Array) -> float:
    width = grey.shape[1]
    if width < 16:
        return 0.0
    step = np.abs(grey[:, 2:] - grey[:, :-2])
    quieter_side = np.minimum(np.roll(step, 3, axis=1), np.roll(step, -3, axis=1))
    # Where both panels are black there is nothing to divide, so such rows count neither way.
    lit = np.maximum(grey[:, 2:], grey[:, :-2]) > 25
    divided = lit & (step > 8) & (step > 4 * quieter_side)
    share = divided.sum(0) / np.maximum(lit.sum(0), 0.75 * len(grey))
    # A panel's outer edge is straight too, but has nothing beyond it.
    detail = (step > 4).sum(0).cumsum()
    between_pictures = np.minimum(detail, detail[-1] - detail) > 0.25 * detail[-1]
    return float((share * between_pictures)[width // 4 : -width // 4].max())


def _letters(grey: Array) -> int:
    raised = scipy.ndimage.white_tophat(grey, size=5)
    marks, _ = scipy.ndimage.label((raised > 55) & (raised > 0.6 * grey), np.ones((3, 3)))
    boxes = np.array([(r.start, r.stop, c.start, c.stop) for r, c in scipy.ndimage.find_objects(marks)]).reshape(-1, 4)
    height, width = boxes[:, 1] - boxes[:, 0], boxes[:, 3] - boxes[:, 2]
    kept = (height >= 4) & (height <= 14) & (width >= 2) & (width <= 8 * height)
    top, bottom, left, right = boxes[kept].T
    gap = left[:, None] - right
    in_row = (np.abs(top[:, None] - top) <= 1) & (np.abs(bottom[:, None] - bottom) <= 1) & (gap >= 0) & (gap <= 7)
    # Small letters run together, so a wide mark counts as several.
    return int(np.maximum(1, width[kept] / height[kept])[(in_row | in_row.T).any(1)].sum())


def _sharpness(grey: Array) -> float:
    def strongest(values: Array) -> float:
        return float(np.percentile(np.hypot(scipy.ndimage.sobel(values, 0), scipy.ndimage.sobel(values, 1)), 99))

    return 1 - strongest(scipy.ndimage.gaussian_filter(grey, 1.2)) / max(strongest(grey), 1)
