import pytest

from medcap_core.corpus.manifest import MANIFEST
from medcap_core.result import ConceptScore
from medcap_core.text.concepts import ConceptTable
from medcap_core.text.headline import NOTHING_SURE, headline
from medcap_core.text.support import backed_concepts, is_supported

TABLE = ConceptTable.read(MANIFEST / "concepts.csv")
CUI = {concept.name: concept.cui for concept in TABLE}


def scores(names):
    """A name that ends in "?" is unsure."""
    chances = {CUI[name.rstrip("?")]: 0.4 if name.endswith("?") else 0.9 for name in names.split(", ")}
    return [ConceptScore(cui, TABLE[cui].name, TABLE[cui].group, chance, True) for cui, chance in chances.items()]


@pytest.mark.parametrize(
    ("names", "sentence"),
    [
        ("CT, Axial, Contrast used, Abdomen", "Axial contrast-enhanced CT of the abdomen."),
        ("CT, Abdomen, Liver, Spleen?, Mass", "CT of the abdomen, showing the liver and the spleen."),
        ("X-ray, Sagittal or lateral, Lower limb, Knee", "Lateral radiograph of the knee."),
        ("X-ray, Axial, Chest, Contrast used, Stent", "Radiograph of the chest."),
        ("MRI, Axial?, Head, Liver", "MRI of the head."),
        ("Ultrasound, Echocardiography, Chest", "Echocardiogram."),
        ("X-ray, Coronal or frontal, Head, Tooth", "Radiograph of the teeth."),
        ("X-ray, Head, Tooth, Panoramic radiograph", "Panoramic radiograph."),
        ("Angiography, Chest, Coronary artery", "Coronary angiogram."),
        ("CT?, Head", "Image of the head."),
        ("CT?, Head?, Fracture", NOTHING_SURE),
    ],
)
def test_only_what_is_sure_is_said_and_never_a_finding(names, sentence):
    assert headline(scores(names), TABLE, said=CUI.values()) == sentence


def test_anatomy_must_be_in_a_caption_too():
    assert headline(scores("CT, Abdomen, Liver"), TABLE, said=()) == "CT of the abdomen."


def test_the_header_and_the_user_outrank_the_model():
    sentence = headline(
        scores("CT, Chest, Pneumothorax"), TABLE, said=(), confirmed=[CUI["Pneumothorax"]], modality=CUI["X-ray"]
    )
    assert sentence == "Radiograph of the chest, with pneumothorax."


def test_unsupported_words():
    words = ["CT", "of", "the", "left", "hip", "shows", "a", "mass", "in", "liver"]
    backed = backed_concepts(scores("CT, Pelvis, Hip, Mass?"))
    marks = zip(words, TABLE.mentions_by_word(words), strict=True)
    assert [word for word, named in marks if not is_supported(word, named, backed, TABLE)] == ["left", "mass", "liver"]
