import struct
import subprocess
import sys
import zlib

import pytest
from pydicom import uid

from medcap_core.errors import ImageError
from medcap_core.imaging.sources import from_upload
from tests.making import RAMP, ROOT, dataset, dicom, encoded, saved, zipped

CAPPED = """
import resource, sys
from pathlib import Path
from medcap_core.errors import ImageError
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import render
from medcap_core.imaging.sources import from_paths
resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2)
try:
    render(open_scan(next(from_paths([Path(sys.argv[1])])).read()))
except ImageError as error:
    print(error)
"""


def huge_png(path):
    data = encoded(RAMP)
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def huge_file(path):
    with path.open("wb") as file:
        file.truncate(513 * 2**20)


def deflated(path):
    made = dataset(RAMP)
    made.file_meta.TransferSyntaxUID = uid.DeflatedExplicitVRLittleEndian
    data = saved(made)
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH)
    path.write_bytes(data[: 144 + struct.unpack("<I", data[140:144])[0]] + block * 600)


def claiming(size, count):
    data = bytearray(zipped({f"{number}": b"x" for number in range(count)}))
    start = -1
    while (start := data.find(b"PK\x01\x02", start + 1)) >= 0:
        data[start + 24 : start + 28] = struct.pack("<I", size)
    return bytes(data)


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (huge_png, "30,000 x 30,000"),
        (lambda path: path.write_bytes(dicom(RAMP, Rows=20_000, Columns=20_000)), "100 megapixels"),
        (lambda path: path.write_bytes(dicom(RAMP, PixelSpacing=[1e6, 1])), "100 megapixels"),
        (huge_file, "512 MB"),
        (deflated, "512 MB"),
        (lambda path: path.write_bytes(claiming(1, 5001)), "limit is 5,000"),
        (lambda path: path.write_bytes(claiming(500 * 2**20, 5)), "2 GB"),
        (lambda path: path.write_bytes(claiming(600 * 2**20, 1)), "512 MB"),
    ],
)
def test_oversized_input_is_refused_without_being_unpacked(tmp_path, monkeypatch, make, cause):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    make(tmp_path / "file")
    done = subprocess.run([sys.executable, "-c", CAPPED, tmp_path / "file"], capture_output=True, text=True, cwd=ROOT)
    assert cause in done.stdout, done.stderr


def test_a_zip_that_understates_a_size_is_not_believed():
    data = bytearray(zipped({"a": bytes(2**20)}))
    start = data.find(b"PK\x01\x02")
    data[start + 24 : start + 28] = struct.pack("<I", 100)
    with pytest.raises(ImageError, match="damaged within"):
        next(from_upload("z", bytes(data))).read()
