"""Names for a user's CUIs."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from medcap_core.corpus.sheets import Row
from medcap_core.errors import CorpusError
from medcap_core.text.concepts import Concept, ConceptTable

UNGROUPED = "other"


def name_concepts(
    cuis: Collection[str], mapping: Iterable[Row], mrconso: Path | None, known: ConceptTable
) -> list[Concept]:
    """A mapping table wins over UMLS, and UMLS over MedCap's own table, which also lends its groups and patterns."""
    concepts = {cui: known[cui] if cui in known.position else Concept(cui, "", UNGROUPED) for cui in sorted(cuis)}
    for cui, name in (_preferred_names(mrconso, cuis) if mrconso else {}).items():
        concepts[cui] = replace(concepts[cui], name=name)
    for row in mapping:
        if (cui := row.cells["cuis"].upper()) in concepts:
            given = {field: row.cells[field] for field in ("name", "group") if row.cells.get(field)}
            concepts[cui] = replace(concepts[cui], **given)
    if nameless := [cui for cui, concept in concepts.items() if not concept.name]:
        raise CorpusError(
            f"{len(nameless)} CUIs have no name, such as {nameless[0]}. "
            "Pass --table with a table of CUI and name, or with UMLS's MRCONSO.RRF."
        )
    return list(concepts.values())


def _preferred_names(mrconso: Path, cuis: Collection[str]) -> dict[str, str]:
    ranked: dict[str, tuple[int, str]] = {}
    with mrconso.open(encoding="utf-8-sig", errors="replace") as file:
        for line in file:
            if line[:8] in cuis and len(fields := line.split("|")) > 14 and fields[1] == "ENG":
                rank = (fields[2] == "P") + (fields[4] == "PF") + (fields[6] == "Y")
                if rank > ranked.get(fields[0], (-1,))[0]:
                    ranked[fields[0]] = rank, fields[14]
    return {cui: name for cui, (_, name) in ranked.items()}
