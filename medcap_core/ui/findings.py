"""A result's headline and concepts."""

from collections.abc import Iterable

import streamlit as st

from medcap_core.imaging.picture import square
from medcap_core.result import ConceptScore, Result
from medcap_core.ui.markup import Html, notice, show, table, tag, thumbnail
from medcap_core.ui.reading import Reading


def headline(result: Result) -> None:
    if result.caption:
        source = "Headline, with your corrections" if result.corrections else "Headline"
        possible = ", ".join(f"{score.name.lower()} {score.probability:.0%}" for score in result.possibilities)
        show(
            tag("div", source, style="label"),
            tag("div", result.caption, style="headline"),
            tag("div", f"Possibilities, not findings: {possible}.", style="lead") if possible else "",
            tag("div", "The model rules nothing out, and cannot tell that a study is normal.", style="quiet"),
        )
    for warning in result.warnings:
        notice(warning)


def stop_unless_radiology(result: Result, reading: Reading) -> None:
    if not (
        result.in_domain or st.toggle("Show the raw output anyway", key=f"raw{reading.key}", persist_state="session")
    ):
        st.stop()


def probability_bar(score: ConceptScore, *, ticked: bool = False) -> Html:
    tick = " \u2713" if ticked and score.present else ""
    filled = Html(f'<i style="width:{score.probability:.0%}"></i>')
    return tag(
        "span", tag("span", filled, style="bar present" if score.present else "bar"), percent(score.probability), tick
    )


def percent(probability: float) -> str:
    """A model is never certain, so only a user's own tick reads 100%."""
    return ">99%" if 0.99 < probability < 1 else "<1%" if 0 < probability < 0.01 else f"{probability:.0%}"


def leading_concepts(scores: Iterable[ConceptScore]) -> None:
    rows = (
        (
            tag("b", score.name) if score.present else tag("span", score.name, style="absent"),
            tag("span", score.group, style="absent"),
            probability_bar(score),
            "\u2713 Yes" if score.present else tag("span", "Not called", style="absent"),
        )
        for score in scores
    )
    show(table(("Concept", "Group", "Probability", "Present"), rows))


def model_input(reading: Reading, size: int) -> None:
    window = reading.picture.window
    show(
        thumbnail(square(reading.picture.image, size), size, "The model's input"),
        tag(
            "div",
            f"The whole picture on screen, stretched to {size} \u00d7 {size}. Zoom does not change it.",
            style="quiet",
        ),
        tag("div", f"Window: {window.label}" if window else "", style="quiet"),
    )
