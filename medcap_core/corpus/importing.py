"""Converting a researcher's images and tables into a corpus folder."""

import hashlib
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import quote

from medcap_core.corpus.cases import Case, Corpus
from medcap_core.corpus.image_index import TABLE_SUFFIXES, ImageIndex
from medcap_core.corpus.labelling import label_caption
from medcap_core.corpus.manifest import MANIFEST
from medcap_core.corpus.naming import name_concepts
from medcap_core.corpus.sheets import CUI, Row, read_sheet
from medcap_core.corpus.splitting import fill_splits, split_named
from medcap_core.corpus.writing import write_cases, write_concepts, write_picture
from medcap_core.errors import CorpusError, ImageError
from medcap_core.imaging.dicom import DicomScan
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import render
from medcap_core.imaging.sources import files_under
from medcap_core.progress import report, track
from medcap_core.text.concepts import ConceptTable

_TABLE_NAMES = re.compile(r"caption|concept|cui|mapping|mrconso", re.IGNORECASE)
_JPEG_QUALITY = 95
Facts = dict[str, str]
"""What the tables say of one image, by column."""


def import_corpus(source: Path, out: Path, *, tables: Sequence[Path] = (), skip_bad: bool = False) -> Corpus:
    """`tables` add to those found in `source`. Every bad row is reported, and stops the import unless `skip_bad`."""
    if not source.is_dir():
        raise CorpusError(f"{source} is not a folder.")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise CorpusError(f"{out} already holds files. Import to a new folder.")
    index = ImageIndex(source)
    paths = _tables(source, tables)
    sheets = {p: read_sheet(p, lambda name: bool(index.find(name))) for p in paths if p.suffix.lower() != ".rrf"}
    facts, problems = _gather(sheets, index)
    _check(problems, skip_bad=skip_bad)
    known = ConceptTable.read(MANIFEST / "concepts.csv")
    concepts = known
    if cuis := {cui for fact in facts.values() for cui in _cuis(fact)}:
        mapping = (row for rows in sheets.values() for row in rows if "id" not in row.cells)
        concepts = ConceptTable(name_concepts(cuis, mapping, next((p for p in paths if p not in sheets), None), known))
    _add_unlabelled_test_images(facts, index)
    out.parent.mkdir(parents=True, exist_ok=True)
    folder = Path(mkdtemp(prefix=f".{out.name}.", dir=out.parent))
    try:
        convert = partial(_convert, index=index, folder=folder, concepts=concepts, has_cuis=bool(cuis))
        with ThreadPoolExecutor(4) as pool:
            done = list(track(pool.map(convert, facts, facts.values()), "Converting images", total=len(facts)))
        _check([item for item in done if isinstance(item, str)], skip_bad=skip_bad)
        write_concepts(folder / "concepts.csv", concepts)
        write_cases(folder / "cases.csv", fill_splits([item for item in done if isinstance(item, Case)]))
        folder.replace(out)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    return Corpus(out)


def _tables(source: Path, given: Sequence[Path]) -> list[Path]:
    files = [
        f for f in files_under(source) if f.suffix.lower() in (*TABLE_SUFFIXES, ".rrf") and not f.name.startswith("~$")
    ]
    # ROCOv2's "manual" tables repeat part of its concept tables.
    found = [f for f in files if _TABLE_NAMES.search(f.name) and "manual" not in f.name.lower()]
    if not (given or any(f.suffix.lower() != ".rrf" and "mapping" not in f.name.lower() for f in found)):
        found += [f for f in files if f.suffix.lower() != ".txt"]
    if absent := [path for path in given if not path.is_file()]:
        raise CorpusError(f"{absent[0]} is not a file.")
    paths = list(dict.fromkeys(path.resolve() for path in (*found, *given)))
    if not paths:
        raise CorpusError(f"{source} holds no table of captions or concepts. Name one with --table.")
    report(f"Reading {', '.join(path.name for path in paths)}")
    return paths


def _gather(sheets: dict[Path, list[Row]], index: ImageIndex) -> tuple[dict[str, Facts], list[str]]:
    """Facts by image, in the order of the tables, and what is wrong with the other rows."""
    facts: defaultdict[str, Facts] = defaultdict(dict)
    places: dict[tuple[str, str], str] = {}
    problems = []
    for table, rows in sheets.items():
        for row in (row for row in rows if "id" in row.cells):
            images = index.find(row.cells["id"])
            filled = [(image, column) for image in images for column in ("caption", "cuis") if column in row.cells]
            if problem := _problem(row, images, [places[key] for key in filled if key in places]):
                problems.append(f"{row.place}: {problem}")
                continue
            places |= dict.fromkeys(filled, row.place)
            split = split_named(row.cells.get("split") or table.name) or split_named(images[0].rpartition("/")[0])
            facts[images[0]] |= row.cells | ({"split": split} if split else {})
    if not facts:
        _check(problems, skip_bad=False)
        raise CorpusError("No table has a column of images with their captions or CUIs.")
    return facts, problems


def _problem(row: Row, images: list[str], earlier: list[str]) -> str:
    name = row.cells["id"]
    if not images:
        return f"there is no image '{name}'."
    if len(images) > 1:
        return f"'{name}' may be {images[0]} or {images[1]}. Give its folder too."
    if earlier:
        return f"'{name}' is listed already, in {earlier[0]}."
    if bad := [cui for cui in _cuis(row.cells) if not CUI.fullmatch(cui)]:
        return f"'{bad[0]}' is not a CUI, such as C0040405."
    if row.cells.get("split") and not split_named(row.cells["split"]):
        return f"the split '{row.cells['split']}' is not train, valid or test."
    if not (row.cells.get("caption") or "cuis" in row.cells):
        return f"'{name}' has no caption."
    return ""


def _check(problems: Iterable[str], *, skip_bad: bool) -> None:
    problems = list(problems)
    for problem in problems:
        report(problem)
    if problems and not skip_bad:
        raise CorpusError(
            f"Nothing was imported. Mend the {len(problems)} listed above, or pass --skip-bad to leave them out."
        )


def _add_unlabelled_test_images(facts: dict[str, Facts], index: ImageIndex) -> None:
    """A challenge's test images come with no table, and are wanted for a submission."""
    unlisted = [path for path in index.images if path not in facts]
    facts |= {path: {"split": "test"} for path in unlisted if split_named(path.rpartition("/")[0]) == "test"}
    if left_out := [path for path in unlisted if path not in facts]:
        report(f"Left out {len(left_out)} files that no usable row names, such as {left_out[0]}")


def _cuis(facts: Facts) -> list[str]:
    return [cui.upper() for cui in re.split(r"[;,|\s]+", facts.get("cuis", "")) if cui]


def _convert(
    path: str, facts: Facts, *, index: ImageIndex, folder: Path, concepts: ConceptTable, has_cuis: bool
) -> Case | str:
    """The case, with its picture written, or why its image cannot be read."""
    name = index.case_id(path)
    image = folder / "images" / f"{quote(name, safe='')}.jpg"
    try:
        scan = open_scan(index.images[path].read())
        write_picture(image, render(scan).image, quality=_JPEG_QUALITY)
    except ImageError as error:
        return f"{path}: {error}"
    patient = str(scan.attributes.get("PatientID") or "") if isinstance(scan, DicomScan) else ""
    # The corpus needs to know which cases belong together, and not to whom.
    group = hashlib.sha256((facts.get("group") or patient or name).encode()).hexdigest()[:12]
    case = Case(
        name, facts.get("caption", ""), frozenset(_cuis(facts)), frozenset(), image, facts.get("split", ""), "", group
    )
    if "cuis" in facts and has_cuis:
        return case
    cuis, unlabelled = (
        label_caption(case.caption, concepts)
        if case.caption and not has_cuis
        else (frozenset(), frozenset(concepts.groups))
    )
    return replace(case, cuis=cuis, unlabelled=unlabelled)
