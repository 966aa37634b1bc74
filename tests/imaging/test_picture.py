import numpy as np
import pytest

from medcap_core.errors import ImageError
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import parse_window, render
from medcap_core.imaging.windows import PRESETS, Window
from tests.making import RAMP, dicom, shown

HOUNSFIELD = np.array([[-1000, -160, 40, 240, 1500]])


def ct(**attributes):
    return dicom(
        (HOUNSFIELD + 1024).astype(np.uint16), Modality="CT", RescaleSlope=1, RescaleIntercept=-1024, **attributes
    )


def test_a_ct_with_no_window_gets_a_clinical_one():
    assert shown(ct()).tolist() == [[0, 0, 128, 255, 255]]
    assert render(open_scan(ct(BodyPartExamined="HEAD"))).window == PRESETS["brain"]
    assert render(open_scan(ct(WindowCenter=0, WindowWidth=99))).window.width == 99


def test_stored_falls_back_on_the_range():
    assert shown(ct(), window="stored").tolist() == [[0, 86, 106, 126, 255]]


def test_presets_need_hounsfield_units():
    assert shown(ct(), window="Lung").tolist() == [[60, 202, 236, 255, 255]]
    for data in (dicom(RAMP, Modality="MR"), ct(ImageType=["ORIGINAL", "PRIMARY", "LOCALIZER"])):
        with pytest.raises(ImageError, match="Hounsfield"):
            shown(data, window="lung")


def test_invert_and_crop():
    assert (shown(dicom(RAMP), invert=True, crop=(0.5, 0, 1, 0.25)) == 255 - RAMP[:4, 8:]).all()
    with pytest.raises(ImageError, match="crop"):
        shown(dicom(RAMP), crop=(0.5, 0, 0.5, 1))


def test_windows_as_people_type_them():
    assert parse_window("Soft tissue") == parse_window("soft_tissue") == "soft-tissue"
    assert parse_window("-600, 1500") == Window(-600, 1500)
    for text in ("liver", "40", "40,0", "nan,3"):
        with pytest.raises(ImageError):
            parse_window(text)
