"""A case's image, read as an upload would be."""

from PIL import Image

from medcap_core.corpus.cases import Case
from medcap_core.errors import CorpusError, ImageError
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import render


def case_picture(case: Case) -> Image.Image:
    if case.image is None:
        raise CorpusError(f"The case {case.id} names no image.")
    try:
        return render(open_scan(case.image)).image
    except ImageError as error:
        raise CorpusError(f"{case.image}: {error}") from None
