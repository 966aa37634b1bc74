"""The concept table: UMLS concepts, and the patterns that find them in a caption."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

FACETS = ("modality", "plane", "region")
"""Groups that every image has a value for."""
FINDINGS = ("finding", "device")
"""Groups that make a claim about the patient."""
SPECIFIC = ("anatomy", *FINDINGS)

_NEGATED = re.compile(r"\b(?:no|not|without|absence of|absent|negative for)\b[^.;,:]{0,40}")
_SEPARATORS = re.compile(r"[-\u2010\u2011\u2013/\s]+")


@dataclass(frozen=True)
class Concept:
    cui: str
    name: str
    group: str = ""
    pattern: str = ""


class ConceptTable:
    """Concepts in the order of a classifier's outputs."""

    def __init__(self, concepts: Iterable[Concept]) -> None:
        self.concepts = tuple(concepts)
        self.position = {concept.cui: i for i, concept in enumerate(self.concepts)}
        self.groups = tuple(dict.fromkeys(concept.group for concept in self.concepts))

    @classmethod
    def read(cls, path: Path) -> "ConceptTable":
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file)
            return cls(Concept(r["cui"], r["name"], r.get("group", ""), r.get("pattern", "")) for r in rows)

    def __len__(self) -> int:
        return len(self.concepts)

    def __iter__(self) -> Iterator[Concept]:
        return iter(self.concepts)

    def __getitem__(self, cui: str) -> Concept:
        return self.concepts[self.position[cui]]

    def positions(self, *groups: str) -> list[int]:
        return [i for i, concept in enumerate(self.concepts) if concept.group in groups]

    def mentions(self, text: str) -> set[str]:
        """CUIs that `text` affirms: "CT with no mass" mentions CT alone."""
        return {cui for cui, _, _ in self._matches(_SEPARATORS.sub(" ", text.lower()))}

    def mentions_by_word(self, words: Sequence[str]) -> list[set[str]]:
        """For each word, the CUIs of the phrases that it is part of."""
        spaced = [_SEPARATORS.sub(" ", word.lower()) for word in words]
        owner = [i for i, word in enumerate(spaced) for _ in range(len(word) + 1)]
        found: list[set[str]] = [set() for _ in words]
        for cui, start, end in self._matches(" ".join(spaced)):
            for i in set(owner[start:end]):
                found[i].add(cui)
        return found

    @cached_property
    def _patterns(self) -> dict[str, re.Pattern[str]]:
        return {c.cui: re.compile(rf"\b(?:{c.pattern})\b") for c in self.concepts if c.pattern}

    def _matches(self, text: str) -> Iterator[tuple[str, int, int]]:
        affirmed = _NEGATED.sub(lambda match: " " * len(match[0]), text)
        for cui, pattern in self._patterns.items():
            for match in pattern.finditer(affirmed):
                yield cui, match.start(), match.end()
