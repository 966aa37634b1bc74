"""Filtering, sorting, paging and exporting a gallery's cases. The filters live in the URL."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from medcap_core.corpus.cases import Case
from medcap_core.evaluation.categories import SCORES, CaseTable
from medcap_core.evaluation.metrics import LABELS
from medcap_core.export.records import to_csv
from medcap_core.result import DECODING_LABELS
from medcap_core.ui.caption_views import marking_legend
from medcap_core.ui.case_card import case_card
from medcap_core.ui.components import downloads
from medcap_core.ui.evaluations import OWN, corpus_with, own_results_uploader
from medcap_core.ui.fetching import offer_download
from medcap_core.ui.galleries import Choice
from medcap_core.ui.markup import show
from medcap_core.ui.models import chosen_name
from medcap_core.ui.visit import Visit

_PAGE_SIZE = 5
_ORDERS = {"Gallery order": None, "Lowest score": True, "Highest score": False}
_EXPORTED = ["id", "modality", "caption", "rouge_1", "cider_d", "concept_f1", "verdict"]


def choose(visit: Visit, results: dict[str, CaseTable]) -> Choice:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        decoding = st.segmented_control(
            "Decoder",
            list(DECODING_LABELS),
            default="beam5",
            required=True,
            format_func=DECODING_LABELS.__getitem__,
            key="decoder",
            bind="query-params",
        )
        score = st.segmented_control(
            "Score",
            SCORES,
            default=SCORES[0],
            required=True,
            format_func=LABELS.__getitem__,
            key="score",
            bind="query-params",
        )
        own_results_uploader(visit)
    name = OWN if OWN in results else chosen_name() if chosen_name() in results else next(iter(results))
    evaluation = results[name].evaluation
    show(
        f"Results of {evaluation.model} on the {evaluation.split} split{' (your file)' * (name == OWN)}.", style="quiet"
    )
    return Choice(results[name], decoding, score, results)


def browse(choice: Choice, reasons: pd.Series) -> None:
    evaluation = choice.cases.evaluation
    corpus = corpus_with(evaluation.corpus_digest)
    chosen = _filtered(choice, choice.table.loc[reasons.index[reasons != ""]].assign(why=reasons), corpus or {})
    offer_download(evaluation, corpus)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.subheader(f"{len(chosen):,} case{'s' * (len(chosen) != 1)}", anchor=False, width="content")
        page = st.pagination(max(1, -(-len(chosen) // _PAGE_SIZE)), key="page", bind="query-params")
        export = st.popover("Export", key="exporting", on_change="rerun", disabled=chosen.empty)
    if export.open:
        with export:
            rows = chosen[[*_EXPORTED, "why"]].fillna("").to_dict("records")
            downloads({f"CSV of {len(chosen):,} cases": ("cases.medcap.csv", to_csv(rows))}, key="gallery export")
    show(marking_legend() if len(chosen) else "No case matches. Loosen a filter.", style="quiet")
    for row, why in chosen["why"].iloc[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE].items():
        case = evaluation.cases[row]
        case_card(case, evaluation, choice.decoding, why, corpus[case.id] if corpus else None)


def _filtered(choice: Choice, table: pd.DataFrame, corpus: Mapping[str, Case]) -> pd.DataFrame:
    names = choice.cases.evaluation.names
    with st.container(horizontal=True):
        modalities = list(choice.cases.training_modalities.index)
        modality = st.selectbox("Modality", modalities, None, placeholder="Any", key="modality", bind="query-params")
        concept = st.selectbox(
            "Concept, true or predicted",
            sorted(names, key=names.__getitem__),
            None,
            names.__getitem__,
            placeholder="Any",
            key="concept",
            bind="query-params",
        )
        word = st.text_input(
            "Word, in the caption or the reference", placeholder="Any", key="word", bind="query-params"
        )
        ascending = _ORDERS[st.selectbox("Sort", list(_ORDERS), key="sort", bind="query-params")]
    if modality:
        table = table[table["modality"] == modality]
    if concept:
        table = table[table["cuis"].str.contains(f";{concept};", regex=False)]
    if word.strip() and len(table):
        references = table["id"].map(lambda name: corpus[name].caption) if corpus else table["rare_words"]
        table = table[(table["caption"] + " " + references).str.lower().str.contains(word.strip().lower(), regex=False)]
    _restart_paging(table.index)
    return table if ascending is None else table.sort_values(choice.score, ascending=ascending, kind="stable")


def _restart_paging(selection: pd.Index) -> None:
    """Another selection starts on its first page, but a shared link opens on the page that it names."""
    identity = hash(tuple(selection))
    if st.session_state.setdefault("selection", identity) != identity:
        st.session_state["selection"], st.session_state["page"] = identity, 1
