import pytest

from medcap_core.text.concepts import Concept, ConceptTable
from medcap_core.text.marking import absent_from, differing
from medcap_core.text.semantic import name_rows, ten_concepts
from medcap_core.text.tokens import significant_stems, split_words, tokenize
from medcap_core.text.visible import tells_the_unseen, visible_sentence
from medcap_core.text.vocabulary import PAD, UNKNOWN, Vocabulary


def test_tokens():
    assert tokenize("T2\u2011weighted MRI: a 3.5 cm cyst (arrow).") == [
        "t2-weighted",
        "mri",
        "a",
        "3.5",
        "cm",
        "cyst",
        "arrow",
    ]
    assert significant_stems(tokenize("Nodules in the lungs")) == ["nodul", "lung"]


def test_the_vocabulary_is_sorted_and_keeps_acronyms():
    vocabulary = Vocabulary.build(
        map(split_words, ["Axial CT", "Axial CT again", "T1 T1"]), required=["zone"], min_count=2
    )
    assert vocabulary.spellings[4:] == ("axial", "CT", "T1", "zone")
    assert vocabulary.encode(["ct", "again"]) == [5, UNKNOWN]


def test_concepts_become_ten_rows_of_nine_words():
    table = ConceptTable([Concept("C1", "Upper lobes of the lung"), Concept("C2", "CT")])
    rows = name_rows(table, Vocabulary(["ct", "lobe", "lung", "upper"]))
    assert [rows[i] for i in ten_concepts([1, 0])] == [[4] + [PAD] * 8] + [[7, 5, 6] + [PAD] * 6] * 9
    assert [rows[i] for i in ten_concepts([])] == [[PAD] * 9] * 10


def test_mentions_skip_negations_and_span_words():
    table = ConceptTable(
        [Concept("X", "", "", "x rays?"), Concept("E", "", "", "pleural effusion"), Concept("M", "", "", "mass")]
    )
    assert table.mentions("X-ray: no mass, but a pleural effusion") == {"X", "E"}
    assert table.mentions_by_word(["X-ray", "of", "pleural", "effusion", "without", "mass"]) == [
        {"X"},
        set(),
        {"E"},
        {"E"},
        set(),
        set(),
    ]


def test_marking():
    assert absent_from(["the", "left", "X-ray", "the"], "The right x ray.") == [1, 3]
    assert differing(["a", "big", "cyst"], ["a", "cyst", "here"]) == [1]


@pytest.mark.parametrize(
    ("caption", "kept"),
    [
        ("Fig. 2: CT of a 45-year-old man shows a 3 x 2.5 cm cyst (arrow). It grew.", "CT shows a cyst"),
        ("Knee MRI. A tear at L4, marked by the white arrows", "Knee MRI A tear at L4,"),
    ],
)
def test_what_one_picture_cannot_tell_is_cut(caption, kept):
    assert visible_sentence(caption) == kept


def test_levels_and_sequences_are_not_measurements():
    assert all(map(tells_the_unseen, ["3cm", "12", "45-year-old", "arrowhead", "months", "fig", "two-week"]))
    assert not any(map(tells_the_unseen, ["t1", "c5", "l4-5", "t2-weighted", "3d", "four-chamber"]))
