"""The numbering of words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

SPECIALS = ("<pad>", "<start>", "<end>", "<unk>")
PAD, START, END, UNKNOWN = range(len(SPECIALS))
NEVER_SAID = (PAD, START, UNKNOWN)


class Vocabulary:
    """The special tokens, then the words in sorted order. Each word is kept in its usual spelling, such as "MRI"."""

    def __init__(self, spellings: Iterable[str]) -> None:
        self.spellings = (*SPECIALS, *sorted(spellings, key=str.lower))
        self.words = tuple(spelling.lower() for spelling in self.spellings)
        self.number = {word: i for i, word in enumerate(self.words)}

    @classmethod
    def build(
        cls, sentences: Iterable[Sequence[str]], *, required: Iterable[str] = (), min_count: int = 1
    ) -> "Vocabulary":
        """From sentences of words as written. `required` words enter however rare they are."""
        forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            for word in sentence:
                forms[word.lower()][word] += 1
        words = {word for word, seen in forms.items() if seen.total() >= min_count} | set(required)
        return cls(_usual_spelling(word, forms[word]) for word in words)

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, words: Iterable[str]) -> list[int]:
        return [self.number.get(word.lower(), UNKNOWN) for word in words]


def _usual_spelling(word: str, forms: Mapping[str, int]) -> str:
    """Capitals survive only where they are the rule, and not just the start of a sentence."""
    commonest = max(forms, key=forms.__getitem__, default=word)
    if len(word) > 1 and forms.get(word, 0) * 5 < forms.get(commonest, 0) and not commonest[:2].istitle():
        return commonest
    return commonest if commonest[1:2].isdigit() or commonest[1:2] == "-" else word
