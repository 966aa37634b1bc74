"""What the benchmarks are run on."""

import random
from io import BytesIO

import numpy as np
from PIL import Image
from pydicom import dcmread

from medcap_core.corpus.cases import Corpus
from medcap_core.corpus.manifest import corpus_folder
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import render
from medcap_core.imaging.samples import read_sample


def unseen_files(count: int) -> list[bytes]:
    """Images of the test split, on which nothing was tuned."""
    cases = random.Random(0).sample(Corpus(corpus_folder()).split("test"), count)
    return [case.image.read_bytes() for case in cases if case.image]


def as_dicom(file: bytes, side: int, frames: int = 1) -> bytes:
    """A 16-bit DICOM of that picture, with noise so that it compresses like a real one."""
    grey = np.asarray(render(open_scan(file)).image.convert("L").resize((side, side), Image.Resampling.BICUBIC))
    pixels = grey.astype(np.uint16) * 15 + np.random.default_rng(0).integers(0, 60, grey.shape, dtype=np.uint16)
    dataset, out = dcmread(BytesIO(read_sample("Head CT"))), BytesIO()
    for keyword in ("RescaleSlope", "RescaleIntercept", "WindowCenter", "WindowWidth", "PixelPaddingValue", "Modality"):
        delattr(dataset, keyword)
    dataset.set_pixel_data(np.stack([pixels] * frames) if frames > 1 else pixels, "MONOCHROME2", 12)
    dataset.save_as(out)
    return out.getvalue()
