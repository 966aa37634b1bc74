"""Captions and concept names as words."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from medcap_core.text.stop_words import STOP_WORDS

_WORD = r"\d+(?:\.\d+)+|[^\W_]+(?:[-'][^\W_]+)*"
_PLAIN_PUNCTUATION = str.maketrans("\u2010\u2011\u2019", "--'")


# NLTK takes a second to import, and captioning with the default model needs none of it.
@cache
def _tokenizer() -> Callable[[str], list[str]]:
    from nltk.tokenize import RegexpTokenizer

    return RegexpTokenizer(_WORD).tokenize


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.snowball import EnglishStemmer

    return lru_cache(2**16)(EnglishStemmer().stem)


def split_words(text: str) -> list[str]:
    """Words as written, without punctuation. "T2-weighted" and "3.5" are one word each."""
    return _tokenizer()(text.translate(_PLAIN_PUNCTUATION))


def tokenize(text: str) -> list[str]:
    return split_words(text.lower())


def significant_stems(words: Iterable[str]) -> list[str]:
    """The paper's pre-processing of lower-case words: "nodules in the lungs" gives nodul, lung."""
    return [_stemmer()(word) for word in words if word not in STOP_WORDS]


def scoring_words(text: str) -> list[str]:
    """The tokens that word-overlap scores compare: runs of letters and digits."""
    return re.findall(r"[a-z0-9]+", text.lower())
