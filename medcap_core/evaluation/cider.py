"""CIDEr-D (Vedantam et al., 2015) with one reference for each image."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from nltk.util import everygrams

_ORDERS = 4
_LENGTH_SIGMA = 6
Words = Sequence[str]


class Cider:
    """Holds the references' document frequencies, so that one caption can be scored alone."""

    def __init__(self, references: Iterable[Words]) -> None:
        grams = [set(everygrams(words, max_len=_ORDERS)) for words in references]
        frequency = Counter(gram for seen in grams for gram in seen)
        self._unseen = math.log(max(1, len(grams)))
        self._rarity = {gram: self._unseen - math.log(count) for gram, count in frequency.items()}

    def scores(self, hypotheses: Iterable[Words], reference: Words) -> list[float]:
        """From 0 to 10."""
        wanted = self._vectors(reference)
        return [
            sum(_similarity(said, target) for said, target in zip(self._vectors(words), wanted, strict=True))
            * math.exp(-((len(words) - len(reference)) ** 2) / (2 * _LENGTH_SIGMA**2))
            * (10 / _ORDERS)
            for words in hypotheses
        ]

    def _vectors(self, words: Words) -> list[dict[tuple[str, ...], float]]:
        vectors: list[dict[tuple[str, ...], float]] = [{} for _ in range(_ORDERS)]
        for gram, count in Counter(everygrams(words, max_len=_ORDERS)).items():
            vectors[len(gram) - 1][gram] = count * self._rarity.get(gram, self._unseen)
        return vectors


def _similarity(said: dict[tuple[str, ...], float], wanted: dict[tuple[str, ...], float]) -> float:
    overlap = sum(min(weight, wanted[gram]) * wanted[gram] for gram, weight in said.items() if gram in wanted)
    return overlap / (math.hypot(*said.values()) * math.hypot(*wanted.values())) if overlap else 0.0
