import runpy

import pytest

from medcap_core.errors import CorpusError
from medcap_core.evaluation.results import parse_evaluation
from medcap_core.models.catalogue import SHIPPED, checkpoint_digest
from medcap_core.ui.evaluations import shipped_results


@pytest.mark.parametrize("model", SHIPPED)
def test_results_are_of_the_shipped_checkpoint(model):
    evaluation = shipped_results(model).evaluation
    assert (evaluation.model, evaluation.split, len(evaluation.cases)) == (model, "test", 913)
    assert evaluation.checkpoint_digest == checkpoint_digest(model), "stale: run `make results`"


def test_results_are_what_the_model_says_now(captioner, corpus):
    evaluation = shipped_results("default").evaluation
    assert evaluation.corpus_digest == corpus.digest
    pairs = [
        (stored, captioner.caption(case.image))
        for stored, case in list(zip(evaluation.cases, corpus.split("test"), strict=True))[::30]
    ]
    # Another processor rounds differently, which now and then changes a word.
    assert sum(stored.headline == (fresh.caption or "") for stored, fresh in pairs) >= 0.8 * len(pairs)
    assert sum(stored.decodings["beam5"].text == fresh.captions["beam5"].text for stored, fresh in pairs) >= 0.5 * len(
        pairs
    )


@pytest.mark.parametrize("model", SHIPPED)
def test_scores_agree_with_the_independent_scorer(shared, model):
    board = shipped_results(model).board
    predictions = {
        case.id: {
            "concepts": [{"cui": cui, "probability": p, "present": cui in case.present} for cui, p in case.top.items()],
            "captions": {"beam5": {"text": case.decodings["beam5"].text}},
            "caption": case.headline,
        }
        for case in board.evaluation.cases
    }
    theirs, ours = (
        runpy.run_path(str(shared / "tools/score.py"))["score"](shared / "corpus", predictions),
        board.summary(),
    )
    assert theirs.pop("headline_states_finding") == 0
    assert theirs == pytest.approx({name: ours[name] for name in theirs}, abs=2e-4)


def test_the_effect_sentence_says_when_there_is_none():
    cases = shipped_results("default")
    scores = cases.by_decoding("beam5")["rouge_1"]
    low = scores < scores.median()
    ranks = scores.rank(method="first")
    assert "really lower" in cases.effect(scores, low, "")
    assert "higher, not lower" in cases.effect(scores, ~low, "")
    assert "no clear effect" in cases.effect(scores, ranks % 2 == 0, "")
    assert "too few" in cases.effect(scores, ranks < 3, "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\x89PNG", "not a results file"), (b"[]", "not a results file"), (b'{"format_version": 9}', "newer")],
)
def test_other_files_are_refused(data, cause):
    with pytest.raises(CorpusError, match=cause):
        parse_evaluation(data, "x.json")
