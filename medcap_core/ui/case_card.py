"""One evaluated case."""

from collections.abc import Collection

import streamlit as st

from medcap_core.corpus.cases import Case
from medcap_core.evaluation.metrics import case_f1, judged
from medcap_core.evaluation.results import CaseResult, Evaluation
from medcap_core.imaging.sources import Source, file_source
from medcap_core.result import DECODING_LABELS
from medcap_core.ui.caption_views import missed_words
from medcap_core.ui.evaluations import case_image, source_line
from medcap_core.ui.markup import Html, join, marked, show, table, tag, thumbnail
from medcap_core.ui.reading import Reading
from medcap_core.ui.shell import go_to
from medcap_core.ui.visit import current_visit


def case_card(case: CaseResult, evaluation: Evaluation, decoding: str, why: str, on_disk: Case | None) -> None:
    picture = case_image(on_disk) if on_disk else None
    rows: list[tuple[object, object]] = []
    if on_disk:
        rows.append(("Reference", missed_words(on_disk.caption, case.decodings[decoding].text)))
    elif case.reference:
        rare = ", ".join(case.reference.rare_words) or "none"
        rows.append(
            (
                "Reference",
                tag("span", f"Not on disk. {case.reference.length} words; rare ones: {rare}.", style="absent"),
            )
        )
    for name, label in DECODING_LABELS.items():
        said = case.decodings[name]
        score = tag("span", f" \u2002{case.scores[name].rouge_1:.2f}", style="quiet", title="ROUGE-1")
        rows.append(
            (
                tag("b", f"\u25b8 {label}") if name == decoding else label,
                join([marked(said.text.split(), said.wrong, "wrong"), score]),
            )
        )
    scores = case.scores[decoding]
    rows += [
        ("Headline", case.headline or "None: not taken for radiology."),
        ("True", _concepts(case.cuis, set(case.cuis) - set(case.present), "missed", evaluation)),
        (
            "Predicted",
            _concepts(case.present, judged(case.present, case, evaluation) - set(case.cuis), "wrong", evaluation),
        ),
        (
            "Scores",
            f"ROUGE-1 {scores.rouge_1:.2f} \u00b7 CIDEr-D {scores.cider_d:.2f} \u00b7 "
            f"concept F1 {case_f1(case.present, case, evaluation):.2f}",
        ),
    ]
    with st.container(border=True):
        text = tag("div", tag("b", why), table((), rows))
        show(thumbnail(picture, 300, case.id) if picture else "", text, style="case")
        with st.container(horizontal=True, vertical_alignment="center"):
            show(source_line(case.id), style="quiet")
            for page in ("concepts", "captions") if picture and on_disk else ():
                st.button(f"Open in {page.capitalize()}", key=f"{page} {case.id}", on_click=_open, args=(on_disk, page))


def _concepts(cuis: list[str], faulty: Collection[str], style: str, evaluation: Evaluation) -> Html:
    return join(
        (tag("span", evaluation.names[cui], style=style if cui in faulty else "") for cui in cuis), ", "
    ) or Html("None")


def _open(case: Case, page: str) -> None:
    if case.image:
        reading = Reading(Source(case.id, file_source(case.image).read), "Corpus case")
        reading.notes.reference = case.caption
        if current_visit().open(reading):
            go_to(page)
