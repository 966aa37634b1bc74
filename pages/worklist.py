"""Many files at once."""

import streamlit as st

from medcap_core.ui.models import load_model
from medcap_core.ui.shell import begin, receive_images, uploader
from medcap_core.ui.worklist import fill_with_samples, read_all

visit = begin()
left, right = st.columns([3, 2], vertical_alignment="center")
with left:
    st.title("Worklist", anchor=False)
    st.caption("Drop several files or a zip on the sidebar, or choose a folder. Each series is sorted by position.")
with right:
    uploader("A study's folder", receive_images, "directory")

if not visit.worklist:
    fill_with_samples(visit)
read_all(visit, load_model())
