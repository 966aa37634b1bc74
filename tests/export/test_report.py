import shutil
import subprocess
from io import BytesIO

import highdicom as hd
import numpy as np
import pytest
from pydicom import uid

from medcap_core.export.records import Outcome
from medcap_core.export.report import structured_report
from medcap_core.imaging.opening import open_scan
from medcap_core.result import ConceptScore
from tests.making import RAMP, dataset, dicom, result, saved

LONG = ConceptScore("C0000001", "Tomographie \u00e0 \u00e9mission de positons " * 3, "other", 0.125, False)


def report(data, frame=1, **changes):
    made = result(concepts=(*result().concepts, LONG), **changes)
    return structured_report(
        open_scan(data), Outcome(file="x", result=made, frame=frame, edited_caption="Edited \u00e9"), made
    )


def stripped():
    made = dataset(
        RAMP, PatientSex="0000", StudyDate="1997.04.24", PatientBirthDate="unknown", AccessionNumber="9" * 40
    )
    del made.StudyInstanceUID, made.SeriesInstanceUID
    return saved(made)


def assert_valid(data, folder):
    if not (shutil.which("dciodvfy") and shutil.which("dsrdump")):
        pytest.skip("needs dciodvfy (dicom3tools) and dsrdump (dcmtk)")
    (folder / "sr.dcm").write_bytes(data)
    verdict = subprocess.run(["dciodvfy", folder / "sr.dcm"], capture_output=True, errors="replace").stderr
    assert "ComprehensiveSR" in verdict
    # A report must keep its study's UIDs, even where the source image's are under an illegal root.
    assert not [line for line in verdict.splitlines() if "Error" in line and 'root for UID - "999.' not in line]
    assert b"UNVERIFIED" in subprocess.run(["dsrdump", folder / "sr.dcm"], capture_output=True, check=True).stdout


def test_the_report_joins_the_study_and_holds_the_result():
    source = dataset(
        np.stack([RAMP, RAMP]),
        SpecificCharacterSet="ISO_IR 100",
        PatientName="M\u00fcller^Test",
        PatientID="7",
        SOPClassUID=uid.EnhancedCTImageStorage,
    )
    read = hd.sr.srread(BytesIO(report(saved(source), frame=2)))
    assert (read.PatientName, read.PatientID, read.StudyInstanceUID) == ("M\u00fcller^Test", "7", "1.2.3")
    assert (read.VerificationFlag, read.ContentTemplateSequence[0].TemplateIdentifier) == ("UNVERIFIED", "1500")
    (group,) = read.content.get_image_measurement_groups()
    assert [(m.name.value, m.name.scheme_designator, m.value) for m in group.get_measurements()] == [
        ("C0040405", "UMLS", 98),
        ("C0000001", "UMLS", 12.5),
    ]
    (image,) = group.source_images
    assert (image.referenced_sop_instance_uid, image.referenced_frame_numbers) == (source.SOPInstanceUID, [2])
    texts = {element.value for element in read.iterall() if element.keyword == "TextValue"}
    assert {"Edited \u00e9", "MedCap", "model=default"} <= texts


@pytest.mark.filterwarnings("ignore")
def test_reports_on_sparse_files_are_valid(tmp_path):
    for data in (
        report(stripped()),
        report(dicom(RAMP), in_domain=False, caption=None),
        report(dicom(np.stack([RAMP] * 2))),
    ):
        assert_valid(data, tmp_path)


@pytest.mark.filterwarnings("ignore")
def test_reports_on_the_public_files_are_valid(shared, tmp_path):
    checked = 0
    for path in (shared / "dicom/files").iterdir():
        if (shared / "dicom/expected" / f"{path.name}.png").exists():
            assert_valid(report(path.read_bytes()), tmp_path)
            checked += 1
    assert checked == 37
