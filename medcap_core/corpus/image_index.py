"""The images under a folder, zipped or not, by every name that a table might call them."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from medcap_core.errors import CorpusError
from medcap_core.imaging.sources import Source, file_source, files_under, from_zip

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
_OTHER_SUFFIXES = (*TABLE_SUFFIXES, ".rrf", ".md", ".json", ".pdf", ".xls", ".xml")
_EXTENSION = re.compile(r"\.(?:jpe?g|png|tiff?|dcm|dicom|ima)$", re.IGNORECASE)


class ImageIndex:
    def __init__(self, folder: Path) -> None:
        self.images = dict(_images(folder))
        """By path from the folder."""
        self._by_ending: defaultdict[str, list[str]] = defaultdict(list)
        for path in self.images:
            for ending in _endings(path):
                self._by_ending[ending.lower()].append(path)

    def find(self, name: str) -> list[str]:
        """Paths that `name` may mean, with or without its extension and its folders."""
        paths = self._by_ending.get(_endings(name)[0].lower(), [])
        exact = [path for path in paths if path.lower().endswith(name.lower())]
        return exact if len(exact) == 1 else paths

    def case_id(self, path: str) -> str:
        """The shortest name that means this image alone."""
        return next((end for end in reversed(_endings(path)) if len(self._by_ending[end.lower()]) == 1), path)


def _endings(path: str) -> list[str]:
    """From "a/b/c.png": a/b/c, b/c and c."""
    parts = _EXTENSION.sub("", path.replace("\\", "/").removeprefix("./")).split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _images(folder: Path) -> Iterator[tuple[str, Source]]:
    for file in files_under(folder):
        name = file.relative_to(folder).as_posix()
        if file.suffix.lower() == ".zip":
            try:
                members = from_zip(name, zipfile.ZipFile(file))
            except zipfile.BadZipFile:
                raise CorpusError(f"{file} is damaged or cut short.") from None
            yield from (
                (member.name, member) for member in members if not member.name.lower().endswith(_OTHER_SUFFIXES)
            )
        elif file.suffix.lower() not in _OTHER_SUFFIXES:
            yield name, file_source(file)
