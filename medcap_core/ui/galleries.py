"""Each gallery's opening: a computed sentence, charts and its own filters. It returns why each case is in it."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from medcap_core.evaluation.categories import VERDICTS, CaseTable
from medcap_core.evaluation.metrics import LABELS
from medcap_core.imaging.quality import FAULTS
from medcap_core.result import DECODING_LABELS
from medcap_core.ui import charts, gallery_charts
from medcap_core.ui.markup import show


@dataclass(frozen=True)
class Choice:
    """What the visitor is looking at."""

    cases: CaseTable
    decoding: str
    score: str
    others: dict[str, CaseTable]

    @property
    def table(self) -> pd.DataFrame:
        return self.cases.by_decoding(self.decoding)

    def effect(self, category: str) -> pd.Series:
        show(self.cases.category_effect(category, self.decoding, self.score), style="lead")
        return self.table[category]

    def chart(self, title: str, members: dict[str, pd.Series]) -> None:
        """The score of each set of cases that is not empty."""
        members = {f"{name} ({mask.sum()})": mask for name, mask in members.items() if mask.any()}
        estimates = [self.cases.mean(self.table[self.score][mask]) for mask in members.values()]
        charts.draw(charts.estimate_bars(members, estimates), title=title, y=LABELS[self.score])


def _rare_words(choice: Choice) -> pd.Series:
    reasons = choice.effect("rare")
    recall, commonest, rarest = st.columns(3)
    with recall:
        gallery_charts.recall_by_frequency(choice.cases, choice.decoding)
    with commonest:
        gallery_charts.commonest_words(choice.cases)
    with rarest:
        gallery_charts.rarest_words(choice.cases)
    return reasons


def _image_quality(choice: Choice) -> pd.Series:
    fault = st.segmented_control(
        "Fault",
        list(FAULTS),
        default="text",
        required=True,
        format_func=FAULTS.__getitem__,
        key="fault",
        bind="query-params",
    )
    reasons = choice.effect(fault)
    flagged = choice.table[list(FAULTS)] != ""
    choice.chart(
        "Score by fault, measured from the pixels",
        {"None": ~flagged.any(axis=1)} | {FAULTS[f]: flagged[f] for f in FAULTS},
    )
    return reasons


def _modality(choice: Choice) -> pd.Series:
    table, counts = choice.table.dropna(subset="modality"), choice.cases.training_modalities
    if table.empty:
        show("These results have no modality concepts.", style="lead")
        return pd.Series(dtype=str)
    show(choice.cases.modality_effect(choice.decoding, choice.score), style="lead")
    scores, matrix = st.columns(2)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = st.selectbox("Judge the", ("caption", "classifier"), key="judge", bind="query-params", width=160)
        column = "named_modality" if by == "caption" else "seen_modality"
        named = st.selectbox(
            "Where it says",
            sorted({*counts.index, *table[column]}),
            index=None,
            placeholder="A wrong modality",
            key="said",
            bind="query-params",
            width=220,
        )
    with scores:
        gallery_charts.score_by_training_count(choice.cases, table, choice.score)
    with matrix:
        gallery_charts.confusion(table, column, by, list(counts.index))
    wrong = table[column].isin(counts.index) & (table[column] != table["modality"])
    chosen = table[table[column] == named if named else wrong]
    return "The image is " + chosen["modality"] + f", and the {by} says: " + chosen[column] + "."


def _numbers(choice: Choice) -> pd.Series:
    reasons = choice.effect("marks")
    kinds = choice.table["mark_kinds"].str.get_dummies(";").astype(bool)
    choice.chart(
        "Score by what the reference holds", {"None": reasons == ""} | {k.capitalize(): kinds[k] for k in kinds if k}
    )
    return reasons


def _long(choice: Choice) -> pd.Series:
    reasons, table = choice.effect("long"), choice.table
    words = pd.cut(
        table["length"], [-1, 10, 20, 30, 50, float("inf")], labels=["To 10", "11-20", "21-30", "31-50", "Over 50"]
    )
    sentences = pd.cut(table["sentences"], [0, 1, 2, 3, float("inf")], labels=["1", "2", "3", "4 or more"])
    for column, (unit, bands) in zip(st.columns(2), {"words": words, "sentences": sentences}.items(), strict=True):
        with column:
            choice.chart(f"Score by the reference's {unit}", {band: bands == band for band in bands.cat.categories})
    return reasons


def _verdicts(choice: Choice) -> pd.Series:
    table = choice.table
    verdict = st.segmented_control(
        "Verdict", list(VERDICTS), default="Wrong", required=True, key="verdict", bind="query-params"
    )
    members = table["verdict"] == verdict
    correct, partly, _ = VERDICTS.values()
    show(
        f"{members.sum()} of {len(table)} captions are {verdict.lower()}: {choice.cases.mean(members):.0%}. "
        f"Correct means ROUGE-1 from {correct} and partly correct from {partly}, with no wrong modality. "
        "This measures shared words, not clinical truth.",
        style="lead",
    )
    counts = table["verdict"].value_counts().reindex(list(VERDICTS), fill_value=0)
    charts.draw(charts.bars(counts.index, counts), title="Captions by verdict", y="Cases")
    modality = table["wrong_modality"].map({True: ", and it names the wrong modality.", False: "."})
    return (f"{verdict}: ROUGE-1 is " + table["rouge_1"].map("{:.2f}".format) + modality)[members]


def _against(choice: Choice) -> pd.Series:
    rivals = {
        f"{name}, {label.lower()}": (cases, decoding)
        for name, cases in choice.others.items()
        for decoding, label in DECODING_LABELS.items()
        if cases.board.is_paired_with(choice.cases.board) and (cases, decoding) != (choice.cases, choice.decoding)
    }
    usual = next((i for i, (_, decoding) in enumerate(rivals.values()) if decoding == choice.decoding), 0)
    with st.container(horizontal=True):
        rival = st.selectbox(
            "B (A is chosen above)", list(rivals), index=usual, key="rival", bind="query-params", width=300
        )
        side = st.segmented_control(
            "Show", ("A wins", "A loses"), default="A wins", required=True, key="side", bind="query-params"
        )
    other = rivals[rival][0].by_decoding(rivals[rival][1])
    a, b = choice.table[choice.score], other[choice.score]
    gap = choice.cases.board.bootstrap.difference(choice.cases.statistic(a), choice.cases.statistic(b))
    verdict = (
        "Neither is clearly better" if not gap.excludes_zero else "A is better" if gap.value > 0 else "B is better"
    )
    show(
        f"A beats B on {(a > b).sum()} cases and loses on {(a < b).sum()} of {len(a)}. "
        f"{verdict}: A minus B on {LABELS[choice.score]} is {gap:+.3f}, with its 95% interval.",
        style="lead",
    )
    gallery_charts.differences(a - b, LABELS[choice.score])
    reasons = (
        "A scores " + a.map("{:.2f}".format) + " and B " + b.map("{:.2f}".format) + ". B wrote: " + other["caption"]
    )
    order = (b - a if side == "A wins" else a - b).sort_values(kind="stable")
    return reasons[order.index[order < 0]]


GALLERIES: dict[str, Callable[[Choice], pd.Series]] = {
    "Rare words": _rare_words,
    "Image quality": _image_quality,
    "Modality": _modality,
    "Numbers and punctuation": _numbers,
    "Long captions": _long,
    "Correct or wrong": _verdicts,
    "A against B": _against,
}
