import pytest
from PIL import Image

from medcap_core.imaging.degrade import degrade
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import render
from medcap_core.imaging.quality import FAULTS, measure_quality
from medcap_core.imaging.samples import read_sample


@pytest.mark.parametrize("fault", FAULTS)
def test_each_degradation_is_detected(fault):
    picture = render(open_scan(read_sample("Shoulder MRI"))).image
    assert fault not in measure_quality(picture).faults
    assert fault in measure_quality(degrade(picture, fault, 0.5)).faults
    assert degrade(picture, fault, 0) is picture


@pytest.mark.parametrize("size", [(1, 1), (2000, 3), (40, 40)])
def test_a_blank_of_any_shape_has_no_contrast(size):
    assert list(measure_quality(Image.new("L", size)).faults) == ["blur"]
    assert all(degrade(Image.new("L", size), fault, 1).width for fault in FAULTS)
