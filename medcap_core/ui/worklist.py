"""A result for each file of a study."""

import time
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from medcap_core.errors import ImageError
from medcap_core.export.records import Outcome, to_csv
from medcap_core.imaging.samples import SAMPLES
from medcap_core.imaging.study import Entry
from medcap_core.ui.components import downloads
from medcap_core.ui.markup import show
from medcap_core.ui.shell import go_to
from medcap_core.ui.viewing import header_facts
from medcap_core.ui.visit import SAMPLE, Visit, sample

if TYPE_CHECKING:
    from medcap_core.captioner import Captioner

_REFRESH_SECONDS = 0.7
_LOOK: dict[str, Any] = {"hide_index": True, "placeholder": "", "column_config": {"Result": {"width": 520}}}


def fill_with_samples(visit: Visit) -> None:
    readings = map(sample, SAMPLES)
    visit.worklist = {Entry(reading.source, reading.scan.header): reading for reading in readings}


def read_all(visit: Visit, captioner: "Captioner") -> None:
    """Rows appear as they are read. What is done is kept, so leaving the page loses nothing."""
    status, place = st.empty(), st.empty()
    outcomes: dict[Entry, Outcome] = {}
    drawn = time.monotonic()
    for entry in visit.worklist:
        outcomes[entry] = _outcome(visit, entry, captioner)
        if time.monotonic() - drawn > _REFRESH_SECONDS:
            status.progress(len(outcomes) / len(visit.worklist), f"Read {len(outcomes)} of {len(visit.worklist)}")
            place.dataframe(_rows(outcomes), **_LOOK)
            drawn = time.monotonic()
    failed = sum(outcome.error is not None for outcome in outcomes.values())
    samples = all(reading.badge == SAMPLE for reading in visit.worklist.values())
    with status:
        count = "These are the samples" if samples else f"{len(outcomes) - failed} read, {failed} unreadable"
        show(f"{count}. Click a row to open it.", style="lead")

    def open_row() -> None:
        for row, _ in st.session_state["worklist"].selection.cells:
            if visit.open(list(visit.worklist.values())[row]):
                go_to("upload")

    place.dataframe(
        _rows(outcomes),
        height=min(540, 38 + 35 * len(outcomes)),
        key="worklist",
        on_select=open_row,
        selection_mode="single-cell",
        **_LOOK,
    )
    lines = "".join(f"{outcome.to_json()}\n" for outcome in outcomes.values())
    files = {
        "CSV": ("worklist.medcap.csv", to_csv(outcome.to_row() for outcome in outcomes.values())),
        "JSON lines": ("worklist.medcap.jsonl", lines.encode()),
    }
    downloads(files, key="worklist export")


def _outcome(visit: Visit, entry: Entry, captioner: "Captioner") -> Outcome:
    reading = visit.worklist[entry]
    if not (entry.error or entry in visit.failures):
        try:
            return reading.outcome(captioner)
        except ImageError as error:
            visit.failures[entry] = str(error)
        finally:
            if reading is not visit.reading:
                reading.close()
    return Outcome(file=entry.source.name, error=entry.error or visit.failures[entry])


def _rows(outcomes: dict[Entry, Outcome]) -> pd.DataFrame:
    rows = [
        (entry.series, outcome.file, _summary(outcome), header_facts(entry.header) if entry.header else "")
        for entry, outcome in outcomes.items()
    ]
    table = pd.DataFrame(rows, columns=["Series", "File", "Result", "Header"])
    return table.astype({"Series": "Int64"}).dropna(axis=1, how="all")


def _summary(outcome: Outcome) -> str:
    if outcome.result is None:
        return f"\u2717 {outcome.error}"
    if not outcome.caption:
        return "Not taken for radiology."
    return " \u26a0 ".join([outcome.caption, *outcome.result.warnings])
