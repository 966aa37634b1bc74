"""The 8-bit picture that a person sees, which is also what a model is given."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from medcap_core.errors import ImageError
from medcap_core.imaging.limits import check_frame_size
from medcap_core.imaging.scan import Frame, Scan
from medcap_core.imaging.windows import PRESETS, Array, Lut, Window

Box = tuple[float, float, float, float]


@dataclass(frozen=True, kw_only=True)
class View:
    """How to show a scan. `View(frame=12, window="lung")` is the twelfth slice in a lung window."""

    frame: int = 1
    window: str | Window | Lut = "auto"
    """A CT preset, "stored" (the file's first, else min-max), or "auto", which prefers a preset to min-max."""
    invert: bool = False
    crop: Box | None = None
    """Left, top, right and bottom, as fractions of the picture."""


@dataclass(frozen=True, eq=False)
class Picture:
    image: Image.Image
    window: Window | Lut | None
    """None for colour."""
    warnings: tuple[str, ...] = ()


def render(scan: Scan, view: View | None = None) -> Picture:
    view = view or View()
    frame = scan.frame(view.frame)
    window, warnings = choose_window(frame, view.window)
    image = Image.fromarray(frame.stored if window is None else _grey_bytes(frame, window))
    if frame.inverted != view.invert:
        image = ImageOps.invert(image)
    image = _with_square_pixels(image, frame.pixel_aspect)
    return Picture(_cropped(image, view.crop) if view.crop else image, window, warnings)


def square(picture: Image.Image, size: int) -> Image.Image:
    """What a network is given: the whole picture stretched to a square, so that nothing at its edges is cut off."""
    return picture.resize((size, size), Image.Resampling.BICUBIC, reducing_gap=3).convert("RGB")


def fitted(picture: Image.Image, side: int) -> Image.Image:
    """Enlarged or reduced so that its longer side is `side`."""
    width, height = (max(1, round(length * side / max(picture.size))) for length in picture.size)
    return picture.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3)


def parse_window(text: str) -> str | Window:
    """A window as people type it: "lung", "Soft tissue", "stored" or "40,400"."""
    name = "-".join(text.lower().replace("_", " ").split())
    if name in ("auto", "stored", *PRESETS):
        return name
    try:
        center, width = map(float, text.split(","))
    except ValueError:
        raise ImageError(f"'{text}' is no window. Use auto, stored, {', '.join(PRESETS)} or CENTRE,WIDTH.") from None
    return Window(center, width)


def full_range(frame: Frame) -> Window:
    return Window.spanning(*frame.value_range, "Full range")


def choose_window(frame: Frame, wanted: str | Window | Lut) -> tuple[Window | Lut | None, tuple[str, ...]]:
    """The window to apply, and what the user should know about that choice."""
    if isinstance(wanted, str):
        wanted = parse_window(wanted)
    if wanted in ("auto", "stored"):
        return (None, ()) if frame.is_colour else _default_window(frame, clinical=wanted == "auto")
    if frame.is_colour:
        raise ImageError("This is a colour image, to which a window does not apply.")
    if not isinstance(wanted, str):
        return wanted, ()
    if frame.clinical_window is None:
        raise ImageError(f"The {wanted} window needs a CT in Hounsfield units, which this image is not.")
    return PRESETS[wanted], ()


def _default_window(frame: Frame, *, clinical: bool) -> tuple[Window | Lut, tuple[str, ...]]:
    low, high = frame.value_range

    def shows_data(window: Window | Lut) -> bool:
        return low == high or (window.bounds[0] < high and window.bounds[1] > low)

    if frame.windows and shows_data(frame.windows[0]):
        return frame.windows[0], ()
    if frame.windows:
        return full_range(frame), ("The stored window misses the pixel values, so their full range is shown.",)
    if clinical and frame.clinical_window and shows_data(frame.clinical_window):
        return frame.clinical_window, ()
    return full_range(frame), ()


def _grey_bytes(frame: Frame, window: Window | Lut) -> Array:
    def shade(stored: Array) -> Array:
        return np.rint(255 * window.shades(np.nan_to_num(frame.rescale(stored), nan=-np.inf))).astype(np.uint8)

    if not frame.has_few_levels:
        return shade(frame.stored)
    # Shading each level once is far quicker than shading each pixel. Negative values index from the table's end.
    levels = np.arange(2 ** (8 * frame.stored.itemsize)).astype(frame.stored.dtype)
    return shade(levels)[frame.stored]


def _with_square_pixels(image: Image.Image, aspect: float) -> Image.Image:
    size = round(image.width * max(1, 1 / aspect)), round(image.height * max(1, aspect))
    check_frame_size(*size)
    return image if size == image.size else image.resize(size, Image.Resampling.BICUBIC)


def _cropped(image: Image.Image, box: Box) -> Image.Image:
    left, top, right, bottom = (round(fraction * side) for fraction, side in zip(box, image.size * 2, strict=True))
    if not (0 <= left < right <= image.width and 0 <= top < bottom <= image.height):
        raise ImageError("The crop must keep part of the picture, and lie within it.")
    return image.crop((left, top, right, bottom))
