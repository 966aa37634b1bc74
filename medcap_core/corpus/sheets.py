"""Tables as people save them, read into rows with known column names."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from zipfile import BadZipFile

import charset_normalizer
import openpyxl

from medcap_core.errors import CorpusError

CUI = re.compile(r"C\d{7}", re.IGNORECASE)
_SPELLINGS = {
    "id": "id|imageid|imagename|image|img|file|filename|imagefile|path|imagepath|figureid|rocoid",
    "caption": "captions?|text|description|report",
    "cuis": "cuis?|concepts?|tags",
    "name": "name|canonicalname|conceptname|term",
    "split": "split|set|subset|partition",
    "group": "group|groupid|patient|patientid|subject|subjectid|article|pmcid",
}
_DELIMITERS = "\t,;|"
_ROWS_SAMPLED = 200


@dataclass(frozen=True)
class Row:
    place: str
    """Such as "captions.csv, row 12"."""
    cells: dict[str, str]


def read_sheet(path: Path, is_image: Callable[[str], bool]) -> list[Row]:
    """Titles above the header and blank rows are skipped. With no header, the first column names an image or a CUI."""
    lines = _workbook_lines(path) if path.suffix.lower() == ".xlsx" else _text_lines(path, is_image)
    tidy = [(number, [" ".join(cell.split()) for cell in cells]) for number, cells in lines]
    filled = [(f"{path.name}, row {number}", cells) for number, cells in tidy if any(cells)]
    for position, (place, cells) in enumerate(filled):
        if columns := _header(cells, place):
            rows = [_named(place, row, columns) for place, row in filled[position + 1 :] if row != cells]
            break
        if any(is_image(cell) or CUI.fullmatch(cell) for cell in cells):
            rows = list(_unnamed([(place, list(filter(None, row))) for place, row in filled], position))
            break
    else:
        raise CorpusError(f"{path.name} has no header such as 'id,caption', and no row names one of the images.")
    if not rows:
        raise CorpusError(f"{path.name} has a header and no rows.")
    return rows


def _workbook_lines(path: Path) -> list[tuple[int, list[str]]]:
    try:
        sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(path, data_only=True).worksheets]
    except (BadZipFile, KeyError):
        raise CorpusError(f"{path.name} is damaged, or is not an .xlsx workbook.") from None
    filled = [rows for rows in sheets if any(map(any, rows))]
    if len(filled) != 1:
        raise CorpusError(f"{path.name} has {len(filled)} sheets with content. Save each table as a file of its own.")
    return [(number, ["" if cell is None else str(cell) for cell in row]) for number, row in enumerate(filled[0], 1)]


def _text_lines(path: Path, is_image: Callable[[str], bool]) -> list[tuple[int, list[str]]]:
    decoded = charset_normalizer.from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if decoded is None:
        raise CorpusError(f"{path.name} is not a text table. Save it as UTF-8 CSV or as .xlsx.")
    text = str(decoded)

    def evidence(delimiter: str) -> tuple[int, int]:
        rows = [[cell.strip('" ') for cell in line.split(delimiter)] for line in text.splitlines()[:_ROWS_SAMPLED]]
        rows = [row for row in rows if len(row) > 1]
        keyed = sum(CUI.fullmatch(row[0]) is not None or any(map(is_image, row)) for row in rows)
        return keyed, max((sum(map(bool, map(_column, row))) for row in rows), default=0)

    delimiter = max(_DELIMITERS, key=evidence)
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    lines: list[tuple[int, list[str]]] = []
    try:
        for cells in reader:
            lines.append((len(lines) + 1, cells))
    except csv.Error:
        if delimiter != "\t":
            raise CorpusError(
                f"{path.name}, row {len(lines) + 1}: a quotation mark is not closed, or stands alone."
            ) from None
        # ImageCLEF's tab-separated tables do not quote, so their quotation marks are part of the text.
        return list(enumerate(csv.reader(StringIO(text, newline=""), delimiter="\t", quoting=csv.QUOTE_NONE), 1))
    return lines


def _column(cell: str) -> str:
    plain = re.sub(r"[^a-z0-9]", "", cell.lower())
    return next((column for column, spellings in _SPELLINGS.items() if re.fullmatch(spellings, plain)), "")


def _header(cells: list[str], place: str) -> list[str] | None:
    columns = [_column(cell) for cell in cells]
    if "id" not in columns and "cuis" not in columns[:1] and "name" in columns and "caption" in columns:
        columns[columns.index("name")] = "id"
    if not ({"id", "caption"} <= set(columns) or {"id", "cuis"} <= set(columns) or {"cuis", "name"} <= set(columns)):
        return None
    for column in ("caption", "cuis", "split"):
        if columns.count(column) > 1:
            raise CorpusError(f"{place}: more than one column could hold the {column}. Rename or remove the others.")
    # Of two columns for the image, such as "id" and "file", the one that names a file says which.
    named = [i for i, column in enumerate(columns) if column == "id"]
    chosen = max(named, key=lambda i: ("id" not in cells[i].lower(), -i), default=None)
    return ["" if column == "id" and i != chosen else column for i, column in enumerate(columns)]


def _named(place: str, cells: list[str], columns: list[str]) -> Row:
    extra = list(filter(None, cells[len(columns) :]))
    if extra and not (columns[-1] == "cuis" and all(map(CUI.fullmatch, extra))):
        raise CorpusError(
            f"{place} has more cells than the header. Put text that holds the separator in quotation marks."
        )
    values = [*cells, *[""] * len(columns)][: len(columns)]
    values[-1] = ";".join([values[-1], *extra])
    return Row(place, {column: value for column, value in zip(columns, values, strict=True) if column})


def _unnamed(rows: list[tuple[str, list[str]]], first_known: int) -> Iterator[Row]:
    body = [(place, cells) for i, (place, cells) in enumerate(rows) if i >= first_known or len(cells) > 1]
    holds_cuis = 2 * sum(bool(CUI.match(cells[-1])) for _, cells in body) > len(body)
    is_mapping = all(CUI.fullmatch(cells[0]) for _, cells in body)
    for place, cells in body:
        if holds_cuis and not is_mapping:
            yield Row(place, {"id": cells[0], "cuis": ";".join(cells[1:])})
        elif len(cells) > 2:
            raise CorpusError(
                f"{place} has {len(cells)} cells and no header says what they are. Add one, such as 'id,caption'."
            )
        else:
            yield Row(
                place, dict(zip(("cuis", "name") if is_mapping else ("id", "caption"), [*cells, ""], strict=False))
            )
