"""The Results page's tables."""

import math

import streamlit as st

from medcap_core.evaluation.bootstrap import RESAMPLES, Estimate
from medcap_core.evaluation.metrics import LABELS, baseline_concept_f1, distinct_share
from medcap_core.evaluation.results import BASELINES
from medcap_core.evaluation.tables import Scoreboard
from medcap_core.result import DECODING_LABELS
from medcap_core.ui.markup import Html, join, show, table, tag

Boards = dict[str, Scoreboard]
_COMPARED = ("cider_d", "rouge_1", "bleu_4", "imageclef_bleu")
_PUBLISHED_BLEU = {
    "MLC and LSTM (Table 3)": (0.4109, 0.4215, 0.4228, 0.4116),
    "LSTM without concepts (Table 5)": (0.3369, 0.3628, 0.3623, 0.3363),
}
_PUBLISHED_F1 = 0.418


def introduction(boards: Boards) -> None:
    evaluation = boards["default"].evaluation
    captioned = sum(case.reference is not None for case in evaluation.cases)
    show(
        f"The shipped models on {len(evaluation.cases)} test images, {captioned} of them with a caption. "
        f"Under each score is its 95% interval, from {RESAMPLES:,} resamples of whole articles or patients.",
        style="quiet",
    )


def concept_scores(boards: Boards) -> None:
    baselines = boards["default"].baseline_concept_f1
    rows = (
        [
            LABELS[metric],
            *(_cell(board.model_scores[metric]) for board in boards.values()),
            *(_cell(estimate) if metric == "concept_f1" else "" for estimate in baselines.values()),
        ]
        for metric in boards["default"].model_scores
    )
    show(table(("", *boards, "No image", "Nearest training image"), rows))
    show(
        "The two paper models share one classifier. The nearest image is found with the default model's encoder.",
        style="quiet",
    )


def caption_scores(boards: Boards) -> None:
    metrics = list(boards["default"].caption_scores["beam5"])
    rows = [
        [
            tag("b", name) if system == "argmax" else "",
            (DECODING_LABELS | BASELINES)[system],
            *(_cell(estimates[metric]) for metric in metrics),
            f"{distinct_share(board.evaluation, system):.2f}",
        ]
        for name, board in boards.items()
        for system, estimates in board.caption_scores.items()
        if system in DECODING_LABELS or not name.startswith("paper")
    ]
    show(
        "ImageCLEF 2021 BLEU is the paper's metric. It skips word sequences that have no match, so compare it with the "
        "rows that see no image before reading anything into it.",
        style="quiet",
    )
    show(table(("Model", "Decoder or baseline", *(LABELS[metric] for metric in metrics), "Distinct captions"), rows))


def paired_tests(boards: Boards, first: Scoreboard) -> None:
    if "beam5" not in first.caption_statistics:
        show("These results hold no captions to compare.", style="lead")
        return
    own = first.caption_statistics["beam5"] | first.model_statistics
    baselines = baseline_concept_f1(first.evaluation)
    rivals = {
        f"{name}, beam 5": board.caption_statistics["beam5"] | board.model_statistics
        for name, board in boards.items()
        if board is not first and board.is_paired_with(first)
    } | {
        (DECODING_LABELS | BASELINES)[system]: statistics
        | ({"concept_f1": baselines[system]} if system in baselines else {})
        for system, statistics in first.caption_statistics.items()
        if system != "beam5"
    }
    metrics = (*_COMPARED, "concept_f1")
    rows = (
        [name, *(_difference(first.bootstrap.difference(own[m], rival[m])) if m in rival else "" for m in metrics)]
        for name, rival in rivals.items()
    )
    show(
        f"{first.evaluation.model} at beam 5, minus each of these on the same cases. Choose the model in the sidebar.",
        style="lead",
    )
    show(table(("Against", *(LABELS[metric] for metric in metrics)), rows))
    show(
        "Bold differences have an interval that excludes zero. The p-values are not corrected for their number.",
        style="quiet",
    )


def published() -> None:
    show(
        "These were published for other data, ImageCLEFmed 2021, and cannot be compared with this corpus's.",
        style="lead",
    )
    rows = ([name, *(f"{value:.3f}" for value in values)] for name, values in _PUBLISHED_BLEU.items())
    show(table(("BLEU", *DECODING_LABELS.values()), rows))
    show(f"Concept F1 of the top ten (Table 4): {_PUBLISHED_F1}.")
    st.caption("Source: Applied Sciences 2022, 12, 11092.")


def _cell(estimate: Estimate) -> Html:
    if math.isnan(estimate.value):
        return Html("-")
    return join([f"{estimate.value:.3f}", tag("small", f"{estimate.low:.3f}\u2013{estimate.high:.3f}")])


def _difference(gap: Estimate) -> Html:
    if gap.p_value is None:
        return Html("-")
    interval = tag("small", f"{gap.low:+.3f} to {gap.high:+.3f}, p = {gap.p_value:.3f}")
    return join([tag("b" if gap.excludes_zero else "span", f"{gap.value:+.3f}"), interval])
