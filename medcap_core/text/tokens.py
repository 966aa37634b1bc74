"""Captions and concept names as words."""

import re
from collections.abc import Iterable

from nltk.stem.snowball import EnglishStemmer
from nltk.tokenize import RegexpTokenizer

from medcap_core.text.stop_words import STOP_WORDS

_TOKENIZER = RegexpTokenizer(r"\d+(?:\.\d+)+|[^\W_]+(?:[-'][^\W_]+)*")
_PLAIN_PUNCTUATION = str.maketrans("\u2010\u2011\u2019", "--'")
_STEMMER = EnglishStemmer()


def split_words(text: str) -> list[str]:
    """Words as written, without punctuation. "T2-weighted" and "3.5" are one word each."""
    return _TOKENIZER.tokenize(text.translate(_PLAIN_PUNCTUATION))


def tokenize(text: str) -> list[str]:
    return split_words(text.lower())


def significant_stems(words: Iterable[str]) -> list[str]:
    """The paper's pre-processing of lower-case words: "nodules in the lungs" gives nodul, lung."""
    return [_STEMMER.stem(word) for word in words if word not in STOP_WORDS]


def scoring_words(text: str) -> list[str]:
    """The tokens that word-overlap scores compare: runs of letters and digits."""
    return re.findall(r"[a-z0-9]+", text.lower())
