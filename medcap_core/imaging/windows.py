"""Maps from measured values to shades of grey (DICOM PS3.3, C.11.2)."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from medcap_core.errors import ImageError

Array = NDArray[Any]
Function = Literal["LINEAR", "LINEAR_EXACT", "SIGMOID"]


@dataclass(frozen=True)
class Window:
    center: float
    width: float
    name: str = "Manual"
    function: Function = "LINEAR"

    def __post_init__(self) -> None:
        if not (math.isfinite(self.center) and math.isfinite(self.width) and self.width > 0):
            raise ImageError("A window needs a centre and a width above 0, such as 40,400.")

    @classmethod
    def spanning(cls, low: float, high: float, name: str) -> "Window":
        width = high - low or 1
        return cls(low + width / 2, width, name, "LINEAR_EXACT")

    @property
    def bounds(self) -> tuple[float, float]:
        return self.center - self.width / 2, self.center + self.width / 2

    @property
    def label(self) -> str:
        return f"{self.name} (C {self.center:.5g}, W {self.width:.5g})"

    def shades(self, values: Array) -> Array:
        """From 0, black, to 1, white. pydicom's version scales to the stored bits and refuses widths under 1."""
        if self.function == "SIGMOID":
            return (1 + np.tanh(2 * (values - self.center) / self.width)) / 2
        if self.function == "LINEAR" and self.width > 1:
            return np.clip((values - self.center + 0.5) / (self.width - 1) + 0.5, 0, 1)
        return np.clip((values - self.center) / self.width + 0.5, 0, 1)


@dataclass(frozen=True)
class Lut:
    """A lookup table. pydicom's versions wrap around when a table has more entries than their type can count."""

    first: int
    """The value that maps to the first entry."""
    entries: Array = field(compare=False)
    bits: int
    name: str = "Stored LUT"

    @property
    def label(self) -> str:
        return self.name

    @property
    def bounds(self) -> tuple[float, float]:
        return self.first, self.first + len(self.entries)

    def look_up(self, values: Array) -> Array:
        return self.entries.take(np.rint(values).astype(np.int64) - self.first, mode="clip")

    def shades(self, values: Array) -> Array:
        return self.look_up(values) / (2**self.bits - 1)


PRESETS = {
    "brain": Window(40, 80, "Brain"),
    "soft-tissue": Window(40, 400, "Soft tissue"),
    "lung": Window(-600, 1500, "Lung"),
    "bone": Window(400, 1800, "Bone"),
}
"""In Hounsfield units."""
