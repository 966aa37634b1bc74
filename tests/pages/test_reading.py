import gc
import re
import weakref
from unittest.mock import Mock

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from medcap_core.captioner import Captioner
from medcap_core.errors import ModelError
from medcap_core.imaging.picture import View
from medcap_core.imaging.samples import read_sample
from medcap_core.ui import models
from medcap_core.ui.shell import PAGES
from tests.making import RAMP, ROOT, dicom, encoded, shape, zipped
from tests.not_radiology import counterexample
from tests.pages.driving import checked, go, markup, start, text, upload, widget

HEAD = read_sample("Head CT")


def reading(app):
    return app.session_state["visit"].reading


@pytest.mark.parametrize("page", PAGES)
def test_every_page_has_something_to_show_even_when_run_directly(page):
    app = checked(AppTest.from_file(ROOT / f"pages/{page}.py", default_timeout=300))
    assert re.search(r"Sample|the samples|cases|test images", text(app))
    assert "not for diagnosis" in app.sidebar.get("html")[-1].proto.body


def test_the_app_and_the_library_agree_and_the_image_follows_the_user(captioner, monkeypatch):
    expected = captioner.caption(HEAD)
    app = upload(start(), IM000001=HEAD)
    assert reading(app).result(captioner) == expected
    assert expected.caption in text(app)
    assert "Sample" not in text(app)
    monkeypatch.setattr("medcap_core.ui.comparison.local_weights", lambda config: None)
    monkeypatch.setattr(Captioner, "look", lambda *_: pytest.fail("the encoder ran again"))
    assert all(score.cui in text(go(app, "concepts")) for score in expected.concepts)
    assert all(caption.text in text(app) for caption in expected.captions.values())
    assert text(go(app, "captions")).count("log-probability") == 4
    assert "Download VGG-16" in app.main.button[0].label


def test_the_papers_model_can_be_chosen_and_compared(paper):
    app = start("concepts")
    checked(app.sidebar.selectbox[0].select("paper"))
    assert paper.caption(read_sample("Chest X-ray")).captions["beam7"].text in text(app)
    assert "Paper without concepts" in text(go(app, "captions"))


def test_a_bad_file_gets_one_sentence_and_nothing_is_lost():
    app = upload(upload(start(), head=HEAD), **{"<b>notes</b>": b"notes"})
    assert "<b>notes</b>: This is not a DICOM, PNG, JPEG or TIFF image." in text(app)
    assert "<b>notes" not in markup(app)
    assert reading(app).source.name == "head"


def test_results_follow_the_controls(captioner):
    app = upload(start(), head=HEAD)
    checked(widget(app.selectbox, "Window").select("Bone"))
    checked(widget(app.toggle, "Invert").set_value(True))
    expected = captioner.caption(HEAD, View(window="bone", invert=True))
    assert reading(go(go(app, "concepts"), "upload")).result(captioner) == expected
    checked(widget(app.selectbox, "Window").select("Manual"))
    checked(widget(app.number_input, "Centre").set_value(50))
    assert reading(app).picture.window.bounds == (-850, 950)


def test_the_frame_slider():
    app = upload(start(), cine=dicom(np.stack([RAMP, 255 - RAMP])))
    checked(app.slider[0].set_value(2))
    assert (np.asarray(reading(app).picture.image) == 255 - RAMP).all()


def test_ticking_a_concept_rewrites_the_captions_without_the_encoder(captioner, monkeypatch):
    app = go(upload(start(), head=HEAD), "concepts")
    monkeypatch.setattr(Captioner, "look", lambda *_: pytest.fail("the encoder ran again"))
    before = text(app)
    checked(widget(app.selectbox, "Tick another concept").select(captioner.model.concepts["C0016658"]))
    assert "with fracture." in text(app)
    checked(widget(app.checkbox, "Fracture").uncheck())
    assert text(app) == before


def test_a_heat_map_comes_with_its_check_and_is_made_once(monkeypatch):
    app = start("concepts")
    checked(widget(app.selectbox, "Heat map").select_index(0))
    monkeypatch.setattr(Captioner, "look", lambda *_: pytest.fail("the encoder ran again"))
    assert "Hiding the hottest 20%" in text(checked(app.checkbox[0].uncheck()))


def test_a_reference_is_scored_and_marked(captioner):
    app = start("captions")
    said = reading(app).result(captioner).captions["argmax"].text.split()
    checked(app.text_input[0].set_value(" ".join([*said[:-1], "zebra"])))
    assert f'<span class="mc-wrong">{said[-1]}</span>' in markup(app)
    assert '<span class="mc-missed">zebra</span>' in markup(app)
    assert "ROUGE-1" in text(app)


def test_what_is_not_radiology_shows_raw_output_only_on_request():
    app = upload(start(), chart=encoded(counterexample(5)))
    assert "does not look like" in text(app)
    assert "Probability" not in text(app)
    checked(widget(app.toggle, "Show the raw output anyway").set_value(True))
    assert "Probability" in text(app)
    assert "Headline" not in text(app)


def test_a_study_gets_a_row_for_each_file(captioner):
    app = upload(start(), **{"s.zip": zipped({"head": HEAD, "cut": HEAD[:-999], "notes": b"x", "DICOMDIR": b"x"})})
    results = dict(go(app, "worklist").dataframe[0].value[["File", "Result"]].values)
    assert results.pop("s.zip/head") == captioner.caption(HEAD).caption
    assert ("cut short" in results["s.zip/cut"], "not a DICOM" in results["s.zip/notes"], len(results)) == (
        True,
        True,
        2,
    )


def test_degrading_the_image_changes_the_result():
    app = start("quality")
    mild = text(checked(app.slider[0].set_value(0)))
    assert set(re.findall(r"[+-]\d+", mild)) == {"+0"}
    assert text(checked(app.slider[0].set_value(100))) != mild


def test_two_visitors_keep_their_own_nearly_equal_images():
    first = np.tile(RAMP, (125, 125))
    second = first.copy()
    second[1000:1003, 1000:1003] = 7
    apps = [upload(start(), same=encoded(pixels)) for pixels in (first, second)]
    for app, pixels in zip(apps, (first, second), strict=True):
        assert (np.asarray(reading(checked(app)).picture.image) == pixels).all()


def test_clear_frees_the_upload():
    app = upload(start(), head=HEAD)
    held = [weakref.ref(part) for part in (reading(app), reading(app).scan, reading(app).picture.image)]
    checked(widget(app.sidebar.button, "Clear").click())
    gc.collect()
    assert [reference() for reference in held] == [None] * 3
    assert "Sample" in text(app)


def test_a_model_that_cannot_load_says_why_and_can_be_retried(monkeypatch):
    models._loading.clear()
    with monkeypatch.context() as patch:
        patch.setattr("medcap_core.captioner.load_checkpoint", Mock(side_effect=ModelError("Check the connection.")))
        app = start()
    assert "Check the connection." in text(app)
    assert "Headline" in text(checked(widget(app.button, "Try again").click()))


def test_a_model_with_other_concepts_works_on_every_page(tiny_model, monkeypatch):
    monkeypatch.setenv("MEDCAP_MODELS", str(tiny_model))
    app = upload(start(), disc=encoded(shape("disc", 1)))
    for toggle in (toggle for toggle in app.toggle if "raw" in toggle.label):
        checked(toggle.set_value(True))
    for page in PAGES:
        assert ("**disc** <b>" in text(go(app, page))) == (page in ("upload", "concepts", "quality"))
