"""Spoil the open image on purpose, and watch the result change."""

import streamlit as st

from medcap_core.imaging.quality import FAULTS
from medcap_core.ui import findings, viewing
from medcap_core.ui.models import load_model
from medcap_core.ui.quality_test import compare
from medcap_core.ui.shell import begin

reading = begin().reading
viewing.title(reading)
captioner = load_model()
if not (result := reading.result(captioner)).in_domain:
    findings.headline(result)
    findings.stop_unless_radiology(result, reading)
with st.container(horizontal=True, gap="large"):
    fault = st.pills("Fault", list(FAULTS), default="blur", required=True, format_func=FAULTS.__getitem__)
    strength = st.slider("Strength", 0, 100, 30, 5, format="%d%%")
compare(reading, captioner, fault, strength / 100)
