"""Evaluation results and the corpus on disk, for the pages that browse them."""

from functools import cache, lru_cache
from pathlib import Path

import streamlit as st
from PIL import Image

from medcap_core.corpus.cases import Case, Corpus
from medcap_core.corpus.manifest import corpus_folder, image_origins
from medcap_core.corpus.pictures import case_picture
from medcap_core.errors import CorpusError
from medcap_core.evaluation.categories import CaseTable
from medcap_core.evaluation.results import parse_evaluation, shipped_evaluation
from medcap_core.evaluation.tables import Scoreboard
from medcap_core.models.catalogue import SHIPPED
from medcap_core.ui.markup import Html, join, tag
from medcap_core.ui.shell import uploader
from medcap_core.ui.visit import Visit

OWN = "your results"


@cache
def shipped_results(model: str) -> CaseTable | None:
    return CaseTable(Scoreboard(shipped_evaluation(model))) if model in SHIPPED else None


def all_results(visit: Visit) -> dict[str, CaseTable]:
    tables = {OWN: visit.own_results} | {model: shipped_results(model) for model in SHIPPED}
    return {name: table for name, table in tables.items() if table}


def own_results_uploader(visit: Visit) -> None:
    def receive(files: list[tuple[str, bytes]]) -> None:
        name, data = files[0]
        try:
            visit.own_results, visit.error = CaseTable(Scoreboard(parse_evaluation(data, name))), ""
        except CorpusError as error:
            visit.error = str(error)

    with st.popover("Open your own results"):
        uploader("A file from medcap evaluate --out", receive)
        st.caption("Its images and references show when MEDCAP_CORPUS names the same corpus. Clear closes it.")


def corpus_with(digest: str) -> dict[str, Case] | None:
    """The cases on disk by id, if they are the ones meant: another corpus may use the same ids for other pictures."""
    table = corpus_folder() / "cases.csv"
    found = _read_corpus(table.parent, table.stat().st_mtime_ns) if table.is_file() else None
    return found[1] if found and found[0] == digest else None


@lru_cache(1)
def _read_corpus(folder: Path, _modified: int) -> tuple[str, dict[str, Case]] | None:
    try:
        corpus = Corpus(folder)
    except CorpusError:
        return None
    return corpus.digest, {case.id: case for case in corpus.cases}


def case_image(case: Case) -> Image.Image | None:
    try:
        return case_picture(case)
    except CorpusError:
        return None


def source_line(name: str) -> Html:
    origin = image_origins().get(name)
    if origin is None:
        return join([name])
    return join([tag("a", name, href=origin.page, target="_blank", rel="noreferrer"), f" \u00b7 {origin.licence}"])
