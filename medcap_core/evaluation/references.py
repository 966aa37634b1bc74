"""What makes a reference caption hard (the paper's section 5)."""

import re
from collections.abc import Mapping

from medcap_core.evaluation.caption_scores import by_band
from medcap_core.evaluation.results import RARE_BELOW, Reference
from medcap_core.text.tokens import scoring_words

_MARKS = {
    "a measurement": r"\d ?(?:[cm]m\b|ml\b|hu\b|%|\u00b0)",
    "an age or a time span": r"\d[ -]?(?:year|month|week|day|hour|minute)",
    "a decimal, range or ratio": r"\d[.:/\u2013-]\d",
    "a level or a number": r"\b(?:[cls]\d|t(?:[3-9]|1[0-2])|\d+(?:st|nd|rd|th)?)\b",
    "a sign": r"[<>=\u00b1*#?]",
}
_SENTENCE_END = re.compile(r"(?<=[\w)]{2})[.!?]\s*(?=[A-Z])")


def describe_reference(caption: str, training_counts: Mapping[str, int]) -> Reference:
    words = scoring_words(caption)
    counts = {word: training_counts.get(word, 0) for word in sorted(words) if word.isalpha()}
    return Reference(
        length=len(words),
        sentences=len(_SENTENCE_END.split(caption)),
        marks=[kind for kind, pattern in _MARKS.items() if re.search(pattern, caption.lower())],
        rare_words={word: count for word, count in counts.items() if count < RARE_BELOW},
        band_totals=by_band(words, training_counts),
    )
