"""Every reported score, as a statistic of the per-case results."""

from collections.abc import Callable, Collection
from functools import partial

import numpy as np

from medcap_core.evaluation.bootstrap import Numbers, Statistic
from medcap_core.evaluation.results import CaseResult, Evaluation
from medcap_core.text.concepts import FACETS, FINDINGS, SPECIFIC

LABELS = {
    "concept_f1": "Concept F1",
    "concept_f1_at_10": "Concept F1, top ten",
    "modality_accuracy": "Modality accuracy",
    "plane_accuracy": "Plane accuracy",
    "region_accuracy": "Region accuracy",
    "specific_recall_at_10": "Specific recall at ten",
    "calibration_error": "Calibration error",
    "turned_away": "Turned away as not radiology",
    "headline_concept_f1": "Headline concept F1",
    "headline_wrong_modality": "Headline: wrong modality",
    "headline_wrong_region": "Headline: wrong region",
    "headline_unsupported_finding": "Headline: unsupported finding",
    **{f"bleu_{order}": f"BLEU-{order}" for order in range(1, 5)},
    "rouge_1": "ROUGE-1",
    "rouge_l": "ROUGE-L",
    "cider_d": "CIDEr-D",
    "imageclef_bleu": "ImageCLEF 2021 BLEU",
}
CALIBRATION_BINS = 10
_ORDERS = 4


def judged(cuis: Collection[str], case: CaseResult, evaluation: Evaluation) -> set[str]:
    """Those of `cuis` about which the case's labels say yes or no."""
    return {cui for cui in cuis if evaluation.groups[cui] not in case.unlabelled}


def case_f1(cuis: Collection[str], case: CaseResult, evaluation: Evaluation) -> float | None:
    """Only a case with a caption has all its concepts labelled, or one whose labels claim to be whole."""
    if case.reference is None and case.unlabelled:
        return None
    said = judged(cuis, case, evaluation)
    size = len(said) + len(case.cuis)
    return 2 * len(said.intersection(case.cuis)) / size if size else 1.0


def likeliest(facet: str, case: CaseResult, evaluation: Evaluation) -> str | None:
    return next((cui for cui in case.top if evaluation.groups[cui] == facet), None)


def concept_statistics(evaluation: Evaluation) -> dict[str, Statistic]:
    groups = evaluation.groups

    def facet_right(facet: str, case: CaseResult) -> float | None:
        known = facet in groups.values() and facet not in case.unlabelled
        return likeliest(facet, case, evaluation) in case.cuis if known else None

    def specific_recall(case: CaseResult) -> float | None:
        specific = [cui in case.top for cui in case.cuis if groups[cui] in SPECIFIC]
        return float(np.mean(specific)) if specific and case.reference else None

    return _means(
        evaluation,
        concept_f1=lambda case: case_f1(case.present, case, evaluation),
        concept_f1_at_10=lambda case: case_f1(case.top, case, evaluation),
        **{f"{facet}_accuracy": partial(facet_right, facet) for facet in FACETS},
        specific_recall_at_10=specific_recall,
        turned_away=lambda case: not case.in_domain,
    ) | {
        "calibration_error": Statistic(
            calibration_bins(evaluation).reshape(len(evaluation.cases), -1), _calibration_error
        )
    }


def baseline_concept_f1(evaluation: Evaluation) -> dict[str, Statistic]:
    return _means(
        evaluation,
        blind=lambda case: case_f1(evaluation.training.blind_cuis, case, evaluation),
        neighbour=lambda case: case_f1(case.neighbour_cuis, case, evaluation) if "neighbour" in case.scores else None,
    )


def headline_statistics(evaluation: Evaluation) -> dict[str, Statistic]:
    def named(case: CaseResult, *groups: str) -> set[str]:
        return {cui for cui in judged(case.headline_cuis, case, evaluation) if evaluation.groups[cui] in groups}

    def wrong(facet: str, case: CaseResult) -> float | None:
        if case.reference is None or facet in case.unlabelled:
            return None
        return bool(named(case, facet)) and named(case, facet).isdisjoint(case.cuis)

    return _means(
        evaluation,
        headline_concept_f1=lambda case: case_f1(case.headline_cuis, case, evaluation),
        headline_wrong_modality=partial(wrong, "modality"),
        headline_wrong_region=partial(wrong, "region"),
        headline_unsupported_finding=lambda c: bool(named(c, *FINDINGS).difference(c.cuis)) if c.reference else None,
    )


def caption_statistics(evaluation: Evaluation, system: str) -> dict[str, Statistic]:
    """Of one decoding or baseline. BLEU is corpus BLEU without smoothing, and the others are means."""
    scores = [case.scores.get(system) for case in evaluation.cases]
    counts = np.array(
        [
            [*score.ngram_hits, *score.ngram_totals, case.reference.length]
            if score and case.reference
            else [0] * (2 * _ORDERS + 1)
            for case, score in zip(evaluation.cases, scores, strict=True)
        ],
        dtype=float,
    )
    return {f"bleu_{order}": Statistic(counts, partial(_bleu, order)) for order in range(1, _ORDERS + 1)} | {
        name: Statistic.mean([getattr(score, name, None) for score in scores])
        for name in ("rouge_1", "rouge_l", "cider_d", "imageclef_bleu")
    }


def distinct_share(evaluation: Evaluation, system: str) -> float:
    """It has no interval, since resampling makes duplicates."""
    prints = [case.scores[system].fingerprint for case in evaluation.cases if system in case.scores]
    return len(set(prints)) / len(prints) if prints else np.nan


def calibration_bins(evaluation: Evaluation) -> Numbers:
    """[case, bin, quantity] over the top ten: the summed probability, how many are true, and how many there are."""
    bins = np.zeros((len(evaluation.cases), CALIBRATION_BINS, 3))
    for row, case in enumerate(evaluation.cases):
        for cui in judged(case.top, case, evaluation):
            probability = case.top[cui]
            bins[row, min(CALIBRATION_BINS - 1, int(probability * CALIBRATION_BINS))] += (
                probability,
                cui in case.cuis,
                1,
            )
    return bins


def _means(evaluation: Evaluation, **measures: Callable[[CaseResult], float | None]) -> dict[str, Statistic]:
    return {name: Statistic.mean([measure(case) for case in evaluation.cases]) for name, measure in measures.items()}


def _calibration_error(sums: Numbers) -> Numbers:
    claimed, true, count = sums[..., 0::3], sums[..., 1::3], sums[..., 2::3]
    return np.abs(claimed - true).sum(-1) / count.sum(-1)


def _bleu(order: int, sums: Numbers) -> Numbers:
    hits, totals = sums[..., :order], sums[..., _ORDERS : _ORDERS + order]
    brevity = np.minimum(0, 1 - sums[..., -1] / totals[..., 0])
    return np.exp(brevity + np.log(hits / np.maximum(totals, 1)).mean(-1))
