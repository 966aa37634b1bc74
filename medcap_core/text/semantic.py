"""The paper's semantic features (section 3.2.1): an image's concepts as a 10x9 array of word numbers."""

from collections.abc import Sequence

from medcap_core.text.concepts import ConceptTable
from medcap_core.text.tokens import significant_stems, tokenize
from medcap_core.text.vocabulary import PAD, Vocabulary

CONCEPTS_PER_IMAGE = 10
WORDS_PER_CONCEPT = 9


def name_stems(name: str) -> list[str]:
    return significant_stems(tokenize(name))[:WORDS_PER_CONCEPT]


def name_rows(concepts: ConceptTable, vocabulary: Vocabulary) -> list[list[int]]:
    """Each concept's padded words, and a last row of padding alone that stands for no concept."""
    rows = [vocabulary.encode(name_stems(concept.name)) for concept in concepts]
    return [row + [PAD] * (WORDS_PER_CONCEPT - len(row)) for row in [*rows, []]]


def ten_concepts(positions: Sequence[int]) -> list[int]:
    """Indices into `name_rows`, the last concept repeated to make ten."""
    kept = list(positions[:CONCEPTS_PER_IMAGE]) or [-1]
    return kept + kept[-1:] * (CONCEPTS_PER_IMAGE - len(kept))
