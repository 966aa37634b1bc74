"""The open image, its headline and its leading concepts."""

import streamlit as st

from medcap_core.ui import findings, viewing
from medcap_core.ui.exporting import export
from medcap_core.ui.models import load_model
from medcap_core.ui.shell import begin, page

reading = begin().reading
left, right = st.columns([11, 9], gap="medium")

with left:
    viewing.title(reading)
    stage = st.container()
    viewing.controls(reading)
    with stage:
        spare = 310 if reading.scan.header.frames > 1 else 225
        viewing.image(reading, f"max(320px, min(100vh - {spare}px, 70vw))", croppable=True)

with right:
    captioner = load_model()
    result = reading.result(captioner)
    findings.headline(result)
    findings.stop_unless_radiology(result, reading)
    concepts, given, exports = st.tabs(["Top ten concepts", "Model's input", "Export"], key="panel", on_change="rerun")
    with concepts:
        findings.leading_concepts(result.concepts)
        with st.container(horizontal=True):
            st.page_link(page("concepts"), label="Correct the concepts \u2192")
            st.page_link(page("captions"), label="Compare four captions \u2192")
    with given:
        findings.model_input(reading, captioner.model.record.config.encoder.size)
    if exports.open:
        with exports:
            export(reading, captioner)
