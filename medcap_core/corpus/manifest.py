"""The public corpus's manifest: its cases and where each came from, without the images and captions."""

import csv
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from medcap_core.paths import ASSETS, cache_folder

MANIFEST = ASSETS / "corpus"


@dataclass(frozen=True)
class Origin:
    url: str
    sha256: str
    size: int
    licence: str = ""
    page: str = ""


def read_rows(name: str) -> list[dict[str, str]]:
    with (MANIFEST / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@cache
def image_origins() -> dict[str, Origin]:
    """By case id."""
    return {
        r["id"]: Origin(r["url"], r["sha256"], int(r["bytes"]), r["licence"], r["page"])
        for r in read_rows("sources.csv")
    }


def caption_origins() -> list[Origin]:
    rows = read_rows("caption_sources.csv")
    return [Origin(row["url"], row["sha256"], int(row["bytes"])) for row in rows if "captions" in row["holds"]]


def corpus_folder() -> Path:
    """Where the app looks for images and reference captions, and downloads them to."""
    return Path(os.environ.get("MEDCAP_CORPUS") or cache_folder() / "corpus")
