"""Writing the files of a corpus folder."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from PIL import Image

from medcap_core.corpus.cases import Case
from medcap_core.files import replacing
from medcap_core.text.concepts import Concept

_SIDE = 320


def write_cases(path: Path, cases: Iterable[Case]) -> None:
    rows = (
        {
            "id": case.id,
            "image": case.image.relative_to(path.parent).as_posix() if case.image else "",
            "split": case.split,
            "source": case.source,
            "group": case.group,
            "caption": case.caption,
            "cuis": ";".join(sorted(case.cuis)),
            "unlabelled": ";".join(sorted(case.unlabelled)),
        }
        for case in cases
    )
    _write(path, ("id", "image", "split", "source", "group", "caption", "cuis", "unlabelled"), rows)


def write_concepts(path: Path, concepts: Iterable[Concept]) -> None:
    _write(path, ("cui", "name", "group", "pattern"), map(asdict, concepts))


def write_picture(path: Path, picture: Image.Image, *, quality: int) -> None:
    """As a JPEG fitted into 320x320, which is more than any encoder here takes."""
    picture.thumbnail((_SIDE, _SIDE), Image.Resampling.LANCZOS)
    with replacing(path) as partial:
        picture.save(partial, "JPEG", quality=quality)


def _write(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, str]]) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
