"""Error categories: which cases fall in each, why, and whether that costs the model anything."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from medcap_core.evaluation.bootstrap import Estimate, Statistic
from medcap_core.evaluation.metrics import LABELS, case_f1, likeliest
from medcap_core.evaluation.results import FREQUENCY_BANDS, RARE_BELOW, CaseResult, Evaluation, Reference
from medcap_core.evaluation.tables import Scoreboard
from medcap_core.imaging.quality import FAULTS

SCORES = ("rouge_1", "cider_d", "concept_f1")
RARE_SHARE = 0.15
LONG_ABOVE = 30
FEW_TRAINING_SHARE = 0.1
LEAST_CASES = 5
VERDICTS = {"Correct": 0.45, "Partly correct": 0.2, "Wrong": 0.0}
"""The least ROUGE-1 of each. A caption that names the wrong modality is wrong whatever it scores."""
NO_MODALITY = "None named"


@dataclass(frozen=True)
class Category:
    description: str
    """Completes "The 12 cases ..."."""
    reason: Callable[[CaseResult, Reference], str]
    """Why a case belongs, or nothing if it does not."""


def _rare(_: CaseResult, reference: Reference) -> str:
    if len(reference.rare_words) < max(1, RARE_SHARE * reference.length):
        return ""
    words = ", ".join(f"{word} ({count})" for word, count in reference.rare_words.items())
    return f"Rare reference words, with their training counts: {words}."


def _fault(fault: str) -> Category:
    def reason(case: CaseResult, _: Reference) -> str:
        measure = case.quality.faults.get(fault)
        return f"{FAULTS[fault]}: {measure}." if measure else ""

    return Category(f"with {FAULTS[fault].lower()}", reason)


def _marks(_: CaseResult, reference: Reference) -> str:
    return f"The reference has {'; '.join(reference.marks)}." if reference.marks else ""


def _long(_: CaseResult, reference: Reference) -> str:
    sentences = f"{reference.sentences} sentence{'s' * (reference.sentences > 1)}"
    return f"The reference has {reference.length} words in {sentences}." if reference.length > LONG_ABOVE else ""


CATEGORIES = {
    "rare": Category(
        f"where {RARE_SHARE:.0%} or more of the words were seen under {RARE_BELOW} times in training", _rare
    ),
    **{fault: _fault(fault) for fault in FAULTS},
    "marks": Category("whose reference rests on numbers or punctuation", _marks),
    "long": Category(f"whose reference has over {LONG_ABOVE} words", _long),
}


class CaseTable:
    """One evaluation's captioned cases as columns, for filtering. Rows are labelled by position in the evaluation."""

    def __init__(self, board: Scoreboard) -> None:
        self.board, self.evaluation = board, board.evaluation
        self.by_decoding = cache(self._by_decoding)

    @cached_property
    def _shared(self) -> pd.DataFrame:
        evaluation = self.evaluation
        rows = {
            row: {
                "id": case.id,
                "concept_f1": case_f1(case.present, case, evaluation),
                "modality": next(iter(_true_modalities(case, evaluation)), None),
                "seen_modality": evaluation.names.get(likeliest("modality", case, evaluation) or "", NO_MODALITY),
                "cuis": ";".join(["", *case.cuis, *case.present, ""]),
                "length": case.reference.length,
                "sentences": case.reference.sentences,
                "rare_words": " ".join(case.reference.rare_words),
                "mark_kinds": ";".join(case.reference.marks),
                **{name: category.reason(case, case.reference) for name, category in CATEGORIES.items()},
            }
            for row, case in enumerate(evaluation.cases)
            if case.reference
        }
        return pd.DataFrame.from_dict(rows, orient="index")

    def _by_decoding(self, decoding: str) -> pd.DataFrame:
        table, names = self._shared, self.evaluation.names
        if table.empty:
            return table
        cases = [self.evaluation.cases[row] for row in table.index]
        named = [[names[cui] for cui in case.decodings[decoding].modalities] for case in cases]
        table = table.assign(
            caption=[case.decodings[decoding].text for case in cases],
            rouge_1=[case.scores[decoding].rouge_1 for case in cases],
            cider_d=[case.scores[decoding].cider_d for case in cases],
            named_modality=[
                true if true in said else next(iter(said), NO_MODALITY)
                for true, said in zip(table["modality"], named, strict=True)
            ],
        )
        named_one = table["modality"].notna() & (table["named_modality"] != NO_MODALITY)
        wrong = named_one & (table["named_modality"] != table["modality"])
        reached = [(table["rouge_1"] >= least) & ~wrong for least in VERDICTS.values()]
        return table.assign(wrong_modality=wrong, verdict=np.select(reached, list(VERDICTS), "Wrong"))

    @cached_property
    def training_modalities(self) -> pd.Series:
        counts, names = self.evaluation.training.concept_counts, self.evaluation.names
        modalities = [cui for cui, group in self.evaluation.groups.items() if group == "modality"]
        return pd.Series({names[cui]: counts.get(cui, 0) for cui in modalities}, dtype=int).sort_values(ascending=False)

    def word_recall(self, decoding: str) -> pd.Series:
        """The share of reference words that the caption has, by how often training saw them."""
        pairs = [(c.scores[decoding].recalled, c.reference.band_totals) for c in self.evaluation.cases if c.reference]
        recalled, totals = (pd.Series(sums, list(FREQUENCY_BANDS)) for sums in np.sum(pairs, axis=0))
        return (recalled / totals).dropna()

    def statistic(self, values: pd.Series) -> Statistic:
        """The mean of a column, or of some of its rows."""
        return Statistic.mean(values.astype(float).reindex(range(len(self.evaluation.cases))).to_numpy())

    def mean(self, values: pd.Series) -> Estimate:
        return self.board.bootstrap.estimate(self.statistic(values))

    def effect(self, scores: pd.Series, members: pd.Series, description: str) -> str:
        """One sentence on whether the members really score lower than the rest."""
        count, label = int(members.sum()), LABELS[str(scores.name)]
        if min(count, len(members) - count) < LEAST_CASES:
            return (
                f"There are {count} of {len(members)} cases {description}: too few to tell whether that lowers {label}."
            )
        gap = self.board.bootstrap.difference(self.statistic(scores[members]), self.statistic(scores[~members]))
        verdict = (
            "no clear effect" if not gap.excludes_zero else "really lower" if gap.value < 0 else "higher, not lower"
        )
        return (
            f"The {count} cases {description} score {scores[members].mean():.3f} on {label} and the other "
            f"{len(members) - count} score {scores[~members].mean():.3f}: {verdict} "
            f"({gap.value:+.3f}, 95% interval {gap.low:+.3f} to {gap.high:+.3f})."
        )

    def category_effect(self, category: str, decoding: str, score: str) -> str:
        table = self.by_decoding(decoding)
        return self.effect(table[score], table[category] != "", CATEGORIES[category].description)

    def modality_effect(self, decoding: str, score: str) -> str:
        table, counts = self.by_decoding(decoding).dropna(subset="modality"), self.training_modalities
        scarce = table["modality"].isin(counts.index[counts < FEW_TRAINING_SHARE * counts.sum()])
        return self.effect(
            table[score], scarce, f"of a modality with under {FEW_TRAINING_SHARE:.0%} of the training images"
        )


def _true_modalities(case: CaseResult, evaluation: Evaluation) -> list[str]:
    return [evaluation.names[cui] for cui in case.cuis if evaluation.groups[cui] == "modality"]
