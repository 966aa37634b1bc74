"""`python -m scripts.score_tables` rewrites the model card's table from assets/results."""

import re

from medcap_core.evaluation.metrics import LABELS, distinct_share
from medcap_core.evaluation.results import shipped_evaluation
from medcap_core.evaluation.tables import Scoreboard
from medcap_core.models.catalogue import SHIPPED
from medcap_core.paths import ROOT

MODEL_CARD = ROOT / "docs" / "models.md"


def with_current_tables(text: str) -> str:
    boards = [Scoreboard(shipped_evaluation(name)) for name in SHIPPED]
    scores = [board.model_scores | board.caption_scores["beam5"] for board in boards]
    baselines = [
        boards[0].caption_scores[name] | {"concept_f1": boards[0].baseline_concept_f1[name]}
        for name in ("blind", "neighbour")
    ]
    rows = [["", *(f"`{name}`" for name in SHIPPED), "No image", "Nearest image"], ["---"] * 6]
    rows += [
        [
            label,
            *(f"{score[metric]:.3f}" for score in scores),
            *(f"{b[metric].value:.3f}" if metric in b else "" for b in baselines),
        ]
        for metric, label in LABELS.items()
    ]
    systems = [*((board, "beam5") for board in boards), (boards[0], "blind"), (boards[0], "neighbour")]
    rows.append(
        ["Distinct captions", *(f"{distinct_share(board.evaluation, system):.3f}" for board, system in systems)]
    )
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return re.sub(r"(?<=<!-- scores -->\n).*(?=<!-- end -->)", f"{table}\n", text, flags=re.DOTALL)


if __name__ == "__main__":
    MODEL_CARD.write_text(with_current_tables(MODEL_CARD.read_text(encoding="utf-8")), encoding="utf-8")
