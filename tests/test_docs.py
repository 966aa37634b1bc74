import re
import shlex

import pytest

from medcap_core.cli import _parser, main
from medcap_core.imaging.samples import read_sample
from scripts.score_tables import MODEL_CARD, with_current_tables
from tests.making import ROOT, SHAPES, encoded, shape, shape_caption

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BRIEF = [
    "--set=classifier.views=1",
    "--set=decoder.views=1",
    "--set=classifier.schedule.epochs=1",
    "--set=decoder.schedule.epochs=1",
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    return [
        shlex.split(line, comments=True)[1:]
        for block in blocks(page, "sh")
        for line in block.splitlines()
        if line.startswith("medcap ")
    ]


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """The files that the examples speak of."""
    monkeypatch.chdir(tmp_path)
    files = {name: read_sample("Head CT") for name in ("scan.dcm", "study/IM1")}
    files["MRCONSO.RRF"] = "".join(
        f"{cui}|ENG|P|L|PF|S|Y|A||||M|T|D|{name}|0|N||\n" for cui, name in SHAPES.items()
    ).encode()
    for split, numbers in (("Training", range(4)), ("Validation", range(4, 6))):
        cases = [(f"synpic{number}", *list(SHAPES.items())[number % 2]) for number in numbers]
        files |= {
            f"ImageCLEF2021/{split}-Images/{name}.jpg": encoded(shape(kind, name), "JPEG") for name, _, kind in cases
        }
        files[f"ImageCLEF2021/{split}_Set_Concepts.csv"] = "".join(
            f"{name}\t{cui}\n" for name, cui, _ in cases
        ).encode()
        files[f"ImageCLEF2021/{split}_Set_Caption.csv"] = "".join(
            f"{name}\t{shape_caption(kind)}\n" for name, _, kind in cases
        ).encode()
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "made"),
    [
        ("cli.md", ["scan.png", "reports/IM1.sr.dcm"]),
        ("own-data.md", ["clef.json", "run/captions.csv", "mine/model.json"]),
    ],
)
def test_the_examples_run(workplace, paper, name, made):
    page = ROOT / "docs" / name
    (workplace / "settings.toml").write_text("".join(blocks(page, "toml")))
    for command in commands(page):
        assert main(command + BRIEF * (command[0] == "train")) == 0, command
    for code in blocks(page, "python"):
        exec(code, {})
    assert all((workplace / path).exists() for path in made)


def test_commands_too_long_to_run_here_at_least_parse():
    parsed = [_parser().parse_args(command).run for page in PAGES for command in commands(page)]
    assert {"train:run", "corpus:download"} <= set(parsed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_model_card_holds_the_shipped_results():
    text = MODEL_CARD.read_text(encoding="utf-8")
    assert with_current_tables(text) == text, "stale: run `make results`"
