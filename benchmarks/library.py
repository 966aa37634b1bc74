"""The Python API, and `medcap caption` on a folder."""

import statistics
from io import BytesIO
from pathlib import Path

from PIL import Image

from benchmarks.inputs import as_dicom, unseen_files
from benchmarks.measuring import median_time, row, run_medcap, span, timed
from benchmarks.plain import PlainPaper
from medcap_core.captioner import Captioner, Evidence
from medcap_core.explain import explain
from medcap_core.export.records import Outcome
from medcap_core.export.report import structured_report
from medcap_core.imaging.dicom import DicomScan
from medcap_core.result import DECODINGS

_TARGETS = {"default": (3, 0.4), "paper": (2, 0.6)}


def run(scratch: Path) -> None:
    files, plain = unseen_files(20), PlainPaper()
    pictures = [Image.open(BytesIO(file)).convert("RGB") for file in files]
    baseline, forward = median_time(plain.caption, files), median_time(plain.encode, pictures)
    folder = scratch / "folder"
    folder.mkdir()
    for number, file in enumerate(unseen_files(101)):
        (folder / f"{number}.jpg").write_bytes(file)
    for name, (speed_up, share) in _TARGETS.items():
        captioner = Captioner(name)
        one = median_time(captioner.caption, files)
        row(f"One image, `{name}`", f"{span(one)}, {baseline / one:.1f}x", span(baseline), f"{speed_up}x")
        first, whole = (
            run_medcap("caption", path, "--json", "--model", name)[0] for path in (folder / "0.jpg", folder)
        )
        further = (whole - first) / 100
        row(
            f"Each further image in a folder, `{name}`",
            f"{span(further)}, {further / forward:.2f}",
            f"VGG-16: {span(forward)}",
            str(share),
        )
        row(f"`medcap caption` of one file, `{name}`", span(first))
        _decodings(captioner, [captioner.look(picture) for picture in pictures])
    _extras(Captioner(), files, pictures)


def _decodings(captioner: Captioner, evidence: list[Evidence]) -> None:
    def words(seen: Evidence, widths: list[int]) -> list[tuple[int, ...]]:
        return [found.words for found in captioner.model.write(seen.pooled, seen.probabilities, widths).values()]

    def in_turn(seen: Evidence) -> list[tuple[int, ...]]:
        return [words(seen, [width])[0] for width in DECODINGS.values()]

    widths = list(DECODINGS.values())
    together, apart = median_time(lambda seen: words(seen, widths), evidence), median_time(in_turn, evidence)
    same = statistics.fmean(words(seen, widths) == in_turn(seen) for seen in evidence)
    row(
        f"Four decodings together, `{captioner.name}`",
        f"{span(together)}, {apart / together:.1f}x, {same:.0%} the same",
        span(apart),
        "2x",
    )


def _extras(captioner: Captioner, files: list[bytes], pictures: list[Image.Image]) -> None:
    def mapped(picture: Image.Image) -> bool:
        evidence = captioner.look(picture)
        cui = next(score.cui for score in captioner.scores(evidence.probabilities) if score.group == "anatomy")
        return explain(captioner, picture, evidence, cui).passed

    passed: list[bool] = []
    seconds = median_time(lambda picture: passed.append(mapped(picture)), pictures)
    row(
        "Heat map of the leading anatomy, with its masking check",
        f"{span(seconds)}, {sum(passed)} of {len(passed)} pass",
    )
    pooled = captioner.look(pictures[0]).pooled
    row("Similar cases", f"{1000 * median_time(lambda count: captioner.model.nearest(pooled, count), [4] * 9):.1f} ms")
    scan = DicomScan(as_dicom(files[0], 512))
    result = captioner.caption(scan)
    row(
        "Structured report",
        span(median_time(lambda outcome: structured_report(scan, outcome, result), [Outcome(file="a")] * 5)),
    )
    large = as_dicom(files[1], 3000)
    row("A 3000x3000 16-bit DICOM, by the library", span(timed(lambda: captioner.caption(large))))
