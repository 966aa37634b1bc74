"""Which words of one text another lacks."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from medcap_core.text.tokens import scoring_words


def absent_from(words: Sequence[str], other: str) -> list[int]:
    """Positions of the words that `other` lacks: the paper's wrong words, or with the roles swapped its missed ones."""
    left = Counter(scoring_words(other))
    absent = []
    for position, word in enumerate(words):
        pieces = Counter(scoring_words(word))
        if not pieces <= left:
            absent.append(position)
        left -= pieces
    return absent


def differing(words: Sequence[str], other: Sequence[str]) -> list[int]:
    """Positions at which `words` departs from `other`."""
    blocks = SequenceMatcher(a=words, b=other, autojunk=False).get_matching_blocks()
    shared = {block.a + i for block in blocks for i in range(block.size)}
    return [position for position in range(len(words)) if position not in shared]
