"""Labels from a caption alone, by the concept patterns."""

from medcap_core.text.concepts import ConceptTable

_MOST_VALUES = {"modality": 1, "plane": 1, "region": 2}
_CT, _MRI, _ANGIOGRAPHY, _NUCLEAR = "C0040405", "C0024485", "C0002978", "C0034606"


def label_caption(caption: str, concepts: ConceptTable) -> tuple[frozenset[str], frozenset[str]]:
    """The CUIs present, and the groups left unlabelled because the caption names none of their values or too many."""
    cuis = concepts.mentions(caption)
    if cuis & {_CT, _MRI}:  # A CT angiogram is a CT, and a PET/CT is nuclear imaging.
        cuis.discard(_ANGIOGRAPHY)
    if _NUCLEAR in cuis:
        cuis.discard(_CT)
    unlabelled = {
        group for group, most in _MOST_VALUES.items() if not 1 <= sum(concepts[cui].group == group for cui in cuis) <= most
    }
    return frozenset(cui for cui in cuis if concepts[cui].group not in unlabelled), frozenset(unlabelled)
