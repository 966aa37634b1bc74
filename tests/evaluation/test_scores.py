import math

import numpy as np
import pytest

from medcap_core.evaluation.bootstrap import Bootstrap, Statistic
from medcap_core.evaluation.caption_scores import by_band, imageclef_bleu, overlap_scores
from medcap_core.evaluation.cider import Cider
from medcap_core.evaluation.references import describe_reference


def test_imageclef_bleu_skips_orders_with_no_match():
    nine = "b1 b2 b3 b4 b5 b6 b7 b8 b9"
    assert imageclef_bleu(f"The cysts, {nine}", f"a cyst {nine.replace('b', 'c')}") == pytest.approx(0.1**0.25)
    assert imageclef_bleu("liver", "large liver") == pytest.approx(math.exp(-1))
    assert imageclef_bleu("", "liver") == imageclef_bleu("liver", "") == 0


def test_rouge():
    scores = overlap_scores("left lung mass", "Mass of the lung.")
    assert (scores["rouge_1"], scores["rouge_l"]) == pytest.approx((4 / 7, 2 / 7))


def test_cider():
    references = [["a", "b", "c", "d"], ["e", "f"]]
    assert Cider(references).scores([references[0], references[1], []], references[0]) == pytest.approx([10, 0, 0])


def test_reference_traits():
    reference = describe_reference("A 3.5 cm cyst at L4. It grew.", {"a": 900, "cyst": 4, "at": 5, "cm": 20, "it": 5})
    assert (reference.length, reference.sentences, reference.rare_words) == (9, 2, {"cyst": 4, "grew": 0})
    assert reference.marks == ["a measurement", "a decimal, range or ratio", "a level or a number"]
    assert by_band(["a", "cyst", "x"], {"a": 500, "cyst": 4}) == [1, 1, 0, 0, 0, 1]


def test_intervals_resample_groups_and_tests_are_paired():
    values = np.repeat(np.random.default_rng(0).normal(size=100), 4)
    alone, grouped = Bootstrap([str(i) for i in range(400)]), Bootstrap([str(i // 4) for i in range(400)])
    narrow, wide = (bootstrap.estimate(Statistic.mean(values)) for bootstrap in (alone, grouped))
    assert narrow.value == pytest.approx(values.mean(), abs=1e-6)
    assert wide.high - wide.low == pytest.approx(2 * 1.96 * values.std() / 10, rel=0.15)
    assert narrow.high - narrow.low == pytest.approx((wide.high - wide.low) / 2, rel=0.2)
    assert grouped.difference(Statistic.mean(values + 0.01), Statistic.mean(values)).p_value < 0.01
    assert grouped.difference(Statistic.mean(values), Statistic.mean(values[::-1])).p_value > 0.9
    assert f"{grouped.estimate(Statistic.mean([None] * 400)):.2f}" == "-"
