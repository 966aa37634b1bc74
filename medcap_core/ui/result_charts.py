"""The Results page's charts."""

import plotly.graph_objects as go
import streamlit as st

from medcap_core.evaluation.tables import Scoreboard
from medcap_core.ui import charts
from medcap_core.ui.markup import show

_LEAST_CASES = 5


def training(board: Scoreboard) -> None:
    """The paper's Figures 6, 10 and 11."""
    facts = board.evaluation.training
    show(f"How {board.evaluation.model} was trained. Choose the model in the sidebar.", style="lead")
    for stage, epochs in facts.history.items():
        accuracy = "concept F1 at 0.5" if stage.startswith("classifier") else "next-word accuracy"
        for column, (measure, name) in zip(st.columns(2), {"loss": "loss", "accuracy": accuracy}.items(), strict=True):
            lines = [
                go.Scatter(
                    x0=1,
                    y=[getattr(e, prefix + measure) for e in epochs],
                    name=split,
                    line_dash=dash,
                    mode="lines+markers",
                )
                for prefix, split, dash in (("", "train", "solid"), ("valid_", "valid (dotted)", "dot"))
            ]
            with column:
                figure = go.Figure(lines, {"xaxis": {"dtick": max(1, len(epochs) // 8)}})
                charts.draw(figure, title=f"{stage.capitalize()}: {name}", x="Epoch")
    figure = charts.bars(facts.concepts_per_image, facts.concepts_per_image.values())
    charts.draw(figure, title="Concepts per captioned training image", x="Concepts", y="Images")


def by_concept(board: Scoreboard) -> None:
    show(f"The classifier of {board.evaluation.model}. Choose the model in the sidebar.", style="lead")
    concepts, calibration = board.per_concept, board.calibration
    drawn = concepts[concepts["true"] >= _LEAST_CASES].dropna()
    unit = {"range": [-0.04, 1.04], "tickformat": ".0%"}
    left, right = st.columns(2)
    with left:
        points = [
            go.Scatter(
                x=rows["recall"],
                y=rows["precision"],
                text=charts.texts(rows["name"]),
                name=charts.texts([group])[0],
                mode="markers",
                marker={"symbol": number, "size": 10},
            )
            for number, (group, rows) in enumerate(drawn.groupby("group"))
        ]
        title = f"Concepts with {_LEAST_CASES} cases or more, if ever called"
        charts.draw(
            go.Figure(points, {"xaxis": unit, "yaxis": unit}), title=title, x="Recall", y="Precision", height=400
        )
    with right:
        lines = [
            go.Scatter(x=[0, 1], y=[0, 1], mode="lines", name="Perfect", line={"dash": "dot", "color": charts.GREY}),
            go.Scatter(
                x=calibration["claimed"],
                y=calibration["observed"],
                text=calibration["count"],
                name="Model",
                line_color=charts.BLUE,
            ),
        ]
        figure = go.Figure(lines, {"xaxis": unit, "yaxis": unit})
        charts.draw(
            figure, title="Calibration of the top ten", x="Probability given", y="Share that were true", height=400
        )
    columns = {"name": "Concept", "group": "Group", "training": "In training", "true": "True", "called": "Called"}
    shares = {name: st.column_config.NumberColumn(name.capitalize(), format="%.2f") for name in ("precision", "recall")}
    listed = concepts[[*columns, *shares]].sort_values("true", ascending=False).rename_axis("CUI")
    st.dataframe(listed, column_config=columns | shares, placeholder="-")
