"""Reading a corpus folder: cases.csv, concepts.csv, the images and, optionally, text_only.csv."""

import csv
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from medcap_core.errors import CorpusError
from medcap_core.text.concepts import ConceptTable

_REQUIRED_COLUMNS = ("id", "caption", "cuis")


@dataclass(frozen=True)
class Case:
    id: str
    caption: str
    cuis: frozenset[str]
    unlabelled: frozenset[str]
    """Concept groups about which the labels say nothing."""
    image: Path | None
    split: str
    source: str
    group: str
    """The article or patient, whose images are not independent of each other."""


class Corpus:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for name in ("cases.csv", "concepts.csv"):
            if not (folder / name).is_file():
                raise CorpusError(f"{folder} is not a corpus: it has no {name}.")
        try:
            self.concepts = ConceptTable.read(folder / "concepts.csv")
            self.cases = self._read("cases.csv")
        except (UnicodeDecodeError, KeyError, csv.Error):
            raise CorpusError(
                f"The tables in {folder} are not as MedCap writes them. Use `medcap corpus import`."
            ) from None

    def split(self, name: str) -> list[Case]:
        cases = [case for case in self.cases if case.split == name]
        if not cases:
            raise CorpusError(f"{self.folder} has no cases in the split '{name}'.")
        return cases

    @cached_property
    def text_only(self) -> list[Case]:
        """Captions that come with no image."""
        return self._read("text_only.csv") if (self.folder / "text_only.csv").is_file() else []

    @cached_property
    def digest(self) -> str:
        """Identifies the cases, their splits, captions and labels, however the table was saved."""
        rows = [(c.id, c.split, c.caption, sorted(c.cuis), sorted(c.unlabelled)) for c in self.cases]
        return hashlib.sha256(repr(sorted(rows)).encode()).hexdigest()

    def _read(self, name: str) -> list[Case]:
        path = self.folder / name
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file, restval="")
            if missing := [column for column in _REQUIRED_COLUMNS if column not in (rows.fieldnames or ())]:
                raise CorpusError(f"{path} lacks the column {', '.join(missing)}.")
            return [self._case(row, f"{path}, line {rows.line_num}") for row in rows]

    def _case(self, row: dict[str, str], place: str) -> Case:
        case = parse_case(row, self.folder)
        if unknown := sorted(cui for cui in case.cuis if cui not in self.concepts.position):
            raise CorpusError(f"{place}: {', '.join(unknown)} is not in concepts.csv.")
        return case


def parse_case(row: dict[str, str], folder: Path) -> Case:
    return Case(
        id=row["id"],
        caption=row["caption"],
        cuis=_items(row["cuis"]),
        unlabelled=_items(row.get("unlabelled", "")),
        image=folder / row["image"] if row.get("image") else None,
        split=row.get("split", ""),
        source=row.get("source", ""),
        group=row.get("group") or row["id"],
    )


def _items(cell: str) -> frozenset[str]:
    return frozenset(filter(None, cell.split(";")))


def label_matrices(cases: Sequence[Case], concepts: ConceptTable) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which concepts are present, and which are labelled at all, both as [case, concept]."""
    present = np.zeros((len(cases), len(concepts)), dtype=bool)
    labelled = np.ones_like(present)
    positions = {group: concepts.positions(group) for group in concepts.groups}
    for row, case in enumerate(cases):
        present[row, [concepts.position[cui] for cui in case.cuis if cui in concepts.position]] = True
        for group in case.unlabelled:
            labelled[row, positions.get(group, [])] = False
    return present, labelled
