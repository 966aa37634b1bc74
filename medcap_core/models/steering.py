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
        self._function_words = set(vocabulary.encode([*STOP_WORDS, *_SIDES])) - {UNKNOWN}
        self._terms = [
            (vocabulary.encode(term.split()), _by_group(cuis, concepts)) for term, cuis in record.terms.items()
        ]

    def rules(self, probabilities: Tensor) -> Rules:
        """For one image, from its [concept] probabilities."""
        search = self._record.config.search
        banned = [PAD, START, UNKNOWN]
        banned_after: defaultdict[int, list[int]] = defaultdict(list)
        if search.guided:
            possible = self._possible(probabilities.tolist())
            for words, needs in self._terms:
                if any(map(possible.isdisjoint, needs)):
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
            repeatable=self._function_words if search.no_repeats else None,
        )

    def _possible(self, probabilities: list[float]) -> set[int]:
        least, thresholds = self._record.config.search.least_probability, self._record.calibration.thresholds
        rows = enumerate(zip(self._concepts, probabilities, thresholds, strict=True))
        possible = {i for i, (concept, p, threshold) in rows if p >= (threshold if concept.group in FACETS else least)}
        for facet in FACETS:
            possible.update(sorted(self._concepts.positions(facet), key=probabilities.__getitem__)[-1:])
        return possible


def _by_group(cuis: list[str], concepts: ConceptTable) -> list[set[int]]:
    """A term needs one concept of each group that it names: "hip" needs Hip, and Pelvis or Lower limb."""
    groups: defaultdict[str, set[int]] = defaultdict(set)
    for cui in cuis:
        groups[concepts[cui].group].add(concepts.position[cui])
    return list(groups.values())
