"""An evaluation as text for a terminal, and as ImageCLEF submission files."""

import csv
from pathlib import Path

import pandas as pd

from medcap_core.evaluation.categories import CATEGORIES, CaseTable
from medcap_core.evaluation.metrics import LABELS, distinct_share
from medcap_core.evaluation.results import BASELINES, Evaluation
from medcap_core.evaluation.tables import Scoreboard
from medcap_core.files import replacing
from medcap_core.result import DECODING_LABELS


def score_report(board: Scoreboard) -> str:
    evaluation = board.evaluation
    scores = {LABELS[name]: estimate for name, estimate in board.model_scores.items()}
    scores |= {f"Concept F1. {BASELINES[name]}": estimate for name, estimate in board.baseline_concept_f1.items()}
    lines = [f"{evaluation.model} on {len(evaluation.cases):,} {evaluation.split} cases, with 95% intervals", ""]
    lines += [f"{label:42}{estimate:.3f}" for label, estimate in scores.items()]
    if board.caption_scores:
        columns = {
            (DECODING_LABELS | BASELINES)[system]: {LABELS[name]: f"{e:.3f}" for name, e in estimates.items()}
            | {"Distinct captions": f"{distinct_share(evaluation, system):.3f}"}
            for system, estimates in board.caption_scores.items()
        }
        table, cases = pd.DataFrame(columns), CaseTable(board)
        lines += ["", table.to_string(line_width=130), "", "Error categories, for beam 5:"]
        lines += [cases.category_effect(category, "beam5", "rouge_1") for category in CATEGORIES]
        lines.append(cases.modality_effect("beam5", "rouge_1"))
    return "\n".join(lines)


def write_submission(evaluation: Evaluation, folder: Path) -> None:
    """The concepts called present and the beam-5 captions, in the corpus's order."""
    tables = {
        "concepts.csv": ("CUIs", [";".join(case.present) for case in evaluation.cases]),
        "captions.csv": ("Caption", [case.decodings["beam5"].text for case in evaluation.cases]),
    }
    for name, (column, cells) in tables.items():
        with replacing(folder / name) as partial, partial.open("w", encoding="utf-8", newline="") as file:
            rows = zip((case.id for case in evaluation.cases), cells, strict=True)
            csv.writer(file, lineterminator="\n").writerows([("ID", column), *rows])
