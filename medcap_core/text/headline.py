"""The one sentence that is shown first: what the captions say, held to what the classifier supports.

It names the modality, technique, plane, region and anatomy. It states no finding of the model's own and no side,
since validation shows neither to be reliable.
"""

from collections.abc import Collection, Sequence

from medcap_core.result import ConceptScore
from medcap_core.text.concepts import FINDINGS, ConceptTable
from medcap_core.text.modalities import ANGIOGRAPHY, CT, MAMMOGRAPHY, MRI, NUCLEAR, ULTRASOUND, XRAY

SURE = {"modality": 0.82, "plane": 0.5, "region": 0.5, "technique": 0.5}
"""The probability from which a concept is stated."""
NOTHING_SURE = "The model cannot tell what this image shows."

_CONTRAST = "C0449900"
_STUDIES = {
    CT: "CT",
    MRI: "MRI",
    XRAY: "radiograph",
    ULTRASOUND: "ultrasound",
    ANGIOGRAPHY: "angiogram",
    MAMMOGRAPHY: "mammogram",
    NUCLEAR: "nuclear medicine image",
}
_SPECIAL_STUDIES = {
    (ULTRASOUND, "C0013516"): "echocardiogram",
    (ULTRASOUND, "C0162481"): "Doppler ultrasound",
    (XRAY, "C0034579"): "panoramic radiograph",
    (MRI, "C0243032"): "MRA",
    (NUCLEAR, "C0032743"): "PET",
    (XRAY, "C0040426"): "radiograph of the teeth",
    (ANGIOGRAPHY, "C0205042"): "coronary angiogram",
}
"""Studies with a name of their own, by modality and by technique or anatomy."""
_NAME_THEIR_SITE = ("echocardiogram", "panoramic radiograph", "mammogram", "teeth", "coronary angiogram")
_IMPLIED = {"coronary angiogram": "coronary artery"}
_SECTIONS = {"C0205131": "axial", "C0205123": "coronal", "C0205129": "sagittal"}
_PROJECTIONS = {"C0205123": "frontal", "C0205129": "lateral"}
_PLANES = {"CT": _SECTIONS, "MRI": _SECTIONS, "PET": _SECTIONS, "radiograph": _PROJECTIONS}
_SITES = (
    *("brain", "cervical spine", "thoracic spine", "lumbar spine"),
    *("shoulder", "elbow", "wrist", "hip", "knee", "ankle", "foot"),
)
"""Anatomy by which a study is called, in place of its region."""
_TOO_GENERAL = ("soft tissue", "muscle", "tendon", "ligament", "lymph node", "tooth", "rib")


def headline(
    scores: Sequence[ConceptScore],
    concepts: ConceptTable,
    *,
    said: Collection[str],
    confirmed: Collection[str] = (),
    modality: str | None = None,
) -> str:
    """Such as "Axial contrast-enhanced CT of the abdomen, showing the liver."

    `scores` are most probable first. `said` are the CUIs in the decoded captions, `confirmed` those that the user
    ticked, and `modality` one that is known from a DICOM header.
    """

    def sure(group: str) -> list[ConceptScore]:
        return [score for score in scores if score.group == group and score.probability >= SURE[group]]

    modalities = [modality] if modality else [score.cui for score in sure("modality")]
    details = [*sure("technique"), *(score for score in scores if score.group == "anatomy" and score.present)]
    study = _study(modalities[0] if modalities else None, details, sure("plane"), concepts)
    regions = sure("region")[:1]
    anatomy = [
        _in_sentence(score.name)
        for score in scores
        if score.group == "anatomy"
        and (score.cui in confirmed or (score.present and score.cui in said and _fits(score, regions, concepts)))
    ]
    site = next((name for name in anatomy if name in _SITES), _in_sentence(regions[0].name) if regions else None)
    shown = [f"the {name}" for name in anatomy if name not in (site, *_SITES, _IMPLIED.get(study))][:2]
    findings = [_in_sentence(score.name) for score in scores if score.group in FINDINGS and score.cui in confirmed]
    if not (modalities or site or shown or findings):
        return NOTHING_SURE
    sentence = study + (f" of the {site}" if site and not study.endswith(_NAME_THEIR_SITE) else "")
    sentence += f", showing {_listed(shown)}" if shown else ""
    sentence += f", with {_listed(findings)}" if findings else ""
    return f"{sentence[0].upper()}{sentence[1:]}."


def _study(modality: str | None, details: list[ConceptScore], planes: list[ConceptScore], table: ConceptTable) -> str:
    if modality is None:
        return "image"
    special = (_SPECIAL_STUDIES.get((modality, detail.cui)) for detail in details)
    noun = next(filter(None, special), None) or _STUDIES.get(modality) or _in_sentence(table[modality].name)
    plane = _PLANES.get(noun, {}).get(planes[0].cui) if planes else None
    enhanced = noun in ("CT", "MRI") and any(detail.cui == _CONTRAST for detail in details)
    return " ".join(filter(None, (plane, "contrast-enhanced" if enhanced else None, noun)))


def _fits(anatomy: ConceptScore, regions: list[ConceptScore], concepts: ConceptTable) -> bool:
    """A liver does not belong in a sentence about the head."""
    homes = {cui for cui in concepts.mentions(anatomy.name) if concepts[cui].group == "region"}
    return anatomy.name.lower() not in _TOO_GENERAL and (not homes or any(region.cui in homes for region in regions))


def _in_sentence(name: str) -> str:
    return name[0].lower() + name[1:] if name[1:2].islower() else name


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
