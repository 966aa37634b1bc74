"""What each word presupposes about the image, for guided search."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from medcap_core.corpus.cases import Case
from medcap_core.text.concepts import ConceptTable
from medcap_core.text.vocabulary import SPECIALS, Vocabulary

_LEAST_EXPECTED = 3
_FOREIGN_BELOW = 0.1
"""A word is foreign to a concept when their captions meet this much less often than chance would have it."""
_FREE_AIR = {"C0032326", "C0025062", "C0032320", "C0038536"}
"""Pneumothorax and its kin, which "air" needs. The LSTM otherwise sees air wherever it may not see a mass."""


def concept_terms(
    cases: Sequence[Case], sentences: Sequence[Sequence[str]], concepts: ConceptTable, vocabulary: Vocabulary
) -> dict[str, list[str]]:
    """Words and word pairs with their CUIs: "liver" and "pleural effusion" by pattern, and "hyperintense" by use."""
    lowered = [[word.lower() for word in sentence] for sentence in sentences]
    words = _named(vocabulary.words[len(SPECIALS) :], concepts)
    seen = {" ".join(pair) for sentence in lowered for pair in pairwise(sentence) if set(pair) <= words.keys()}
    pairs = {
        pair: cuis.difference(*map(words.__getitem__, pair.split()))
        for pair, cuis in _named(sorted(seen), concepts).items()
    }
    # "Head" alone may be a femur's, so no pattern covers it. "The head" is the region.
    regions = {f"the {concept.name.lower()}": {concept.cui} for concept in concepts if concept.group == "region"}
    pairs |= {pair: cuis for pair, cuis in regions.items() if pair in seen and not pairs[pair]}
    if "air" in words:
        words["air"] |= _FREE_AIR & concepts.position.keys()
    for group in ("modality", "region"):
        values = {concept.cui for concept in concepts if concept.group == group}
        for word, homes in _homes(cases, lowered, values):
            if word in words and words[word].isdisjoint(values):
                words[word] |= homes
    return {term: sorted(cuis) for term, cuis in (words | pairs).items() if cuis}


def _named(phrases: Sequence[str], concepts: ConceptTable) -> dict[str, set[str]]:
    return dict(zip(phrases, concepts.mentions_by_word([f"{phrase} ;" for phrase in phrases]), strict=True))


def _homes(
    cases: Sequence[Case], sentences: Sequence[Sequence[str]], values: set[str]
) -> Iterator[tuple[str, set[str]]]:
    """Each word that is foreign to some of a facet's values, with the other values."""
    totals: Counter[str] = Counter()
    together: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for case, sentence in zip(cases, sentences, strict=True):
        true = case.cuis & values if sentence else ()
        totals.update(true)
        for word in set(sentence):
            together[word].update(true)
    for word, counts in together.items():
        expected = {value: counts.total() * total / totals.total() for value, total in totals.items()}
        foreign = {
            v for v, count in expected.items() if count >= _LEAST_EXPECTED and counts[v] < _FOREIGN_BELOW * count
        }
        if foreign:
            # A word that is so choosy is trusted only where it was seen.
            yield word, {value for value in counts if value not in foreign}
