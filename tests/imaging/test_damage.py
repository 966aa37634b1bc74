import os
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydicom import uid

from medcap_core.errors import ImageError
from medcap_core.imaging import isolation
from medcap_core.imaging.sources import from_upload
from medcap_core.imaging.study import arrange
from tests.making import RAMP, dataset, dicom, encoded, lut, saved, shown, zipped

PIXELS = np.tile(RAMP, (2, 2))


def in_syntax(syntax):
    made = dataset(PIXELS)
    if syntax.is_compressed:
        made.compress(syntax)
    made.file_meta.TransferSyntaxUID = syntax
    return saved(made)


FILES = {
    "native": dicom(
        PIXELS, WindowCenter=99, WindowWidth=200, PixelSpacing=[1, 1], RescaleSlope=1, VOILUTSequence=lut(0, [1, 2])
    ),
    **{
        s.keyword: in_syntax(s)
        for s in (uid.RLELossless, uid.JPEGLSLossless, uid.JPEG2000Lossless, uid.DeflatedExplicitVRLittleEndian)
    },
    **{kind: encoded(PIXELS, kind) for kind in ("PNG", "JPEG", "TIFF")},
    "zip": zipped({"a": dicom(RAMP)}),
}
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def outcome(data):
    (entry,) = arrange(from_upload("file", data))
    try:
        return entry.error or shown(entry.source.read())
    except ImageError as error:
        return str(error)


@pytest.mark.parametrize("kind", FILES)
@seeded
@given(st.data())
def test_a_cut_file_gives_the_whole_picture_or_a_sentence(kind, data):
    got = outcome(FILES[kind][: data.draw(st.integers(0, len(FILES[kind])))])
    assert got.startswith("This ") if isinstance(got, str) else (got == outcome(FILES[kind])).all()


@pytest.mark.parametrize("kind", FILES)
@seeded
@given(st.randoms(use_true_random=True))
def test_a_damaged_file_gives_a_picture_or_a_sentence(kind, rng):
    damaged = bytearray(FILES[kind])
    for _ in range(rng.randint(1, 4)):
        damaged[rng.randrange(len(damaged))] = rng.randrange(256)
    got = outcome(bytes(damaged))
    assert got.endswith(".") if isinstance(got, str) else got.size > 0


def test_a_decoder_that_aborts_harms_nothing_else():
    with pytest.raises(ImageError, match="damaged"):
        isolation.isolated(os.abort)
    assert (shown(FILES["PNG"]) == PIXELS).all()


def test_a_decoder_that_hangs_is_stopped(monkeypatch):
    monkeypatch.setattr(isolation, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(ImageError, match="damaged"):
        isolation.isolated(time.sleep, 600)
