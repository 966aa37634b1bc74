import re

import pytest

from medcap_core.cli import main
from medcap_core.ui.evaluations import shipped_results
from medcap_core.ui.galleries import GALLERIES
from tests.pages.driving import checked, go, markup, start, text, widget

SECTIONS = {
    "Concepts and headline": "Calibration error",
    "Captions": "the 50 commonest words",
    "Paired tests": "p = ",
    "Training": "was trained",
    "By concept": "The classifier of",
    "The paper's figures": "other data",
}


def count(app):
    return int(app.subheader[0].value.split()[0])


@pytest.mark.parametrize("gallery", GALLERIES)
def test_each_gallery_is_worth_opening_with_no_corpus(gallery):
    app = start("galleries", gallery=gallery)
    assert app.get("plotly_chart")
    assert re.search(r"\d%? to [+-]?\d", text(app))
    assert text(app).count("Not on disk") == min(5, count(app)) > 0
    assert "<img" not in markup(app)
    assert 'href="https://' in markup(app)


def test_filters_come_from_the_url():
    table = shipped_results("paper").by_decoding("argmax")
    expected = table[(table["length"] > 30) & (table["modality"] == "CT") & table["caption"].str.contains("axial")]
    query = {"gallery": "Long captions", "model": "paper", "decoder": "Argmax", "modality": "CT", "word": "Axial"}
    app = start("galleries", sort="Highest score", **query)
    assert count(app) == len(expected) > 0
    assert re.search(r"<a [^>]*>(\w+)", markup(app))[1] == expected["id"][expected["rouge_1"].idxmax()]
    checked(app.text_input[0].set_value("(["))
    assert "No case matches" in text(app)


def test_a_case_shows_its_picture_and_opens(corpus, monkeypatch):
    monkeypatch.setenv("MEDCAP_CORPUS", str(corpus.folder))
    app = start("galleries")
    assert markup(app).count("<img") == 5
    checked(widget(app.button, "Open in Captions").click())
    reading = app.session_state["visit"].reading
    assert reading.notes.reference == next(case.caption for case in corpus.cases if case.id == reading.source.name)
    assert "Similarity" in text(go(app, "concepts"))


@pytest.mark.parametrize(("section", "words"), SECTIONS.items())
def test_each_section_of_the_results(section, words):
    assert words in text(start("results", section=section))


def test_a_researchers_own_results_open_everywhere(tiny_corpus, tiny_model, tmp_path, monkeypatch):
    assert (
        main(["evaluate", str(tiny_corpus), "--model", str(tiny_model), "--exact", "--out", str(tmp_path / "r.json")])
        == 0
    )
    monkeypatch.setenv("MEDCAP_CORPUS", str(tiny_corpus))
    app = start("galleries")
    assert "<img" not in markup(app)
    checked(app.main.file_uploader[0].set_value([("r.json", (tmp_path / "r.json").read_bytes(), "application/json")]))
    for gallery in GALLERIES:
        app.session_state["gallery"] = gallery
        assert "(your file)" in text(checked(app))
    app.session_state["gallery"], app.session_state["verdict"] = "Correct or wrong", "Correct"
    assert markup(checked(app)).count("<img") == 5
    for section, words in SECTIONS.items():
        app.session_state["section"] = section
        assert words in text(go(app, "results"))
