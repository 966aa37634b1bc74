import imagecodecs
import numpy as np
import pytest
from PIL import Image

from tests.making import RAMP, encoded, shown

WIDE = RAMP.astype(np.uint16)
COLOUR = np.dstack([RAMP, RAMP.T, 255 - RAMP])


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("values", [RAMP, WIDE * 257, WIDE * 16, WIDE + 32768], ids=["8", "16", "12 in 16", "offset"])
def test_grey_of_any_depth(kind, values):
    assert np.abs(shown(encoded(values, kind)) - RAMP).max() <= 1


def test_a_dim_picture_is_not_stretched():
    assert (shown(encoded(RAMP // 2)) == RAMP // 2).all()
    assert np.abs(shown(encoded((WIDE // 2 + 64) * 257)) - (RAMP // 2 + 64)).max() <= 1


@pytest.mark.parametrize("encode", [imagecodecs.png_encode, imagecodecs.tiff_encode])
@pytest.mark.parametrize("factor", [257, 16])
def test_sixteen_bit_colour(encode, factor):
    assert np.abs(shown(bytes(encode(COLOUR.astype(np.uint16) * factor))) - COLOUR).max() <= 1


def test_sixteen_bit_grey_with_alpha():
    alpha = np.where(RAMP < 128, 65535, 0).astype(np.uint16)
    assert (shown(bytes(imagecodecs.png_encode(np.dstack([WIDE * 257, alpha])))) == RAMP * (RAMP < 128)).all()


def test_floating_point_and_signed_tiff():
    assert (shown(encoded(RAMP.astype(np.float32) / 300, "TIFF")) == RAMP).all()
    assert (shown(bytes(imagecodecs.tiff_encode(RAMP.astype(np.int16) - 1000))) == RAMP).all()


@pytest.mark.parametrize("values", [RAMP, WIDE * 257])
def test_white_is_zero_tiff(values):
    assert (shown(bytes(imagecodecs.tiff_encode(values, photometric="miniswhite"))) == 255 - RAMP).all()


@pytest.mark.parametrize("mode", ["LA", "RGBA"])
def test_hidden_pixels_stay_hidden(mode):
    picture = Image.fromarray(RAMP).convert(mode)
    picture.putalpha(Image.fromarray(np.where(RAMP < 128, 255, 0).astype(np.uint8)))
    assert (shown(encoded(picture)) == RAMP * (RAMP < 128)).all()


def test_a_palette_with_a_transparent_entry():
    picture = Image.fromarray(np.array([[0, 1]], np.uint8)).convert("P")
    picture.putpalette([10, 200, 30, 255, 255, 255])
    assert shown(encoded(picture, transparency=1)).tolist() == [[[10, 200, 30], [0, 0, 0]]]


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_cmyk(kind):
    options = {"quality": 100} if kind == "JPEG" else {}
    assert np.abs(shown(encoded(Image.fromarray(COLOUR).convert("CMYK"), kind, **options)) - COLOUR).max() <= 3


@pytest.mark.parametrize(
    ("kind", "values"), [("JPEG", RAMP), ("PNG", RAMP), ("TIFF", RAMP), ("PNG", WIDE * 257), ("TIFF", WIDE * 257)]
)
def test_exif_orientation(kind, values):
    exif = Image.Exif()
    exif[0x0112] = 6
    options = {"quality": 100} if kind == "JPEG" else {}
    upright = shown(encoded(np.rot90(values[:, :8]), kind, exif=exif, **options))
    assert np.abs(upright - RAMP[:, :8]).max() <= 2


def test_tiff_pages_are_frames():
    data = encoded(RAMP, "TIFF", save_all=True, append_images=[Image.fromarray(255 - RAMP)])
    assert (shown(data, frame=2) == 255 - RAMP).all()
