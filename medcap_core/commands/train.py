"""medcap train"""

import os
import shutil
from pathlib import Path

from medcap_core.corpus.cases import Corpus
from medcap_core.errors import ModelError
from medcap_core.models.catalogue import RECORD_FILE
from medcap_core.progress import report
from medcap_core.training.pipeline import train
from medcap_core.training.settings import configure


def run(
    *,
    corpus: Path,
    model: str,
    out: Path,
    settings: Path | None,
    changes: list[str],
    cache: Path | None,
    overwrite: bool,
) -> None:
    if (out / RECORD_FILE).exists() and not overwrite:
        raise ModelError(f"{out} already holds a checkpoint. Choose another folder, or pass --overwrite.")
    config = configure(model, settings, changes)
    scratch = out.resolve().with_name(f"{out.resolve().name}.partial")
    train(Corpus(corpus), config, out, cache=cache or scratch)
    if os.environ.get("RANK", "0") == "0":
        if cache is None:
            shutil.rmtree(scratch)
        report(f"Saved {out}")
