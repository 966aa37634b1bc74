"""The stored values of one frame of a DICOM dataset."""

from functools import cache
from typing import Any

from pydicom import Dataset, uid
from pydicom.encaps import encapsulate, get_frame
from pydicom.pixels import as_pixel_options, get_decoder, pixel_array
from pydicom.pixels.decoders.base import Decoder
from pydicom.pixels.utils import get_expected_length

from medcap_core.errors import ImageError
from medcap_core.imaging import jpeg_plugin
from medcap_core.imaging.isolation import isolated
from medcap_core.imaging.windows import Array

CUT_SHORT = "This DICOM file is cut short: part of its pixel data is missing. Copy or export it again."
_END_OF_CODESTREAM = b"\xff\xd9"


def check_pixel_data(dataset: Dataset) -> None:
    syntax = dataset.file_meta.TransferSyntaxUID
    try:
        get_decoder(syntax)
    except NotImplementedError:
        raise ImageError(
            f"This DICOM file is encoded as {syntax.name}, which cannot be decoded. Export it uncompressed."
        ) from None
    data = dataset.get("PixelData") or dataset.get("FloatPixelData") or dataset.get("DoubleFloatPixelData")
    if not data or (not syntax.is_encapsulated and len(data) < get_expected_length(dataset)):
        raise ImageError(CUT_SHORT)


def stored_values(dataset: Dataset, index: int) -> Array:
    """[row, column], or [row, column, channel] in RGB."""
    syntax = dataset.file_meta.TransferSyntaxUID
    if not syntax.is_encapsulated:
        return pixel_array(dataset, index=index)
    options = as_pixel_options(dataset)
    codestream = get_frame(
        dataset.PixelData,
        index,
        number_of_frames=options["number_of_frames"],
        extended_offsets=options.pop("extended_offsets", None),
    )
    if syntax != uid.RLELossless and _END_OF_CODESTREAM not in codestream:
        raise ImageError(CUT_SHORT)  # libjpeg would paint the rest grey.
    return isolated(_decompress, codestream, syntax, options | {"number_of_frames": 1})


def _decompress(codestream: bytes, syntax: uid.UID, options: dict[str, Any]) -> Array:
    return _decoder(syntax).as_array(encapsulate([codestream]), index=0, **options)[0]


@cache
def _decoder(syntax: uid.UID) -> Decoder:
    if syntax not in jpeg_plugin.SYNTAXES:
        return get_decoder(syntax)
    decoder = Decoder(syntax)
    decoder.add_plugin("libjpeg-turbo", (jpeg_plugin.__name__, "decode_frame"))
    return decoder
