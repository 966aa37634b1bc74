"""An image and its degraded copy, side by side."""

from typing import TYPE_CHECKING

import streamlit as st

from medcap_core.imaging.degrade import degrade
from medcap_core.result import Result
from medcap_core.ui import caption_views
from medcap_core.ui.components import Shown, viewer
from medcap_core.ui.findings import probability_bar
from medcap_core.ui.markup import show, table, tag
from medcap_core.ui.reading import Reading

if TYPE_CHECKING:
    from medcap_core.captioner import Captioner

_CONCEPTS_SHOWN = 5


def compare(reading: Reading, captioner: "Captioner", fault: str, strength: float) -> None:
    """From the pixels alone: a header or a correction would hide the damage."""
    spoiled = degrade(reading.picture.image, fault, strength)
    evidence = reading.evidence(captioner), captioner.look(spoiled)
    before, after = map(captioner.describe, evidence)
    sides = (("As it is", reading.shown, before), ("Degraded", Shown.of(spoiled), after))
    for column, (name, shown, result) in zip(st.columns(2, gap="medium"), sides, strict=True):
        with column:
            viewer(shown, subject=reading.key + fault, height="290px", key=name)
            _summary(name, result)
    old, new = ({score.cui: score for score in captioner.scores(seen.probabilities)} for seen in evidence)
    leading = dict.fromkeys(score.cui for result in (before, after) for score in result.concepts[:_CONCEPTS_SHOWN])
    rows = (
        (
            old[cui].name,
            *(probability_bar(side[cui], ticked=True) for side in (old, new)),
            f"{100 * (new[cui].probability - old[cui].probability):+z.0f}",
        )
        for cui in leading
    )
    show(table(("Concept", "As it is", "Degraded", "Change in points"), rows))
    caption_views.legend(compared=False)


def _summary(name: str, result: Result) -> None:
    raw = tag("div", "Beam 5: ", caption_views.with_marks(result.captions["beam5"])) if result.in_domain else ""
    show(
        tag("div", name, style="label"),
        tag("div", tag("b", result.caption or "Not taken for radiology."), style="lead"),
        raw,
    )
