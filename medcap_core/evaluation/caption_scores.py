"""Scores of one caption against its reference."""

import bisect
import math
import string
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from types import SimpleNamespace

from nltk.translate.bleu_score import brevity_penalty, modified_precision
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics.bleu import BLEU

from medcap_core.evaluation.cider import Cider
from medcap_core.evaluation.results import FREQUENCY_BANDS, CaptionScores
from medcap_core.text.tokens import scoring_words, significant_stems

_BLEU = BLEU(tokenize="none", smooth_method="none", effective_order=True)
_ROUGE = RougeScorer(["rouge1", "rougeL"], tokenizer=SimpleNamespace(tokenize=scoring_words))
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_BAND_STARTS = list(FREQUENCY_BANDS.values())


def overlap_scores(caption: str, reference: str) -> dict[str, float]:
    """The scores that need no other references."""
    rouge = _ROUGE.score(reference, caption)
    return {
        "rouge_1": rouge["rouge1"].fmeasure,
        "rouge_l": rouge["rougeL"].fmeasure,
        "imageclef_bleu": imageclef_bleu(caption, reference),
    }


def score_caption(caption: str, reference: str, cider: Cider, training_counts: Mapping[str, int]) -> CaptionScores:
    said, wanted = scoring_words(caption), scoring_words(reference)
    bleu = _BLEU.sentence_score(" ".join(said), [" ".join(wanted)])
    scores = overlap_scores(caption, reference) | {"cider_d": cider.scores([said], wanted)[0]}
    return CaptionScores(
        **{name: round(value, 5) for name, value in scores.items()},
        ngram_hits=bleu.counts,
        ngram_totals=bleu.totals,
        recalled=by_band((Counter(said) & Counter(wanted)).elements(), training_counts),
        fingerprint=zlib.crc32(" ".join(said).encode()),
    )


def by_band(words: Iterable[str], training_counts: Mapping[str, int]) -> list[int]:
    bands = Counter(bisect.bisect_right(_BAND_STARTS, training_counts.get(word, 0)) - 1 for word in words)
    return [bands[band] for band in range(len(_BAND_STARTS))]


def imageclef_stems(text: str) -> list[str]:
    return significant_stems(text.lower().translate(_NO_PUNCTUATION).split())


def imageclef_bleu(caption: str, reference: str) -> float:
    """Sentence BLEU-4 of stems as NLTK 3.2.2 computed it, skipping n-gram orders that have no match.

    One right word in ten scores 0.56, so this means little without an image-blind baseline beside it.
    """
    said, wanted = imageclef_stems(caption), imageclef_stems(reference)
    precisions = [float(modified_precision([wanted], said, order)) for order in range(1, 5)]
    if not precisions[0]:
        return 0.0
    return float(brevity_penalty(len(wanted), len(said)) * math.prod(filter(None, precisions)) ** 0.25)
