"""What every kind of image file gives: a header, and frames on request."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from medcap_core.errors import ImageError
from medcap_core.imaging.windows import Array, Lut, Window


@dataclass(frozen=True)
class Header:
    """Facts about an image, none of which names the patient."""

    format: str
    columns: int
    rows: int
    frames: int = 1
    modality: str = ""
    body_part: str = ""


@dataclass(frozen=True, eq=False)
class Frame:
    stored: Array
    """Grey values as [row, column], or colour bytes as [row, column, channel]."""
    rescale: Callable[[Array], Array] = np.asarray
    """From stored to measured values, such as Hounsfield units."""
    windows: tuple[Window | Lut, ...] = ()
    clinical_window: Window | None = None
    """Set for a CT in Hounsfield units, to which the presets apply."""
    padding: tuple[float, float] | None = None
    """The range of stored values that lie outside the scanned field."""
    inverted: bool = False
    pixel_aspect: float = 1.0
    """A pixel's height over its width."""

    @property
    def is_colour(self) -> bool:
        return self.stored.ndim == 3

    @property
    def has_few_levels(self) -> bool:
        return self.stored.dtype.kind in "iu" and self.stored.dtype.itemsize <= 2

    @cached_property
    def value_range(self) -> tuple[float, float]:
        """The least and greatest measured value, padding left out."""
        values = self.stored
        if values.dtype.kind == "f":
            values = values[np.isfinite(values)]
        if self.padding:
            inside = values[(values < self.padding[0]) | (values > self.padding[1])]
            values = inside if inside.size else values
        if not values.size:
            return 0.0, 0.0
        low, high = values.min().item(), values.max().item()
        # A modality LUT need not be monotonic, so every level counts where there are few enough to list.
        measured = self.rescale(np.arange(low, high + 1) if self.has_few_levels else np.array([low, high]))
        return float(measured.min()), float(measured.max())


class Scan(ABC):
    """An opened image file. It keeps the last frame that it decoded, and decodes no other."""

    header: Header
    _last: tuple[int, Frame] | None = None

    def frame(self, number: int = 1) -> Frame:
        """Frames count from 1, as in DICOM."""
        count = self.header.frames
        if not 1 <= number <= count:
            raise ImageError(f"There is no frame {number}: this file has {count} frame{'s' * (count > 1)}.")
        last = self._last
        if last is None or last[0] != number:
            last = self._last = number, self._decode(number - 1)
        return last[1]

    @abstractmethod
    def _decode(self, index: int) -> Frame: ...
