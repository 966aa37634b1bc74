import csv
import math

import numpy as np
import pytest

from medcap_core.captioner import Captioner
from medcap_core.errors import MedCapError
from medcap_core.explain import explain
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import View, render
from medcap_core.imaging.samples import SAMPLES, read_sample
from medcap_core.text.visible import tells_the_unseen
from tests.not_radiology import counterexample

CT, MRI = "C0040405", "C0024485"


def picture(sample):
    return render(open_scan(read_sample(sample))).image


def likeliest(result, group):
    return next((score.name for score in result.concepts if score.group == group), None)


@pytest.mark.parametrize(
    ("sample", "modality"),
    list(zip(SAMPLES, ["X-ray", "CT", "MRI", "MRI", "Ultrasound", "Nuclear imaging"], strict=True)),
)
def test_the_samples_are_recognised_from_their_pixels(captioner, sample, modality):
    result = captioner.describe(captioner.look(picture(sample)))
    assert result.in_domain
    assert likeliest(result, "modality") == modality
    probabilities = [score.probability for score in result.concepts]
    assert len(probabilities) == 10
    assert probabilities == sorted(probabilities, reverse=True)
    assert list(result.captions) == ["argmax", "beam3", "beam5", "beam7"]
    for caption in result.captions.values():
        assert caption.text == " ".join(word.text for word in caption.words)
        assert caption.log_probability < sum(math.log(word.probability + 1e-4) for word in caption.words) + 0.01


def test_the_paper_models_share_a_classifier_and_differ_in_their_captions(paper):
    results = [model.caption(read_sample("Head CT")) for model in (paper, Captioner("paper-no-concepts"))]
    assert results[0].concepts == results[1].concepts
    assert results[0].captions != results[1].captions
    assert likeliest(results[0], "modality") == "CT"


def test_the_fast_path_keeps_the_exact_ones_result(captioner):
    exact = Captioner(exact=True)
    for sample in SAMPLES:
        fast, slow = (model.look(picture(sample)).probabilities for model in (captioner, exact))
        assert 0 < (fast - slow).abs().max() < 0.001


def test_the_result_follows_the_view(captioner):
    data = read_sample("Head CT")
    assert captioner.caption(data) == captioner.caption(open_scan(data)) != captioner.caption(data, View(window="bone"))


def test_the_default_model_has_no_words_for_what_one_picture_cannot_tell(captioner):
    words = captioner.model.vocabulary.words
    assert {"t1", "c5", "l4"} <= set(words)
    assert not {"cm", "mm", "arrow", "asterisk", "fig", "year", "months", "2"} & set(words)
    assert not list(filter(tells_the_unseen, words))


def test_corrections_change_the_captions(captioner):
    evidence = captioner.look(picture("Head CT"))
    corrected = captioner.describe(evidence, corrections={CT: False, MRI: True})
    assert "MRI" in corrected.caption
    assert all(CT not in captioner.model.concepts.mentions(caption.text) for caption in corrected.captions.values())
    assert "CT" in captioner.describe(evidence).caption
    with pytest.raises(MedCapError, match="C1 is not"):
        captioner.describe(evidence, corrections={"C1": True})


def test_a_caption_cannot_say_the_head_of_another_region(captioner):
    the, head = captioner.model.vocabulary.encode(["the", "head"])
    for sample, banned in (("Head CT", False), ("Shoulder MRI", True)):
        rules = captioner.model._steering.rules(captioner.look(picture(sample)).probabilities)
        assert (head in rules.banned_after[the]) == banned


def test_a_caption_says_air_only_where_free_air_is_possible(captioner):
    model, pneumothorax = captioner.model, captioner.model.concepts.position["C0032326"]
    probabilities = captioner.look(picture("Chest X-ray")).probabilities
    for chance, banned in ((0.0, True), (1.0, False)):
        probabilities[pneumothorax] = chance
        assert (model.vocabulary.number["air"] in model._steering.rules(probabilities).banned) == banned


def test_a_header_that_disagrees_is_reported_and_followed(captioner):
    evidence = captioner.look(picture("Head CT"))
    assert not captioner.describe(evidence, header_modality="CT").warnings
    result = captioner.describe(evidence, header_modality="MR")
    assert "header says MR, but the model sees CT" in result.warnings[0]
    assert "MRI" in result.caption


def test_what_is_not_radiology_gets_no_headline(captioner):
    results = [captioner.describe(captioner.look(counterexample(seed))) for seed in range(1000, 1070)]
    refused = [result for result in results if not result.in_domain]
    assert len(refused) >= 0.95 * len(results)
    assert all(result.caption is None and result.warnings and not result.possibilities for result in refused)


def test_scanner_files_from_their_pixels_alone(captioner, shared):
    with (shared / "dicom/manifest.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["modality"]]
    missed, regions = set(), []
    for row in rows:
        result = captioner.describe(captioner.look(render(open_scan(shared / "dicom/files" / row["file"])).image))
        assert result.in_domain == (row["modality"] != "not radiology"), row["file"]
        if result.in_domain and likeliest(result, "modality") != row["modality"]:
            missed.add(row["file"])
        regions += [likeliest(result, "region") == row["region"]] * bool(row["region"])
    assert not missed
    assert np.mean(regions) >= 0.85


def test_hiding_the_hot_region_costs_more_than_hiding_a_random_one(captioner):
    checks = []
    for sample in SAMPLES:
        evidence = captioner.look(picture(sample))
        for group in ("region", "anatomy"):
            cui = next(score.cui for score in captioner.scores(evidence.probabilities) if score.group == group)
            checks.append(explain(captioner, picture(sample), evidence, cui))
    assert np.mean([check.hot_hidden for check in checks]) < np.mean([check.random_hidden for check in checks])
    assert sum(check.passed for check in checks) > len(checks) / 2


def test_a_training_image_is_its_own_nearest_neighbour(captioner, corpus):
    case = corpus.split("train")[0]
    (name, similarity), _ = captioner.model.nearest(captioner.look(render(open_scan(case.image)).image).pooled, 2)
    assert name == case.id
    assert similarity > 0.9
