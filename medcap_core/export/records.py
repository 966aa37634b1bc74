"""One file's outcome as JSON or as a spreadsheet row."""

import csv
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from io import StringIO
from typing import Any

from medcap_core.result import DECODINGS, ConceptScore, Result

_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """A result or an error."""

    file: str
    result: Result | None = None
    error: str | None = None
    frame: int = 1
    edited_caption: str | None = None

    @property
    def caption(self) -> str | None:
        """The user's wording, or else the headline."""
        return self.edited_caption or (self.result.caption if self.result else None)

    def to_json(self, *, indent: int | None = None) -> str:
        if self.result is None:
            return json.dumps({"file": self.file, "error": self.error}, indent=indent)
        edit = {"caption": self.edited_caption, "model_caption": self.result.caption} if self.edited_caption else {}
        return json.dumps({"file": self.file, **self.result.to_dict(), "frame": self.frame, **edit}, indent=indent)

    def to_row(self) -> dict[str, Any]:
        """A spreadsheet shows no marks, so the decodings' columns say that they are unchecked."""
        result = self.result
        if result is None:
            return {"file": self.file, "error": self.error}
        return {
            "file": self.file,
            "frame": self.frame,
            "model": result.model,
            "caption": self.caption,
            "caption_edited": bool(self.edited_caption),
            "in_domain": result.in_domain,
            "concepts": _listed(result.concepts),
            "possibilities": _listed(result.possibilities),
            **{f"unchecked_{name}": result.captions[name].text for name in DECODINGS},
            "warnings": " ".join(result.warnings),
            "error": None,
        }


def to_csv(rows: Iterable[Mapping[str, Any]]) -> bytes:
    """UTF-8 with a byte order mark, as Excel expects. Text that a spreadsheet would run gets a leading apostrophe."""
    safe = [{column: _as_text(value) for column, value in row.items()} for row in rows]
    columns = dict.fromkeys(column for row in sorted(safe, key=len, reverse=True) for column in row)
    text = StringIO()
    writer = csv.DictWriter(text, list(columns), quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows(safe)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(value: Any) -> Any:
    runs = isinstance(value, str) and (value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r")))
    return f"'{value}" if runs else value


def _listed(scores: Iterable[ConceptScore]) -> str:
    return "; ".join(f"{score.name} ({score.cui}) {score.probability:.2f}" for score in scores)
