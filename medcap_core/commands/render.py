"""medcap render"""

from pathlib import Path

from medcap_core.errors import ImageError
from medcap_core.files import replacing
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import View, render
from medcap_core.progress import report


def run(*, file: Path, out: Path, frame: int, window: str) -> None:
    try:
        picture = render(open_scan(file), View(frame=frame, window=window))
    except ImageError as error:
        raise ImageError(f"{file}: {error}") from None
    if out.exists() and out.samefile(file):
        raise ImageError(f"{out} is the file being read. Choose another name for the picture.")
    for warning in picture.warnings:
        report(warning)
    with replacing(out) as partial:
        picture.image.save(partial, "PNG", compress_level=1)
