"""The rules under which a model's captions are searched for."""

from collections import defaultdict

from torch import Tensor

from medcap_core.decoding import Rules
from medcap_core.models.record import Record
from medcap_core.text.concepts import FACETS, ConceptTable
from medcap_core.text.stop_words import STOP_WORDS
from medcap_core.text.vocabulary import END, PAD, START, UNKNOWN, Vocabulary

_SIDES = ("left", "right")


class Steering:
    def __init__(self, record: Record, vocabulary: Vocabulary, concepts: ConceptTable) -> None:
        self._record, self._concepts = record, concepts
        self._function_words = frozenset(vocabulary.number[w] for w in STOP_WORDS if w in vocabulary.number)
        self._repeatable = self._function_words | (set(vocabulary.encode(_SIDES)) - {UNKNOWN})
        self._terms = [(vocabulary.encode(term.split()), set(cuis)) for term, cuis in record.terms.items()]

    def rules(self, probabilities: Tensor) -> Rules:
        """For one image, from its [concept] probabilities."""
        search = self._record.config.search
        banned = [PAD, START, UNKNOWN]
        banned_after: defaultdict[int, list[int]] = defaultdict(list)
        if search.guided:
            possible = self._possible(probabilities.tolist())
            for words, cuis in self._terms:
                if not cuis & possible:
                    (banned if len(words) == 1 else banned_after[words[0]]).append(words[-1])
        if search.no_repeats:
            for word in self._function_words:
                banned_after[word].append(END)
        return Rules(
            max_words=self._record.config.text.max_words,
            min_words=search.min_words,
            length_penalty=search.length_penalty,
            banned=banned,
            banned_after=banned_after,
            repeatable=self._repeatable if search.no_repeats else None,
        )

    def _possible(self, probabilities: list[float]) -> set[str]:
        """In each facet, the likeliest concept and any other that is present."""
        thresholds = self._record.calibration.thresholds
        kept = [i for i, threshold in enumerate(thresholds) if probabilities[i] >= threshold]
        for facet in FACETS:
            kept += sorted(self._concepts.positions(facet), key=probabilities.__getitem__)[-1:]
        return {self._concepts.concepts[i].cui for i in kept}
