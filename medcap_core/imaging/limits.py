"""How large an input may be. Each limit is checked from a header, before the data is unpacked."""

from medcap_core.errors import ImageError

FILE_MEGABYTES = 512
FILE_BYTES = FILE_MEGABYTES * 2**20
FRAME_PIXELS = 100_000_000
ZIP_FILES = 5_000
ZIP_BYTES = 2 * 2**30


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise ImageError(f"This file holds more than {FILE_MEGABYTES} MB, the limit for one file.")


def check_frame_size(columns: int, rows: int) -> None:
    if columns * rows > FRAME_PIXELS:
        raise ImageError(
            f"This image is {columns:,} x {rows:,} pixels, and the limit is {FRAME_PIXELS // 10**6} megapixels a frame."
        )
