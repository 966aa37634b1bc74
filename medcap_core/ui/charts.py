"""The house style of charts. Labels pass through `escape`, since Plotly reads some HTML in them."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from medcap_core.evaluation.bootstrap import Estimate

BLUE, AMBER, GREY = "#5ab4f5", "#f5b04d", "#66748a"


def texts(labels: Iterable[object]) -> list[str]:
    return [escape(str(label), quote=False) for label in labels]


def draw(figure: go.Figure, *, title: str = "", x: str = "", y: str = "", height: int = 270, **options: Any) -> None:
    axis = {"tickfont": {"size": 14, "color": "#d5dce6"}, "fixedrange": True, "automargin": True}
    figure.update_layout(
        title={"text": escape(title, quote=False), "font": {"size": 15}},
        xaxis={"title": x, **axis},
        yaxis={"title": y, **axis},
        font={"size": 14},
        margin={"l": 0, "r": 10, "t": 36 if title else 4, "b": 0},
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        height=height,
    )
    options.setdefault("alt", title)
    st.plotly_chart(figure, config={"displayModeBar": False}, **options)


def bars(labels: Iterable[object], values: Iterable[float], *, digits: str = ",.0f", **options: Any) -> go.Figure:
    values = list(values)
    text = [format(value, digits) for value in values]
    bar = go.Bar(
        x=texts(labels), y=values, text=text, textposition="outside", cliponaxis=False, marker_color=BLUE, **options
    )
    return go.Figure(bar, {"xaxis": {"type": "category"}})


def estimate_bars(labels: Iterable[object], estimates: Sequence[Estimate]) -> go.Figure:
    """With their 95% intervals."""
    whiskers = {
        "array": [e.high - e.value for e in estimates],
        "arrayminus": [e.value - e.low for e in estimates],
        "color": "#e8edf4",
    }
    bar = go.Bar(
        x=texts(labels), y=[e.value for e in estimates], error_y=whiskers, marker_color=BLUE, yhoverformat=".3f"
    )
    return go.Figure(bar, {"xaxis": {"type": "category"}})
