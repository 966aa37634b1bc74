"""The top ten concepts: see them, correct them, and ask why."""

import streamlit as st

from medcap_core.ui import caption_views, concept_views, findings, viewing, why
from medcap_core.ui.models import load_model
from medcap_core.ui.shell import begin

HEIGHT = "max(320px, min(100vh - 290px, 520px))"

reading = begin().reading
left, right = st.columns([9, 11], gap="medium")
with left:
    viewing.title(reading)
with right:
    captioner = load_model()
    result = reading.result(captioner)
    top = reading.own_concepts(captioner)[:10]

with left:
    stage = st.container()
    names = {score.cui: score.name for score in (*top, *result.concepts)}
    explained = st.selectbox(
        "Heat map",
        list(names),
        index=None,
        format_func=names.__getitem__,
        placeholder="Show a heat map for a concept",
        label_visibility="collapsed",
        key=f"heat{reading.key}",
    )
    with stage:
        if explained:
            why.heat(reading, captioner, explained, HEIGHT)
        else:
            viewing.image(reading, HEIGHT)

with right:
    findings.headline(result)
    findings.stop_unless_radiology(result, reading)
    concept_views.chart(top)
    concept_views.correct(reading, captioner, top)
    caption_views.as_lines(result)
    caption_views.legend(compared=False)

st.subheader("The top ten in detail", anchor=False)
concept_views.facts(top, captioner.name)
st.subheader("Most similar training cases", anchor=False)
why.similar_cases(reading, captioner)
