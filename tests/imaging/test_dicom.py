from io import BytesIO

import imagecodecs
import numpy as np
import pytest
from pydicom import FileMetaDataset, dcmwrite, uid
from pydicom.encaps import encapsulate
from pydicom.pixels import convert_color_space

from medcap_core.errors import ImageError
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import render
from tests.making import RAMP, dataset, dicom, encoded, item, lut, saved, shown

WIDE = RAMP.astype(np.uint16)
RED = np.full((16, 16, 3), (200, 30, 60), np.uint8)


def compressed(made, syntax, *codestreams):
    made.file_meta.TransferSyntaxUID = syntax
    made.PixelData = encapsulate(list(codestreams))
    made["PixelData"].VR = "OB"
    return saved(made)


@pytest.mark.parametrize("shape", [{}, {"PresentationLUTShape": "INVERSE"}])
def test_monochrome1_is_inverted_once_after_the_window(shape):
    window = {"WindowCenter": 50, "WindowWidth": 100}
    picture = shown(dicom(RAMP, "MONOCHROME1", **window, **shape))
    assert (picture == 255 - shown(dicom(RAMP, **window))).all()
    assert (picture.flat[0], picture.flat[100]) == (255, 0)


def test_a_window_is_not_undone_by_scaling():
    picture = shown(dicom(WIDE, WindowCenter=500, WindowWidth=1000))
    assert (picture.min(), picture.max()) == (0, 65)


def test_a_file_is_recognised_by_content(tmp_path):
    for name, data in {
        "IM000001": dicom(RAMP),
        "1.2.840.1.5": dicom(RAMP),
        "x.png": dicom(RAMP),
        "x.dcm": encoded(RAMP),
    }.items():
        (tmp_path / name).write_bytes(data)
        assert (shown(tmp_path / name) == RAMP).all()


@pytest.mark.parametrize(("implicit", "little"), [(True, True), (False, True), (False, False)])
def test_no_preamble_or_file_meta(implicit, little):
    made, file = dataset(RAMP), BytesIO()
    made.file_meta = FileMetaDataset()
    dcmwrite(file, made, implicit_vr=implicit, little_endian=little, force_encoding=True)
    assert b"DICM" not in file.getvalue()
    assert (shown(file.getvalue()) == RAMP).all()


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"notes " * 99, "not a DICOM"), (b"%PDF-1.7" * 99, "a PDF"), (bytes(999), "not a DICOM")],
)
def test_other_files_are_refused(data, cause):
    with pytest.raises(ImageError, match=cause):
        open_scan(data)


def test_ybr_is_converted_exactly_once():
    plain = encoded(RED, "JPEG", quality=100)
    adobe = plain[:2] + b"\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x01" + plain[20:]
    files = [
        dicom(convert_color_space(RED, "RGB", "YBR_FULL"), "YBR_FULL"),
        compressed(dataset(RED, "YBR_FULL"), uid.JPEGBaseline8Bit, plain),
        compressed(dataset(RED, "RGB"), uid.JPEGBaseline8Bit, plain),
        compressed(dataset(RED, "YBR_FULL"), uid.JPEGBaseline8Bit, adobe),
        compressed(dataset(RED, "RGB"), uid.JPEGBaseline8Bit, encoded(RED, "JPEG", quality=100, keep_rgb=True)),
    ]
    for data in files:
        assert np.abs(shown(data) - RED).max() <= 2


@pytest.mark.parametrize(
    ("entries", "bits"),
    [(WIDE.ravel() * 257, 16), (WIDE.ravel(), 16), (RAMP.ravel(), 8)],
    ids=["16", "8 in 16", "packed"],
)
def test_a_palette_is_applied_and_reduced(entries, bits):
    made = dataset(RAMP, "PALETTE COLOR")
    for colour, values in {"Red": entries, "Green": entries[::-1], "Blue": entries * 0}.items():
        made.add_new(f"{colour}PaletteColorLookupTableDescriptor", "US", [256, 0, bits])
        made.add_new(f"{colour}PaletteColorLookupTableData", "OW", values.tobytes())
    assert (shown(saved(made)) == np.dstack([RAMP, 255 - RAMP, 0 * RAMP])).all()


def test_enhanced_frames_use_their_own_or_the_shared_groups():
    shared = item(
        PixelValueTransformationSequence=[item(RescaleSlope=1, RescaleIntercept=-1000)],
        FrameVOILUTSequence=[item(WindowCenter=-872, WindowWidth=256)],
    )
    own = item(FrameVOILUTSequence=[item(WindowCenter=-744, WindowWidth=512)])
    data = dicom(
        np.stack([WIDE, WIDE]), SharedFunctionalGroupsSequence=[shared], PerFrameFunctionalGroupsSequence=[item(), own]
    )
    assert (shown(data) == RAMP).all()
    assert shown(data, frame=2).max() == 127


def test_a_voi_lut_follows_the_rescale():
    table = lut(-500, np.arange(512)[::-1] // 2, bits=8)
    assert (shown(dicom(WIDE, RescaleSlope=2, RescaleIntercept=-500, VOILUTSequence=table)) == 255 - RAMP).all()


def test_a_window_of_width_zero_gives_the_range_of_the_data():
    assert (shown(dicom(WIDE + 900, WindowCenter=10, WindowWidth=0)) == RAMP).all()


def test_a_window_narrower_than_one_is_exact():
    data = dicom(WIDE, RescaleSlope=0.001, RescaleIntercept=0, WindowCenter=0.255, WindowWidth=0.51)
    assert np.abs(shown(data) - RAMP / 2).max() <= 0.51


def test_a_window_that_misses_the_data_is_replaced_and_said_to_be():
    picture = render(open_scan(dicom(WIDE, WindowCenter=9000, WindowWidth=100)))
    assert (np.asarray(picture.image) == RAMP).all()
    assert "misses" in picture.warnings[0]


@pytest.mark.parametrize(("representation", "value"), [("SS", -2000), ("US", 63536)])
def test_padding_is_left_out_of_the_range(representation, value):
    made = dataset(np.vstack([RAMP.astype(np.int16), np.full((1, 16), -2000, np.int16)]))
    made.add_new("PixelPaddingValue", representation, value)
    assert (shown(saved(made)) == np.vstack([RAMP, np.zeros((1, 16))])).all()


@pytest.mark.parametrize(
    ("attributes", "size"),
    [
        ({"PixelSpacing": [2, 1]}, (32, 16)),
        ({"ImagerPixelSpacing": [0.5, 1]}, (16, 32)),
        ({"PixelAspectRatio": [3, 2]}, (24, 16)),
        ({"PixelSpacing": [0, 0]}, (16, 16)),
    ],
)
def test_pixels_are_made_square(attributes, size):
    assert shown(dicom(RAMP, **attributes)).shape == size


@pytest.mark.parametrize(("modality", "expected"), [("XA", RAMP), ("RF", RAMP), ("CR", 255 - RAMP)])
def test_a_modality_lut_is_not_for_display_on_xa_or_xrf(modality, expected):
    assert (shown(dicom(RAMP, Modality=modality, ModalityLUTSequence=lut(0, np.arange(256)[::-1]))) == expected).all()


def test_empty_attributes_are_as_good_as_absent():
    empty = dict.fromkeys(("RescaleSlope", "RescaleIntercept", "WindowCenter", "WindowWidth", "NumberOfFrames"))
    assert (shown(dicom(RAMP, VOILUTSequence=[], ModalityLUTSequence=[item()], **empty)) == RAMP).all()


def test_a_sigmoid_window():
    picture = shown(dicom(RAMP, WindowCenter=128, WindowWidth=64, VOILUTFunction="SIGMOID"))
    assert np.abs(picture - 255 / (1 + np.exp(-4 * (RAMP - 128.0) / 64))).max() <= 0.51


@pytest.mark.parametrize("syntax", [uid.RLELossless, uid.JPEGLSLossless, uid.JPEG2000Lossless])
def test_lossless_compression_gives_the_same_picture(syntax):
    pixels = np.tile(WIDE * 16, (4, 4))
    made = dataset(pixels, bits=12)
    made.compress(syntax)
    assert (shown(saved(made)) == shown(dicom(pixels, bits=12))).all()


@pytest.mark.parametrize(
    ("syntax", "options"), [(uid.JPEGExtended12Bit, {"level": 100}), (uid.JPEGLosslessSV1, {"lossless": True})]
)
def test_twelve_bit_jpeg(syntax, options):
    codestream = imagecodecs.jpeg8_encode(WIDE * 16, bitspersample=12, **options)
    assert np.abs(shown(compressed(dataset(WIDE, bits=12), syntax, bytes(codestream))) - RAMP).max() <= 1


def test_only_the_wanted_frame_is_decoded():
    whole = encoded(RAMP, "JPEG", quality=100)
    data = compressed(dataset(np.stack([RAMP, RAMP])), uid.JPEGBaseline8Bit, whole[:-40], whole)
    assert np.abs(shown(data, frame=2) - RAMP).max() <= 2
    with pytest.raises(ImageError, match="cut short"):
        shown(data, frame=1)
    with pytest.raises(ImageError, match="has 2 frames"):
        shown(data, frame=3)


def test_video_is_refused_by_name():
    with pytest.raises(ImageError, match="MPEG2"):
        shown(compressed(dataset(RAMP), uid.MPEG2MPML, b"video!"))
