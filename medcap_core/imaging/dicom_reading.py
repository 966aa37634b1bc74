"""From bytes to a DICOM dataset that holds an image, or to the reason why they do not."""

import logging
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from pydicom import Dataset, dcmread, uid
from pydicom.filereader import read_dataset

from medcap_core.errors import ImageError
from medcap_core.imaging.limits import check_file_size, check_frame_size

# These libraries quote attribute values, names included, in their warnings and logs.
for _library in ("pydicom", "highdicom"):
    warnings.filterwarnings("ignore", module=_library)
    logging.getLogger(_library).setLevel(logging.CRITICAL)

_PREAMBLE = 128
_FIRST_GROUPS = (b"\x02\x00", b"\x08\x00", b"\x00\x08")
_NOT_IMAGES = {
    " SR ": "a structured report",
    "RT Plan": "an RT plan",
    "RT Structure Set": "an RT structure set",
    "ECG": "an ECG waveform",
    "Waveform": "a waveform recording",
    "Directory": "a DICOMDIR index",
    "Presentation State": "a presentation state",
    "Encapsulated PDF": "a PDF in a DICOM wrapper",
    "Key Object": "a key object selection",
    "Spectroscopy": "an MR spectrum",
}
_REQUIRED = {
    "Rows": "(0028,0010)",
    "Columns": "(0028,0011)",
    "BitsAllocated": "(0028,0100)",
    "PhotometricInterpretation": "(0028,0004)",
}


def has_dicom_prefix(data: bytes) -> bool:
    return data[_PREAMBLE : _PREAMBLE + 4] == b"DICM"


def is_bare_dicom(data: bytes) -> bool:
    """A dataset with no preamble begins with an early element of the file meta or identification group."""
    return data[:2] in _FIRST_GROUPS and 0 in data[2:4] and len(data) > _PREAMBLE


@contextmanager
def damage_as_error() -> Iterator[None]:
    """pydicom parses on access and raises anything, with messages that may quote the file."""
    try:
        yield
    except ImageError:
        raise
    except Exception:
        raise ImageError("This DICOM file is damaged and cannot be read.") from None


def read_image_dataset(data: bytes, *, pixels: bool) -> Dataset:
    _check_inflated_size(data)
    dataset = dcmread(BytesIO(data), force=True, stop_before_pixels=not pixels)
    if not dataset.file_meta.get("TransferSyntaxUID"):
        implicit, little_endian = dataset.original_encoding
        explicit = uid.ExplicitVRLittleEndian if little_endian else uid.ExplicitVRBigEndian
        dataset.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian if implicit else explicit
    _check_is_image(dataset)
    check_frame_size(dataset.Columns, dataset.Rows)
    return dataset


def _check_inflated_size(data: bytes) -> None:
    """pydicom inflates a deflated file whole, however large it grows."""
    stream = BytesIO(data)
    stream.seek(_PREAMBLE + 4 if has_dicom_prefix(data) else 0)
    meta = read_dataset(stream, False, True, stop_when=lambda tag, vr, length: tag.group != 2)
    if meta.get("TransferSyntaxUID") == uid.DeflatedExplicitVRLittleEndian:
        inflater, size = zlib.decompressobj(-zlib.MAX_WBITS), 0
        while not inflater.eof and (chunk := stream.read(2**14)):
            size += len(inflater.decompress(chunk))
            check_file_size(size)


def _check_is_image(dataset: Dataset) -> None:
    sop_class = dataset.get("SOPClassUID") or dataset.file_meta.get("MediaStorageSOPClassUID")
    name = sop_class.name if isinstance(sop_class, uid.UID) else ""
    for words, what in _NOT_IMAGES.items():
        if words in name:
            raise ImageError(f"This is {what}, which holds no image.")
    if "Rows" not in dataset and "Image" not in name and name.endswith(" Storage"):
        raise ImageError(f"This is a DICOM {name.removesuffix(' Storage')} object, which holds no image.")
    for keyword, tag in _REQUIRED.items():
        if not dataset.get(keyword):
            raise ImageError(f"This DICOM file has no {keyword} {tag}: it is cut short, or holds no image.")
