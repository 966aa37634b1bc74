import json
import subprocess
import sys

import pydicom

from medcap_core.cli import main
from medcap_core.imaging.samples import SAMPLES, read_sample
from tests.making import RAMP, ROOT, dicom


def test_json_lines_match_the_library_and_a_bad_file_stops_nothing(captioner, tmp_path, capsys):
    (tmp_path / "a bad").write_text("not an image")
    (tmp_path / "t\u00eate").write_bytes(read_sample("Head CT"))
    assert main(["caption", str(tmp_path), "--json"]) == 1
    out, err = capsys.readouterr()
    bad, good = map(json.loads, out.splitlines())
    assert bad == {"file": str(tmp_path / "a bad"), "error": "This is not a DICOM, PNG, JPEG or TIFF image."}
    assert bad["error"] in err
    expected = json.loads(json.dumps(captioner.caption(tmp_path / "t\u00eate").to_dict()))
    assert good == {"file": str(tmp_path / "t\u00eate"), "frame": 1, **expected}
    assert set(good["concepts"][0]) == {"cui", "name", "group", "probability", "present"}


def test_reports_never_overwrite_each_other_and_names_stay_out_of_the_output(captioner, tmp_path):
    for series in "12":
        (tmp_path / "in" / series).mkdir(parents=True)
        (tmp_path / "in" / series / "IM1").write_bytes(dicom(RAMP, PatientName="SECRET", PatientID=f"SECRET{series}"))
    command = [sys.executable, "-m", "medcap_core", "caption", tmp_path / "in", "--sr", tmp_path / "sr"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=True)
    assert "SECRET" not in done.stdout + done.stderr
    assert sorted(pydicom.dcmread(path).PatientID for path in (tmp_path / "sr").iterdir()) == ["SECRET1", "SECRET2"]


def test_an_unknown_model_is_named(capsys):
    assert main(["caption", "x", "--model", "papr"]) == 1
    assert "'papr' is not default" in capsys.readouterr().err


def test_render_does_not_import_torch_or_overwrite_its_input(tmp_path):
    (tmp_path / "in").write_bytes(dicom(RAMP))
    code = "import sys; from medcap_core.cli import main; print(main(sys.argv[1:]), 'torch' in sys.modules)"
    for out, expected in (("out.png", "0 False"), ("in", "1 False")):
        command = [sys.executable, "-c", code, "render", tmp_path / "in", "--out", tmp_path / out]
        assert subprocess.run(command, capture_output=True, text=True, cwd=ROOT).stdout.strip() == expected
    assert (tmp_path / "in").read_bytes()[128:132] == b"DICM"


def test_a_folder_gives_each_file_the_result_that_it_gets_alone_in_order(captioner, tmp_path, capsys):
    files = [tmp_path / str(number) for number in range(len(SAMPLES))]
    for file, sample in zip(files, SAMPLES, strict=True):
        file.write_bytes(read_sample(sample))
    for path in (*files, tmp_path):
        assert main(["caption", str(path), "--json"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[: len(files)] == lines[len(files) :]
    assert len({json.loads(line)["captions"]["beam5"]["text"] for line in lines}) == len(files)
