from medcap_core.imaging.sources import from_paths, from_upload
from medcap_core.imaging.study import arrange
from tests.making import RAMP, dicom, encoded, zipped


def slice_at(series, z, instance):
    place = {"ImageOrientationPatient": [1, 0, 0, 0, 1, 0], "ImagePositionPatient": [0, 0, z]} if z is not None else {}
    return dicom(RAMP, SeriesInstanceUID=f"1.{9 - series}", SeriesNumber=series, InstanceNumber=instance, **place)


STUDY = {
    "a": slice_at(2, None, 10),
    "b": slice_at(1, 10, 1),
    "broken": dicom(RAMP)[:200],
    "c": slice_at(1, -5, 2),
    "d": slice_at(2, None, 9),
    "e": slice_at(1, 2.5, 3),
    "fig10.png": encoded(RAMP),
    "fig9.png": encoded(RAMP),
    "DICOMDIR": b"index",
    ".DS_Store": b"litter",
    "__MACOSX/._a": b"litter",
    "Thumbs.db": b"litter",
}


def test_series_are_grouped_and_sorted_by_position():
    entries = arrange(from_upload("s.zip", zipped(STUDY)))
    assert [(entry.source.name.removeprefix("s.zip/"), entry.series, bool(entry.error)) for entry in entries] == [
        *(("c", 1, False), ("e", 1, False), ("b", 1, False), ("d", 2, False), ("a", 2, False)),
        *(("fig9.png", None, False), ("fig10.png", None, False), ("broken", None, True)),
    ]


def test_a_folder_gives_the_same_files_as_its_zip(tmp_path):
    folder = tmp_path / ".hidden parent" / "study"
    for name, data in STUDY.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    assert [source.read() for source in from_paths([folder])] == [
        source.read() for source in from_upload("z", zipped(STUDY))
    ]


def test_nothing_to_read_is_an_error(tmp_path):
    sources = [*from_paths([tmp_path, tmp_path / "absent"]), *from_upload("z", zipped(STUDY)[:99])]
    errors = " ".join(entry.error for entry in arrange(sources))
    assert all(cause in errors for cause in ("holds no files", "No such file", "damaged or cut short"))
