"""Rebuilding the public corpus from its pinned sources."""

import csv
import hashlib
import json
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from io import StringIO
from pathlib import Path
from urllib.parse import urlsplit

import requests

from medcap_core.corpus.cases import Case, parse_case
from medcap_core.corpus.labelling import label_caption
from medcap_core.corpus.manifest import MANIFEST, Origin, caption_origins, image_origins, read_rows
from medcap_core.corpus.writing import write_cases, write_concepts, write_picture
from medcap_core.errors import CorpusError, MedCapError
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import render
from medcap_core.text.concepts import ConceptTable

MIRROR_VARIABLE = "MEDCAP_MIRROR"
_TRIES = 3
_CONNECTIONS = 8
_TIMEOUT_SECONDS = 30
_JPEG_QUALITY = 80


def download_tables(folder: Path) -> None:
    """The captions of every split. They come first, so that a corpus opens while its images arrive."""
    rows = read_rows("cases.csv")
    if (folder / "cases.csv").exists():
        with (folder / "cases.csv").open(encoding="utf-8-sig", errors="replace", newline="") as file:
            if [row.get("id") for row in csv.DictReader(file)] != [row["id"] for row in rows]:
                raise CorpusError(f"{folder} holds another corpus. Download to a new folder.")
        return
    concepts = ConceptTable.read(MANIFEST / "concepts.csv")
    captions: dict[str, str] = {}
    for origin in caption_origins():
        try:
            text = fetch(origin).decode()
        except CorpusError as error:
            raise CorpusError(
                f"The captions could not be downloaded. {error} Check the connection and try again."
            ) from None
        captions |= {name: " ".join(caption.split()) for name, caption in _parse_captions(origin.url, text)}
    text_only = (
        Case(name, captions[name], *label_caption(captions[name], concepts), None, "", name.split("_")[0].lower(), name)
        for name in (row["id"] for row in read_rows("text_only_ids.csv"))
    )
    write_concepts(folder / "concepts.csv", concepts)
    write_cases(folder / "text_only.csv", text_only)
    write_cases(
        folder / "cases.csv", (parse_case(row | {"caption": captions.get(row["id"], "")}, folder) for row in rows)
    )


def missing_images(folder: Path, split: str | None) -> dict[Path, Origin]:
    origins = image_origins()
    wanted = {
        folder / row["image"]: origins[row["id"]] for row in read_rows("cases.csv") if split in (None, row["split"])
    }
    return {path: origin for path, origin in wanted.items() if not path.exists()}


def download_images(wanted: dict[Path, Origin]) -> Iterator[str | None]:
    """For each image in turn, None or why it failed. An image is on disk whole and verified, or not at all."""

    def download(path: Path, origin: Origin) -> str | None:
        try:
            write_picture(path, render(open_scan(fetch(origin))).image, quality=_JPEG_QUALITY)
        except MedCapError as error:
            return f"{path.stem}: {error}"
        return None

    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        yield from pool.map(download, wanted, wanted.values())


def fetch(origin: Origin) -> bytes:
    mirror = os.environ.get(MIRROR_VARIABLE)
    url = mirror.rstrip("/") + urlsplit(origin.url).path if mirror else origin.url
    for _ in range(_TRIES):
        try:
            with requests.get(url, timeout=_TIMEOUT_SECONDS, stream=True) as response:
                if not response.ok:
                    cause = f"answered {response.status_code}"
                    continue
                data = bytearray()
                for chunk in response.iter_content(2**16):
                    data += chunk
                    if len(data) > origin.size:
                        break
        except requests.RequestException:
            cause = "could not be reached, or broke off"
            continue
        if hashlib.sha256(data).hexdigest() == origin.sha256:
            return bytes(data)
        cause = "sent a file with the wrong checksum"
    raise CorpusError(f"{url} {cause}.")


def _parse_captions(url: str, text: str) -> Iterator[tuple[str, str]]:
    if url.endswith(".json"):
        yield from ((item["image"], item["Description"].get("Caption") or "") for item in json.loads(text))
    elif url.endswith(".csv"):
        yield from ((row["ID"], row["Caption"]) for row in csv.DictReader(StringIO(text, newline="")))
    else:
        yield from (line.partition("\t")[::2] for line in text.split("\n"))
