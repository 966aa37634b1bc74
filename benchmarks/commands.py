"""The other commands, on small and large inputs."""

import csv
from pathlib import Path

from pydicom import dcmread

from benchmarks.inputs import as_dicom, unseen_files
from benchmarks.measuring import row, run_medcap, span
from medcap_core.corpus.cases import Corpus
from medcap_core.corpus.manifest import corpus_folder


def run(scratch: Path) -> None:
    (file,) = unseen_files(1)
    row("`medcap --help`", span(run_medcap("--help")[0]), target="1 s")
    for side, target in ((512, "1 s"), (3000, "")):
        (scratch / "in.dcm").write_bytes(as_dicom(file, side))
        row(
            f"`medcap render`, {side}x{side}",
            span(run_medcap("render", scratch / "in.dcm", "--out", scratch / "out.png")[0]),
            target=target,
        )
    oversized = dcmread(scratch / "in.dcm")
    oversized.Rows = oversized.Columns = 20_000
    oversized.save_as(scratch / "in.dcm")
    row(
        "Refusing 400 megapixels",
        span(run_medcap("render", scratch / "in.dcm", "--out", scratch / "out.png")[0]),
        target="1 s",
    )
    cases = [case for case in Corpus(corpus_folder()).cases if case.caption][:2000]
    (scratch / "own").mkdir()
    with (scratch / "own/captions.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows((case.id, case.caption) for case in cases)
    for case in cases:
        (scratch / "own" / f"{case.id}.jpg").symlink_to(Path(str(case.image)).resolve())
    row(
        "`medcap corpus import`, 2,000 cases",
        span(run_medcap("corpus", "import", scratch / "own", "--out", scratch / "imported")[0]),
    )
