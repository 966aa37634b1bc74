"""The four decodings side by side, beside the paper's model, and against a reference."""

import streamlit as st

from medcap_core.ui import caption_views, findings, viewing
from medcap_core.ui.comparison import paper_captions, reference_box
from medcap_core.ui.models import load_model
from medcap_core.ui.shell import begin

reading = begin().reading
left, right = st.columns([1, 3], gap="medium")
with left:
    viewing.image(reading, "240px")
with right:
    viewing.title(reading)
    result = reading.result(load_model())
    findings.headline(result)
    findings.stop_unless_radiology(result, reading)
    reference = reference_box(reading)

captions = caption_views.labelled(result)
caption_views.side_by_side(captions)
caption_views.legend()

scores = st.container()
st.subheader("The paper's model, with and without concepts", anchor=False)
paper = paper_captions(reading)
if paper:
    caption_views.side_by_side(paper)

if reference:
    with scores:
        st.subheader("Against your reference", anchor=False)
        caption_views.against_reference({name: caption.text for name, caption in (captions | paper).items()}, reference)
