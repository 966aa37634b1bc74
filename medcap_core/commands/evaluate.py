"""medcap evaluate"""

import json
from pathlib import Path

from medcap_core.captioner import Captioner
from medcap_core.corpus.cases import Corpus
from medcap_core.evaluation.evaluate import evaluate
from medcap_core.evaluation.tables import Scoreboard
from medcap_core.export.scores import score_report, write_submission
from medcap_core.parallel import image_pool


def run(
    *, corpus: Path, model: str, exact: bool, split: str, out: Path | None, submission: Path | None, as_json: bool
) -> None:
    cases = Corpus(corpus)
    with image_pool() as pool:
        evaluation = evaluate(Captioner(model, exact=exact), cases, split, pool=pool)
    if out:
        evaluation.save(out)
    if submission:
        write_submission(evaluation, submission)
    board = Scoreboard(evaluation)
    print(json.dumps(board.summary(), indent=2) if as_json else score_report(board))
