"""Labels from a caption alone, by the concept patterns."""

from medcap_core.text.concepts import ConceptTable
from medcap_core.text.modalities import ANGIOGRAPHY, CT, MAMMOGRAPHY, MRI, NUCLEAR, ULTRASOUND, XRAY

_MOST_VALUES = {"modality": 1, "plane": 1, "region": 2}
_OUTRANKS = {
    NUCLEAR: (CT, MRI, XRAY, ULTRASOUND, ANGIOGRAPHY, MAMMOGRAPHY),
    **dict.fromkeys((CT, MRI, ULTRASOUND), (ANGIOGRAPHY,)),
    ANGIOGRAPHY: (XRAY,),
}
"""A PET/CT is nuclear imaging, a CT angiogram is a CT, and a fluoroscopic angiogram is an angiogram."""


def label_caption(caption: str, concepts: ConceptTable) -> tuple[frozenset[str], frozenset[str]]:
    """The CUIs present, and the groups left unlabelled because the caption names none of their values or too many."""
    cuis = concepts.mentions(caption)
    for named, outranked in _OUTRANKS.items():
        if named in cuis:
            cuis.difference_update(outranked)
    unlabelled = {
        group
        for group, most in _MOST_VALUES.items()
        if not 1 <= sum(concepts[cui].group == group for cui in cuis) <= most
    }
    return frozenset(cui for cui in cuis if concepts[cui].group not in unlabelled), frozenset(unlabelled)
