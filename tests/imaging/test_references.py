import csv

import numpy as np
import pytest
from PIL import Image

from medcap_core.cli import main

REFUSALS = {
    "test-SR.dcm": "structured report",
    "rtplan.dcm": "RT plan",
    "waveform_ecg.dcm": "ECG",
    "DICOMDIR": "DICOMDIR index",
    "MR_truncated.dcm": "cut short",
    "emri_small_jpeg_2k_lossless_too_short.dcm": "cut short",
}


def test_public_files_match_their_reference_pictures(shared, tmp_path):
    with (shared / "dicom/manifest.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["expect"] == "render"]
    differences = {}
    for row in rows:
        out = tmp_path / "out.png"
        assert main(["render", str(shared / "dicom/files" / row["file"]), "--out", str(out), "--window", "stored"]) == 0
        reference = Image.open(shared / "dicom" / row["reference"]).convert("RGB")
        picture = Image.open(out).convert("RGB")
        assert picture.width / picture.height == pytest.approx(reference.width / reference.height, rel=0.01)
        resized = picture.resize(reference.size, Image.Resampling.LANCZOS)
        differences[row["file"]] = np.abs(np.asarray(resized, float) - np.asarray(reference, float)).mean()
    assert len(differences) == 37
    # That reference counts padding in its range.
    assert [name for name, difference in differences.items() if difference > 3] == ["CT1_JLSN.dcm"]


@pytest.mark.parametrize(("name", "cause"), REFUSALS.items())
def test_other_files_are_refused_by_cause(shared, tmp_path, capsys, name, cause):
    assert main(["render", str(shared / "dicom/files" / name), "--out", str(tmp_path / "out.png")]) == 1
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
