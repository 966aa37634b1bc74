"""Taking a result away."""

from pathlib import PurePosixPath
from typing import TYPE_CHECKING

import streamlit as st

from medcap_core.export.records import to_csv
from medcap_core.imaging.dicom import DicomScan
from medcap_core.ui.components import downloads
from medcap_core.ui.markup import show
from medcap_core.ui.reading import Reading

if TYPE_CHECKING:
    from medcap_core.captioner import Captioner


def export(reading: Reading, captioner: "Captioner") -> None:
    result, notes = reading.result(captioner), reading.notes
    key = f"caption{reading.key}{reading.view.frame}"

    def edited() -> None:
        text = st.session_state[key].strip()
        notes.caption = "" if text == result.caption else text

    st.session_state[key] = notes.caption or result.caption or ""
    st.text_input(
        "Caption to export",
        key=key,
        on_change=edited,
        max_chars=2000,
        autocomplete="off",
    )
    outcome = reading.outcome(captioner)
    stem = PurePosixPath(reading.source.name).name.removesuffix(".dcm")
    files = {
        "JSON": (f"{stem}.medcap.json", outcome.to_json(indent=2).encode()),
        "CSV": (f"{stem}.medcap.csv", to_csv([outcome.to_row()])),
    }
    if isinstance(reading.scan, DicomScan):
        from medcap_core.export.report import structured_report  # highdicom is slow to import.

        files["DICOM SR"] = (f"{stem}.sr.dcm", structured_report(reading.scan, outcome, result))
    downloads(files, key="export")
    if "DICOM SR" in files:
        show(
            "The SR joins the patient's study, so it alone carries their identity. It is marked unverified.",
            style="quiet",
        )
