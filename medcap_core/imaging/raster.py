"""PNG, JPEG and TIFF files."""

from io import BytesIO

import imagecodecs
import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps, JpegImagePlugin, PngImagePlugin, TiffImagePlugin

from medcap_core.errors import ImageError
from medcap_core.imaging.isolation import isolated
from medcap_core.imaging.limits import check_frame_size
from medcap_core.imaging.scan import Frame, Header, Scan
from medcap_core.imaging.windows import Array, Window

_READERS: dict[tuple[bytes, ...], type[ImageFile.ImageFile]] = {
    (b"\x89PNG\r\n\x1a\n",): PngImagePlugin.PngImageFile,
    (b"\xff\xd8\xff",): JpegImagePlugin.JpegImageFile,
    tuple(TiffImagePlugin.PREFIXES): TiffImagePlugin.TiffImageFile,
}
_FULL_BYTE = Window.spanning(0, 255, "As saved")
_WHITE_IS_ZERO = 0


def is_raster(data: bytes) -> bool:
    return any(data.startswith(signatures) for signatures in _READERS)


class RasterScan(Scan):
    def __init__(self, data: bytes) -> None:
        self._data = data
        self.header = isolated(_read_header, data)

    def _decode(self, index: int) -> Frame:
        return isolated(_read_frame, self._data, index)


def _open(data: bytes, index: int = 0) -> ImageFile.ImageFile:
    # Not Image.open, whose own size limit would hide the size that the user is told about.
    reader = next(reader for signatures, reader in _READERS.items() if data.startswith(signatures))
    try:
        image = reader(BytesIO(data))
        image.seek(index)
    except (SyntaxError, OSError, ValueError):
        raise ImageError(f"This {reader.format} file is damaged, or of a kind that cannot be read.") from None
    check_frame_size(*image.size)
    return image


def _read_header(data: bytes) -> Header:
    image = _open(data)
    pages = image.n_frames if isinstance(image, TiffImagePlugin.TiffImageFile) else 1
    return Header(str(image.format), image.width, image.height, pages)


def _read_frame(data: bytes, index: int) -> Frame:
    image = _open(data, index)
    if image.mode.startswith(("I", "F")):
        return _deep_grey(image)
    picture = _deep_colour(image, data, index) if ";16" in str(image.tile[0].args) else image
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "black"), picture.convert("RGBA"))
    pixels = np.asarray(picture.convert("L" if picture.mode in ("1", "L") else "RGB"))
    if pixels.ndim == 3 and (pixels[..., 1:] == pixels[..., :1]).all():
        pixels = pixels[..., 0]
    return Frame(pixels, windows=(_FULL_BYTE,))


def _deep_grey(image: ImageFile.ImageFile) -> Frame:
    inverted = image.getexif().get(ExifTags.Base.PhotometricInterpretation) == _WHITE_IS_ZERO and image.format == "TIFF"
    hidden = image.info.get("transparency")
    ImageOps.exif_transpose(image, in_place=True)
    values = np.asarray(image)
    if hidden is not None:
        values = np.where(values == hidden, 0, values)
    window = _saved_range(values) if values.dtype.kind != "f" else None
    return Frame(values, windows=(window,) if window else (), inverted=inverted)


def _deep_colour(image: ImageFile.ImageFile, data: bytes, index: int) -> Image.Image:
    """16 bits a channel, of which Pillow keeps the top 8: nearly black when only 12 are used."""
    values = imagecodecs.png_decode(data) if image.format == "PNG" else imagecodecs.tiff_decode(data, index=index)
    if image.format == "TIFF" and image.getexif().get(ExifTags.Base.PlanarConfiguration) == 2:
        values = np.moveaxis(values, 0, -1)
    has_alpha = values.shape[-1] in (2, 4) and image.mode != "CMYK"
    colour = values[..., :-1] if has_alpha else values
    window = _saved_range(colour) or Window.spanning(int(colour.min()), int(colour.max()), "")
    scaled = (values >> 8).astype(np.uint8)
    scaled[..., : colour.shape[-1]] = np.rint(255 * window.shades(colour.astype(np.float32)))
    mode = "CMYK" if image.mode == "CMYK" else {2: "LA", 3: "RGB", 4: "RGBA"}[values.shape[-1]]
    picture = Image.frombytes(mode, (values.shape[1], values.shape[0]), scaled.tobytes())
    picture.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    return picture


def _saved_range(values: Array) -> Window | None:
    """All that the bits in use can hold, unless the data fills too little of that to be seen."""
    low, high = int(values.min()), int(values.max())
    white = 2 ** max(8, high.bit_length()) - 1
    return Window.spanning(0, white, "As saved") if low >= 0 and high - low >= white // 3 else None
