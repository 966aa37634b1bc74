"""The image files in what a user hands over: files, folders and zip archives."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath

from medcap_core.errors import ImageError
from medcap_core.imaging.limits import ZIP_BYTES, ZIP_FILES, check_file_size
from medcap_core.imaging.opening import read_file

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_LITTER = {
    "dicomdir",
    "thumbs.db",
    "desktop.ini",
    "autorun.inf",
    "__macosx",
    "$recycle.bin",
    "system volume information",
}


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    read: Callable[[], bytes]
    """Raises ImageError, so that a bad file is reported in its place and stops nothing."""


def is_litter(name: str) -> bool:
    """True of a DICOMDIR, and of what operating systems leave in folders."""
    parts = PurePosixPath(name.replace("\\", "/").lower()).parts
    return any(part in _LITTER or (part.startswith(".") and part != "..") for part in parts)


def files_under(folder: Path) -> list[Path]:
    return [
        file for file in sorted(folder.rglob("*")) if not (file.is_dir() or is_litter(str(file.relative_to(folder))))
    ]


def file_source(path: Path) -> Source:
    return Source(str(path), partial(read_file, path))


def from_zip(name: str, archive: zipfile.ZipFile) -> list[Source]:
    return [Source(f"{name}/{member.filename}", partial(_unpack, archive, member)) for member in _members(archive)]


def from_paths(paths: Iterable[Path]) -> Iterator[Source]:
    for path in paths:
        if not path.is_dir():
            yield from _from_file(path)
            continue
        files = files_under(path)
        for file in files:
            yield from _from_file(file)
        if not files:
            yield _failing(str(path), "This folder holds no files.")


def from_upload(name: str, data: bytes) -> Iterator[Source]:
    if data.startswith(_ZIP_SIGNATURES):
        yield from _from_limited_zip(name, BytesIO(data))
    else:
        yield Source(name, lambda: data)


def _from_file(path: Path) -> Iterator[Source]:
    if _starts_like_zip(path):
        yield from _from_limited_zip(str(path), path)
    else:
        yield file_source(path)


def _starts_like_zip(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(4) in _ZIP_SIGNATURES
    except OSError:  # Reading it as an image reports the cause.
        return False


def _from_limited_zip(name: str, file: Path | BytesIO) -> list[Source]:
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        return [_failing(name, "This zip archive is damaged or cut short.")]
    members = _members(archive)
    if len(members) > ZIP_FILES:
        return [_failing(name, f"This zip archive holds {len(members):,} files, and the limit is {ZIP_FILES:,}.")]
    if sum(member.file_size for member in members) > ZIP_BYTES:
        return [_failing(name, f"This zip archive unpacks to more than {ZIP_BYTES // 2**30} GB, which is the limit.")]
    return from_zip(name, archive) or [_failing(name, "This zip archive holds no files.")]


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = (member for member in archive.infolist() if not member.is_dir() and not is_litter(member.filename))
    return sorted(members, key=lambda member: member.filename)


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    check_file_size(member.file_size)
    if member.flag_bits & 1:
        raise ImageError("This file is protected by the zip archive's password. Unpack it first.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile bounds the output of no other method, so a false size could exhaust memory.
        raise ImageError("This file is packed by a method other than standard zip compression. Unpack it first.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except Exception:  # zipfile and zlib raise half a dozen kinds.
        raise ImageError("This file is damaged within the zip archive.") from None


def _failing(name: str, message: str) -> Source:
    def read() -> bytes:
        raise ImageError(message)

    return Source(name, read)
