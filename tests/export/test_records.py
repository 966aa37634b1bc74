import csv
import json
from io import StringIO

from medcap_core.export.records import Outcome, to_csv
from medcap_core.export.terminal import describe
from tests.making import result


def test_cells_that_a_spreadsheet_would_run_stay_text():
    names = ["=1+1", "+1", "-1", "@A1", "\t=1", " =1", "a;=1", 'Bj\u00f6rk, "x"']
    outcomes = [
        Outcome(file="bad", error="No."),
        *(Outcome(file=name, result=result(), edited_caption=name) for name in names),
    ]
    rows = list(csv.DictReader(StringIO(to_csv(outcome.to_row() for outcome in outcomes).decode("utf-8-sig"))))
    expected = [*(f"'{name}" for name in names[:6]), *names[6:]]
    assert [row["file"] for row in rows[1:]] == [row["caption"] for row in rows[1:]] == expected
    assert rows[0]["error"] == "No."


def test_an_edit_keeps_the_models_own_headline_beside_it():
    record = json.loads(Outcome(file="a", result=result(), edited_caption="Mine.").to_json())
    assert (record["caption"], record["model_caption"]) == ("Mine.", "CT of the head.")


def test_the_terminal_marks_unsupported_words_and_defuses_names():
    text = describe("a\x1b[2J", result())
    assert "CT [mass]" in text
    assert "\x1b" not in text
    assert "mass" not in describe("a", result(in_domain=False, caption=None))
