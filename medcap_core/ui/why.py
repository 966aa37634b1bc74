"""Why the model said what it said: a heat map, and the training cases that look alike."""

from typing import TYPE_CHECKING

from medcap_core.ui.components import Shown, viewer
from medcap_core.ui.evaluations import case_image, corpus_with, source_line
from medcap_core.ui.findings import percent
from medcap_core.ui.markup import show, tag, thumbnail
from medcap_core.ui.reading import Reading

if TYPE_CHECKING:
    from medcap_core.captioner import Captioner

_SIMILAR = 4


def heat(reading: Reading, captioner: "Captioner", cui: str, height: str) -> None:
    found = reading.explanation(captioner, cui)
    small = reading.shown.image.copy()
    small.thumbnail((800, 800))
    viewer(Shown.of(found.overlay(small)), subject=f"{reading.key}{reading.view.crop}", height=height)
    show(
        f"Hiding the hottest {found.HIDDEN_SHARE:.0%} takes the probability from {percent(found.whole)} to "
        f"{percent(found.hot_hidden)}, and hiding as much elsewhere to {percent(found.random_hidden)}. ",
        "It shows what the model used, not where disease is."
        if found.passed
        else tag("b", "This map fails that check."),
        style="quiet",
    )


def similar_cases(reading: Reading, captioner: "Captioner") -> None:
    corpus = corpus_with(captioner.model.record.corpus_digest)
    cards = []
    for name, similarity in captioner.model.nearest(reading.evidence(captioner).pooled, _SIMILAR) if corpus else ():
        if corpus and (picture := case_image(corpus[name])):
            about = tag("div", f"Similarity {similarity:.2f}. ", source_line(name), style="quiet")
            cards.append(
                tag("div", thumbnail(picture, 220, name), tag("div", corpus[name].caption), about, style="card")
            )
    if cards:
        show("These are other patients, with their authors' captions.", style="quiet")
        show(*cards, style="cards")
    else:
        show(
            "These need the training images: run `medcap corpus download DIR`, and set MEDCAP_CORPUS to DIR.",
            style="quiet",
        )
