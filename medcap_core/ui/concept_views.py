"""The Concepts page's chart, table and tick boxes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import plotly.graph_objects as go
import streamlit as st

from medcap_core.result import ConceptScore
from medcap_core.text.concepts import Concept
from medcap_core.ui import charts
from medcap_core.ui.evaluations import shipped_results
from medcap_core.ui.findings import percent
from medcap_core.ui.markup import label, show, table, tag
from medcap_core.ui.reading import Reading

if TYPE_CHECKING:
    from medcap_core.captioner import Captioner


def chart(scores: Sequence[ConceptScore]) -> None:
    bar = go.Bar(
        x=[score.probability for score in scores],
        y=list(range(len(scores))),
        text=charts.texts(percent(score.probability) + "  \u2713 present" * score.present for score in scores),
        marker_color=[charts.BLUE if score.present else charts.GREY for score in scores],
        orientation="h",
        textposition="outside",
        textfont_size=14,
        constraintext="none",
        hoverinfo="skip",
    )
    names = {"tickvals": list(range(len(scores))), "ticktext": charts.texts(score.name for score in scores)}
    layout = {
        "xaxis": {"range": [0, 1.45], "tickformat": ".0%", "tickvals": [0, 0.5, 1]},
        "yaxis": {"autorange": "reversed", **names},
    }
    charts.draw(go.Figure(bar, layout), height=260, alt="The top ten concepts, by probability")


def facts(scores: Sequence[ConceptScore], model: str) -> None:
    results = shipped_results(model)

    def measured(cui: str) -> list[object]:
        if results is None:
            return []
        row = results.board.per_concept.loc[cui]
        shares = ((row["precision"], row["called"], "never called"), (row["recall"], row["true"], "no cases"))
        return [
            f"{share:.0%} of {count}" if count else tag("span", none, style="absent") for share, count, none in shares
        ]

    header = [
        "Concept",
        "CUI",
        "Group",
        "Probability",
        "Present",
        *(["Test precision", "Test recall"] if results else []),
    ]
    rows = (
        [s.name, s.cui, s.group, percent(s.probability), "\u2713 Yes" if s.present else "Not called", *measured(s.cui)]
        for s in scores
    )
    show(table(header, rows))
    show(
        "Beyond modality, plane and region, a probability is of the concept being mentioned in a caption.",
        style="quiet",
    )


def correct(reading: Reading, captioner: "Captioner", top: Sequence[ConceptScore]) -> None:
    """Tick boxes for the top ten and for any concept added. Only departures from the model are kept."""
    corrections, concepts = reading.notes.corrections, captioner.model.concepts
    own = {score.cui: score.present for score in reading.own_concepts(captioner)}

    def tick(cui: str, ticked: bool) -> None:
        corrections.pop(cui, None)
        if ticked != own[cui]:
            corrections[cui] = ticked

    def add() -> None:
        concept: Concept | None = st.session_state["added"]
        if concept:
            corrections[concept.cui] = True
        st.session_state["added"] = None

    listed = [*(score.cui for score in top), *(cui for cui in own if own[cui] or cui in corrections)]
    with st.container(horizontal=True, gap="xsmall"):
        for cui in dict.fromkeys(listed):
            st.session_state[f"tick{cui}"] = ticked = corrections.get(cui, own[cui])
            st.checkbox(label(concepts[cui].name), key=f"tick{cui}", on_change=tick, args=(cui, not ticked))
    with st.container(horizontal=True):
        st.selectbox(
            "Tick another concept",
            sorted(concepts, key=lambda concept: concept.name),
            index=None,
            format_func=lambda concept: f"{concept.name} ({concept.cui})",
            placeholder="Tick another concept",
            key="added",
            on_change=add,
            label_visibility="collapsed",
        )
        st.button("Undo corrections", on_click=corrections.clear, disabled=not corrections)
