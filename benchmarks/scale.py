"""The long runs: a whole split, and time and memory at ten times the size."""

from dataclasses import replace
from pathlib import Path

from benchmarks.measuring import row, run_medcap, span
from medcap_core.corpus.cases import Corpus
from medcap_core.corpus.manifest import corpus_folder
from medcap_core.corpus.writing import write_cases, write_concepts

_QUICK_TRAINING = (
    *("encoder.size=14", "classifier.views=1", "classifier.schedule.epochs=1", "classifier.schedule.batch_size=256"),
    *("decoder.views=1", "decoder.schedule.epochs=1", "decoder.pretraining=none", "decoder.reinforcement=none"),
    *("classifier.kept_patches=1", "classifier.twin=none", "decoder.width=16", "decoder.hidden=16"),
)
"""Small pictures and a small LSTM save hours. What stays in memory for each case is the same at any size."""


def captioning(scratch: Path) -> None:
    images = [Path(str(case.image)).resolve() for case in Corpus(corpus_folder()).split("test")]
    for count in (1_000, 10_000):
        folder = scratch / f"files{count}"
        folder.mkdir()
        for number in range(count):
            (folder / str(number)).symlink_to(images[number % len(images)])
        seconds, memory = run_medcap("caption", folder, "--json")
        row(f"`medcap caption`, {count:,} files", f"{span(seconds)}, {memory:.0f} MB", target="linear, flat")


def evaluation(_: Path) -> None:
    row("`medcap evaluate`, 913 cases", span(run_medcap("evaluate", corpus_folder())[0]))


def training(scratch: Path) -> None:
    corpus = Corpus(corpus_folder())
    for times in (1, 10):
        folder = scratch / f"corpus{times}"
        write_concepts(folder / "concepts.csv", corpus.concepts)
        (folder / "images").symlink_to((corpus.folder / "images").resolve())
        cases = [
            replace(case, id=f"{case.id}/{copy}", image=folder / "images" / Path(str(case.image)).name)
            for copy in range(times)
            for case in corpus.cases
        ]
        write_cases(folder / "cases.csv", cases)
        _, memory = run_medcap("train", folder, "--out", folder / "model", *(f"--set={s}" for s in _QUICK_TRAINING))
        row(f"Peak memory of `medcap train`, {len(cases):,} cases", f"{memory:.0f} MB", target="bounded")
