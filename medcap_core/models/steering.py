"""The rules under which a model's captions are searched for."""

import re
from collections import defaultdict

from torch import Tensor

from medcap_core.decoding import Rules
from medcap_core.models.record import Record
from medcap_core.text.concepts import FACETS, FINDINGS, ConceptTable
from medcap_core.text.stop_words import STOP_WORDS
from medcap_core.text.vocabulary import END, NEVER_SAID, UNKNOWN, Vocabulary

_SIDES = ("left", "right")
_WRONG_AFTER_ARTICLE = {"a": r"[aio]|e[^u]", "an": r"[b-df-gj-np-tv-wyz]"}


class Steering:
    def __init__(self, record: Record, vocabulary: Vocabulary, concepts: ConceptTable) -> None:
        self._record, self._concepts = record, concepts
        self._function_words = set(vocabulary.encode([*STOP_WORDS, *_SIDES])) - {UNKNOWN}
        self._ungrammatical = {word: [END] for word in self._function_words}
        for article, pattern in _WRONG_AFTER_ARTICLE.items():
            if article in vocabulary.number:
                wrong = (i for i, word in enumerate(vocabulary.spellings) if re.match(pattern, word))
                self._ungrammatical[vocabulary.number[article]] += wrong
        self._terms = [
            (vocabulary.encode(term.split()), _by_group(cuis, concepts)) for term, cuis in record.terms.items()
        ]

    def rules(self, probabilities: Tensor) -> Rules:
        """For one image, from its [concept] probabilities."""
        search = self._record.config.search
        banned = list(NEVER_SAID)
        banned_after: defaultdict[int, list[int]] = defaultdict(list)
        if search.guided:
            possible = self._possible(probabilities.tolist())
            for words, needs in self._terms:
                if any(map(possible.isdisjoint, needs)):
                    (banned if len(words) == 1 else banned_after[words[0]]).append(words[-1])
        if search.tidy:
            for word, followers in self._ungrammatical.items():
                banned_after[word] += followers
        return Rules(
            max_words=self._record.config.text.max_words,
            min_words=search.min_words,
            length_penalty=search.length_penalty,
            guess_below=search.guess_below,
            banned=banned,
            banned_after=banned_after,
            repeatable=self._function_words if search.tidy else None,
        )

    def _possible(self, probabilities: list[float]) -> set[int]:
        search, thresholds = self._record.config.search, self._record.calibration.thresholds
        possible = set()
        for i, concept in enumerate(self._concepts):
            least = search.least_finding_probability if concept.group in FINDINGS else search.least_probability
            if probabilities[i] >= (thresholds[i] if concept.group in FACETS else least):
                possible.add(i)
        for facet in FACETS:
            possible.update(sorted(self._concepts.positions(facet), key=probabilities.__getitem__)[-1:])
        return possible


def _by_group(cuis: list[str], concepts: ConceptTable) -> list[set[int]]:
    """A term needs one concept of each group that it names: "hip" needs Hip, and Pelvis or Lower limb."""
    groups: defaultdict[str, set[int]] = defaultdict(set)
    for cui in cuis:
        groups[concepts[cui].group].add(concepts.position[cui])
    return list(groups.values())
