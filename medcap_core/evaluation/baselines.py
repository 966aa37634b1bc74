"""The best that can be said without looking at the image."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from medcap_core.corpus.cases import Case, label_matrices
from medcap_core.evaluation.caption_scores import imageclef_stems
from medcap_core.evaluation.cider import Cider
from medcap_core.evaluation.concept_scores import concept_f1
from medcap_core.text.concepts import ConceptTable
from medcap_core.text.tokens import scoring_words

_CANDIDATES = 200
_COMMON_STEMS = 50


def fixed_caption(captions: Sequence[str]) -> str:
    """Of an even sample of the training captions, the one with the best CIDEr-D against the others."""
    sample = list(captions[:: max(1, len(captions) // _CANDIDATES)])
    words = [scoring_words(caption) for caption in sample]
    cider = Cider(words)
    scores = np.array([cider.scores(words, reference) for reference in words])
    return sample[int((scores.sum(0) - scores.diagonal()).argmax())]


def commonest_words(captions: Sequence[str]) -> str:
    """A word for each of the commonest stems, which ImageCLEF's BLEU rewards above real captions."""
    stems: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for word, count in Counter(word for caption in captions for word in caption.lower().split()).most_common():
        for stem in imageclef_stems(word):
            stems[stem] += count
            examples.setdefault(stem, word)
    return " ".join(examples[stem] for stem, _ in stems.most_common(_COMMON_STEMS))


def fixed_concepts(cases: Sequence[Case], concepts: ConceptTable) -> list[str]:
    """The commonest concepts, as many as gives the best F1."""
    present, labelled = label_matrices(cases, concepts)
    order = np.argsort(-present.sum(0) / np.maximum(labelled.sum(0), 1), kind="stable")
    ranks = order.argsort()
    best = max(range(1, 11), key=lambda count: concept_f1(ranks < count, present, labelled).mean())
    return [concepts.concepts[i].cui for i in order[:best]]
