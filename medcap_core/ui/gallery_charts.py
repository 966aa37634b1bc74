"""Charts that belong to one gallery each."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from medcap_core.evaluation.categories import LEAST_CASES, NO_MODALITY, CaseTable
from medcap_core.evaluation.metrics import LABELS
from medcap_core.ui import charts

_WORDS_SHOWN = 10


def recall_by_frequency(cases: CaseTable, decoding: str) -> None:
    recall = cases.word_recall(decoding)
    figure = charts.bars(recall.index, recall, digits=".0%").update_yaxes(tickformat=".0%")
    charts.draw(figure, title="Reference words that the caption has", x="Times seen in training")


def commonest_words(cases: CaseTable) -> None:
    _word_counts(cases.evaluation.training.commonest_words, "Most frequent training words", "Times seen in training")


def rarest_words(cases: CaseTable) -> None:
    references = (case.reference for case in cases.evaluation.cases if case.reference)
    needed = Counter(f"{word} ({count})" for reference in references for word, count in reference.rare_words.items())
    _word_counts(dict(needed.most_common(_WORDS_SHOWN)), "Rare words (with training count)", "References that need it")


def _word_counts(counts: Mapping[str, int], title: str, unit: str) -> None:
    words = list(counts)[:_WORDS_SHOWN]
    bar = go.Bar(y=charts.texts(words), x=[counts[word] for word in words], orientation="h", marker_color=charts.BLUE)
    charts.draw(go.Figure(bar, {"yaxis": {"autorange": "reversed", "dtick": 1}}), title=title, x=unit)


def score_by_training_count(cases: CaseTable, table: pd.DataFrame, score: str) -> None:
    counts = cases.training_modalities
    names = [name for name in counts.index if (table["modality"] == name).sum() >= LEAST_CASES]
    estimates = [cases.mean(table[score][table["modality"] == name]) for name in names]
    figure = charts.estimate_bars((f"{name} ({counts[name]:,})" for name in names), estimates)
    title = f"Modalities with {LEAST_CASES} cases or more (training images)"
    charts.draw(figure, title=title, y=LABELS[score], height=340)


def confusion(table: pd.DataFrame, column: str, judge: str, order: list[str]) -> None:
    """Drawn as markers, since Streamlit reports no clicks on a heat map."""
    cells = table.groupby(["modality", column]).size().rename("count").reset_index()
    share = cells["count"] / cells.groupby("modality")["count"].transform("sum")
    marker = {
        "symbol": "square",
        "size": 28,
        "color": share,
        "cmin": 0,
        "cmax": 1,
        "colorscale": ["#26303f", "#1f78c8"],
    }
    points = go.Scatter(
        x=charts.texts(cells[column]),
        y=charts.texts(cells["modality"]),
        text=cells["count"].astype(str).tolist(),
        mode="markers+text",
        marker=marker,
        textfont_color="white",
        hoverinfo="none",
    )

    def choose() -> None:
        for point in st.session_state["confusion"].selection.points:
            st.session_state["modality"], st.session_state["said"] = cells.iloc[point["point_index"], :2]

    layout = {
        "xaxis": {"categoryarray": charts.texts([*order, NO_MODALITY]), "tickangle": 25},
        "yaxis": {"categoryarray": charts.texts(order), "autorange": "reversed"},
    }
    title = f"True modality (rows) and the {judge}'s. Click a cell"
    charts.draw(
        go.Figure(points, layout), title=title, height=340, key="confusion", on_select=choose, selection_mode="points"
    )


def differences(gaps: pd.Series, label: str) -> None:
    counts, edges = np.histogram(gaps[gaps.fillna(0) != 0], 40)
    bar = go.Bar(x=(edges[1:] + edges[:-1]) / 2, y=counts, marker_color=charts.BLUE)
    charts.draw(go.Figure(bar), title="Cases on which they differ", x=f"A minus B, {label}", y="Cases")
