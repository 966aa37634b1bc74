"""Which words of a decoded caption the classifier stands behind."""

from collections.abc import Collection, Iterable

from medcap_core.result import ConceptScore
from medcap_core.text.concepts import FINDINGS, ConceptTable
from medcap_core.text.stop_words import STOP_WORDS

_FINDING_SUPPORT = 0.5
_FRAMING = """image images imaging scan scans view views section slice study examination film sequence projection
patient level region area show shows showed showing shown demonstrate demonstrates demonstrated demonstrating reveal
reveals revealed revealing depicts depicting seen noted obtained also within"""
_NEUTRAL = (STOP_WORDS - {"no", "not", "nor", "after", "before"}) | frozenset(_FRAMING.split())


def backed_concepts(scores: Iterable[ConceptScore]) -> set[str]:
    """Those that are present. A finding must also be more likely than not."""
    return {s.cui for s in scores if s.present and (s.group not in FINDINGS or s.probability >= _FINDING_SUPPORT)}


def is_supported(word: str, named: Collection[str], backed: Collection[str], concepts: ConceptTable) -> bool:
    """`named` are the CUIs that the word is part of. A word that no concept covers, such as "left", has no support."""
    if word.lower() in _NEUTRAL:
        return True
    # "Hip" names two regions, and either will do.
    groups = {concepts[cui].group for cui in named}
    return bool(named) and groups == {concepts[cui].group for cui in named if cui in backed}
