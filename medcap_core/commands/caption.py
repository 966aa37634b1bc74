"""medcap caption"""

import itertools
import sys
from functools import partial
from pathlib import Path

from medcap_core.captioner import Captioner
from medcap_core.errors import ImageError
from medcap_core.export import terminal
from medcap_core.export.records import Outcome
from medcap_core.imaging.dicom import DicomScan
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import View, parse_window
from medcap_core.imaging.sources import Source, from_paths
from medcap_core.parallel import image_pool
from medcap_core.progress import report, track
from medcap_core.result import NOTICE


def run(*, paths: list[Path], model: str, exact: bool, as_json: bool, sr: Path | None, frame: int, window: str) -> int:
    view = View(frame=frame, window=parse_window(window))
    sources, failed = list(from_paths(paths)), False
    with image_pool() as pool:
        done = pool.map(partial(_caption, Captioner(model, exact=exact), view=view, reporting=bool(sr)), sources)
        for outcome, document in track(done, "Captioning", total=len(sources), shown=not sys.stdout.isatty()):
            if sr and document:
                _write_new(sr, Path(outcome.file).name.removesuffix(".dcm"), document)
            if outcome.error:
                failed = True
                report(f"{terminal.printable(outcome.file)}: {outcome.error}")
            if as_json:
                print(outcome.to_json(), flush=True)
            elif outcome.result:
                print(terminal.describe(outcome.file, outcome.result), flush=True)
    if not as_json:
        report(f"{terminal.LEGEND} {NOTICE}")
    return int(failed)


def _caption(captioner: Captioner, source: Source, *, view: View, reporting: bool) -> tuple[Outcome, bytes | None]:
    """With a DICOM file's structured report, if `reporting`."""
    try:
        scan = open_scan(source.read())
        result = captioner.caption(scan, view)
        outcome = Outcome(file=source.name, result=result, frame=view.frame)
        if reporting and isinstance(scan, DicomScan):
            from medcap_core.export.report import structured_report  # highdicom is slow to import.

            return outcome, structured_report(scan, outcome, result)
    except ImageError as error:
        return Outcome(file=source.name, error=str(error)), None
    return outcome, None


def _write_new(folder: Path, stem: str, report: bytes) -> None:
    """Every series has its IM0001, so a name that is taken gets a number."""
    folder.mkdir(parents=True, exist_ok=True)
    names = (f"{stem}{f'-{number}' * (number > 1)}.sr.dcm" for number in itertools.count(1))
    with next(folder / name for name in names if not (folder / name).exists()).open("xb") as file:
        file.write(report)
