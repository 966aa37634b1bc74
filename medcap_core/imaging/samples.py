"""Real, de-identified studies that the pydicom and pydicom-data packages install."""

from importlib.resources import files

_DATA = ("data_store", "data")
SAMPLES = {
    "Chest X-ray": (*_DATA, "RG1_UNCR.dcm"),
    "Head CT": (*_DATA, "693_UNCR.dcm"),
    "Shoulder MRI": (*_DATA, "MR2_UNCR.dcm"),
    "Abdominal MRI": (*_DATA, "MR-SIEMENS-DICOM-WithOverlays.dcm"),
    "Echocardiogram": (*_DATA, "JPGLosslessP14SV1_1s_1f_8b.dcm"),
    "Bone scan": (*_DATA, "JPEG-LL.dcm"),
}


def read_sample(name: str) -> bytes:
    # Not pydicom's get_testdata_file, which may download.
    package, *path = SAMPLES[name]
    return files(package).joinpath(*path).read_bytes()
