"""What self-critical training rewards: overlap with the reference, less charges for invention and odd phrases."""

from collections import Counter
from collections.abc import Iterable, Sequence

from nltk.util import trigrams
from torch import Tensor

from medcap_core.evaluation.cider import Cider
from medcap_core.models.config import Reinforcement
from medcap_core.models.model import Model
from medcap_core.text.concepts import FINDINGS
from medcap_core.text.tokens import scoring_words
from medcap_core.text.vocabulary import PAD, SPECIALS

_VAGUE_FINDINGS = frozenset(
    """lesion abnormality opacity opacification defect collection thickening enlargement density focus air swelling
    low high increased decreased attenuation signal intensity hypoechoic hyperechoic hypodense hyperdense hypointense
    hyperintense hyperintensity heterogeneous enhancing large enlarged lobulated well defined normal
    left right bilateral""".split()  # noqa: SIM905
)
"""Charged like a named finding. Otherwise the LSTM learns to see "a low attenuation on the left" in every image."""


class Reward:
    def __init__(
        self, model: Model, references: Sequence[str], language: Iterable[Tensor], costs: Reinforcement
    ) -> None:
        """`language` is every training caption, as word numbers."""
        self._costs = costs
        self._usual = {run for words in language for run in trigrams(words.tolist())}
        self._references = [scoring_words(reference) for reference in references]
        self._cider = Cider(self._references)
        self._pieces = [[] if word in SPECIALS else scoring_words(word) for word in model.vocabulary.words]
        self._claims = [set().union(*(_claims(model, piece) for piece in pieces)) for pieces in self._pieces]
        self._true = [set().union(*(_claims(model, word) for word in words)) for words in self._references]

    def __call__(self, samples: Sequence[Sequence[int]], example: int) -> list[float]:
        """CIDEr-D plus ROUGE-1, for captions as word numbers."""
        reference = self._references[example]
        captions = [[piece for word in sample for piece in self._pieces[word]] for sample in samples]
        rewards = []
        for sample, caption, cider in zip(samples, captions, self._cider.scores(captions, reference), strict=True):
            rouge = 2 * (Counter(caption) & Counter(reference)).total() / max(1, len(caption) + len(reference))
            invented = set().union(*(self._claims[word] for word in sample)) - self._true[example]
            odd = sum(run not in self._usual for run in trigrams(word for word in sample if word != PAD))
            rewards.append(cider + rouge - self._costs.invention_cost * len(invented) - self._costs.oddity_cost * odd)
        return rewards


def _claims(model: Model, word: str) -> set[str]:
    named = {cui for cui in model.record.terms.get(word, ()) if model.concepts[cui].group in FINDINGS}
    singular = word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
    return {singular, word} & _VAGUE_FINDINGS or named
