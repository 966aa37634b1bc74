"""Recognising a file by its content, whatever its name."""

from os import PathLike
from pathlib import Path

from medcap_core.errors import ImageError
from medcap_core.imaging.dicom import DicomScan
from medcap_core.imaging.dicom_reading import has_dicom_prefix, is_bare_dicom
from medcap_core.imaging.limits import check_file_size
from medcap_core.imaging.raster import RasterScan, is_raster
from medcap_core.imaging.scan import Scan

_OTHER_FORMATS = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip archive", b"GIF8": "a GIF", b"\x1f\x8b": "a gzip archive"}


def open_scan(source: bytes | str | PathLike[str]) -> Scan:
    """Open a DICOM, PNG, JPEG or TIFF file from its bytes or its path. No pixels are decoded yet."""
    data = source if isinstance(source, bytes) else read_file(Path(source))
    check_file_size(len(data))
    if has_dicom_prefix(data) or is_bare_dicom(data):
        return DicomScan(data)
    if is_raster(data):
        return RasterScan(data)
    if not data:
        raise ImageError("This file is empty.")
    what = next((f"{name}, " for signature, name in _OTHER_FORMATS.items() if data.startswith(signature)), "")
    raise ImageError(f"This is {what}not a DICOM, PNG, JPEG or TIFF image.")


def read_file(path: Path) -> bytes:
    try:
        check_file_size(path.stat().st_size)
        if not path.is_file():
            raise ImageError("This is not a file.")
        return path.read_bytes()
    except OSError as error:
        raise ImageError(f"This file cannot be read: {error.strerror}.") from None
