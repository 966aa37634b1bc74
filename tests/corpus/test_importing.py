import csv
from io import StringIO

import openpyxl
import pytest

from medcap_core.corpus.importing import import_corpus
from medcap_core.errors import CorpusError
from tests.making import RAMP, dicom, encoded, zipped

JPEG = encoded(RAMP, "JPEG")
ROWS = [
    ["im1", 'Axial CT, showing the "bird beak" sign; no mass'],
    ["im2", "Chest X-ray of a Sj\u00f6gren patient"],
    ["im3", '"Target" lesion at 45\u00b0, liver MRI'],
    ["im4", "Ultrasound, kidney"],
]
HEADER = ["id", "caption"]


def text(rows, **dialect):
    file = StringIO()
    csv.writer(file, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return file.getvalue()


def source(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def plain(folder, table, name="captions.csv", **options):
    images = {f"{row[0]}.jpg": JPEG for row in ROWS}
    return import_corpus(source(folder / "in", images | {name: table}), folder / "out", **options)


def test_captions_alone_are_labelled_by_pattern_and_split(tmp_path):
    corpus = plain(tmp_path, text([HEADER, *ROWS]))
    assert [[case.id, case.caption] for case in corpus.cases] == ROWS
    assert {corpus.concepts[cui].name for cui in corpus.cases[0].cuis} == {"Axial", "CT"}
    assert corpus.cases[0].unlabelled == {"region"}
    assert sorted(case.split for case in corpus.cases) == ["test", "train", "train", "valid"]


VARIANTS = {
    "tab": text([HEADER, *ROWS], delimiter="\t"),
    "semicolon": text([HEADER, *ROWS], delimiter=";"),
    "bom and crlf": "\ufeff" + text([HEADER, *ROWS], lineterminator="\r\n"),
    "utf-16": text([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "windows": text([HEADER, *ROWS]).encode("cp1252"),
    "header case": text([[" Image ID", "CAPTION"], *ROWS]),
    "no header": text(ROWS),
    "no header or quoting": "".join(f"{name}\t{caption}\n" for name, caption in ROWS),
    "title and blanks": text([["My cases, 2026"], [], HEADER, ROWS[0], ["", ""], *ROWS[1:], []]),
    "title and no header": text([["My cases"], *ROWS], delimiter=";"),
    "extensions": text([HEADER, *([f"{name}.JPG", caption] for name, caption in ROWS)]),
    "other columns": text(
        [["", "caption", "notes", "file"], *([n, row[1], "x", row[0]] for n, row in enumerate(ROWS))]
    ),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_table_as_people_save_it_gives_the_same_corpus(tmp_path, variant):
    assert plain(tmp_path / "a", VARIANTS[variant]).digest == plain(tmp_path / "b", text([HEADER, *ROWS])).digest


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Title"], [], HEADER, *ROWS):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert [[c.id, c.caption] for c in plain(tmp_path, (tmp_path / "t.xlsx").read_bytes(), "cases.xlsx").cases] == ROWS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("im9,Gone", "row 5: there is no image 'im9'"),
        ("im1.jpg,Again", "row 5: 'im1.jpg' is listed already, in captions.csv, row 2"),
        ("im4,", "row 5: 'im4' has no caption"),
        ("im4,Ultrasound, kidney", "row 5 has more cells"),
        ('im4,"Open', "row 5: a quotation mark"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(tmp_path, capsys, line, cause):
    with pytest.raises(CorpusError) as error:
        plain(tmp_path, text([HEADER, *ROWS[:3]]) + line)
    assert f"captions.csv, {cause}" in capsys.readouterr().err + str(error.value)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_bad_rows_can_be_skipped_but_not_in_silence(tmp_path, capsys):
    assert len(plain(tmp_path, text([HEADER, *ROWS, ["im9", "Gone"]]), skip_bad=True).cases) == 4
    assert "no image 'im9'" in capsys.readouterr().err


def test_an_existing_corpus_is_not_overwritten(tmp_path):
    plain(tmp_path, text(ROWS))
    with pytest.raises(CorpusError, match="already holds"):
        plain(tmp_path, text(ROWS))


def test_imageclef_2021_with_umls_names(tmp_path):
    files = {
        "Training_Set_Concepts.csv": "synpic1\tC0040405;C0000005\nsynpic2\tC0000005\n",
        "Training_Set_Caption.csv": "synpic1\tCT, axial\nsynpic2\tA cyst\n",
        "Validation_Set_Concepts.csv": "synpic3\tC0040405\r\n",
        "Validation_Set_Caption.csv": "synpic3\tAnother CT\r\n",
        **dict.fromkeys(
            ("Training-Images/synpic1.jpg", "Training-Images/synpic2.jpg", "Validation-Images/synpic3.jpg"), JPEG
        ),
        "Test-Images/synpic4.jpg": JPEG,
    }
    with pytest.raises(CorpusError, match="no name, such as C0000005"):
        import_corpus(source(tmp_path / "in", files), tmp_path / "out")
    names = (("FRE", "P", "Nom"), ("ENG", "S", "Synonym"), ("ENG", "P", "Preferred"))
    (tmp_path / "MRCONSO.RRF").write_text(
        "".join(f"C0000005|{a}|{b}|L|PF|S|Y|A||||M|T|D|{name}|0|N||\n" for a, b, name in names)
    )
    corpus = import_corpus(tmp_path / "in", tmp_path / "out", tables=[tmp_path / "MRCONSO.RRF"])
    assert [(c.id, c.split, c.caption, len(c.cuis)) for c in corpus.cases] == [
        *(("synpic1", "train", "CT, axial", 2), ("synpic2", "train", "A cyst", 1)),
        *(("synpic3", "valid", "Another CT", 1), ("synpic4", "test", "", 0)),
    ]
    assert [(c.name, c.group) for c in corpus.concepts] == [("Preferred", "other"), ("CT", "modality")]


def test_rocov2_with_zipped_images(tmp_path):
    files = {
        "cui_mapping.csv": 'CUI,Canonical name\nC0000005,"Name, with comma"\n',
        "license_information.csv": "ID,Link\nx,y\n",
    }
    for split in ("train", "valid", "test"):
        files |= {
            f"{split}_images.zip": zipped({f"{split}/R_{split}_1.jpg": JPEG}),
            f"{split}_captions.csv": f"ID,Caption\nR_{split}_1,Words\n",
            **dict.fromkeys(
                (f"{split}_concepts.csv", f"{split}_concepts_manual.csv"), f"ID,CUIs\nR_{split}_1,C0000005\n"
            ),
        }
    corpus = import_corpus(source(tmp_path / "in", files), tmp_path / "out")
    assert {(case.id, case.split) for case in corpus.cases} == {
        (f"R_{split}_1", split) for split in ("train", "valid", "test")
    }
    assert corpus.concepts["C0000005"].name == "Name, with comma"


def test_a_patients_images_share_a_split_and_their_identity_is_left_behind(tmp_path):
    files = {f"p{patient}/IM{n}": dicom(RAMP, PatientID=f"SECRET{patient}") for patient in range(5) for n in range(3)}
    files["captions.csv"] = text([[name, "A CT"] for name in files])
    corpus = import_corpus(source(tmp_path / "in", files), tmp_path / "out")
    assert len({(case.id[:2], case.split) for case in corpus.cases}) == 5
    assert {case.split for case in corpus.cases} == {"train", "valid", "test"}
    assert not any(b"SECRET" in path.read_bytes() for path in (tmp_path / "out").rglob("*.*"))
