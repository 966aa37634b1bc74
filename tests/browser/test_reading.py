import base64
import json
import time
from io import BytesIO

import numpy as np
import psutil
import pydicom
import pytest
from PIL import Image
from playwright.sync_api import expect

from medcap_core.imaging.samples import read_sample
from scripts.browsing import choose, go, settle, upload
from tests.making import RAMP, dicom, encoded, saved, shown, zipped

HEAD = read_sample("Head CT")
TRICKY = "**b** [a](x) <img src=x> $1$ :smile:"


@pytest.fixture(scope="module")
def server(launch):
    return launch()


def ready(visit, server, path=""):
    page = visit(server.url + path)
    expect(page.locator(".mc-headline")).to_be_visible()
    settle(page)
    return page


def opened(page, name, data):
    upload(page, {name: data})
    expect(page.locator(".mc-name")).to_have_text(name)
    settle(page)


def on_screen(page):
    source = page.get_by_alt_text("The open image").get_attribute("src")
    return np.asarray(Image.open(BytesIO(base64.b64decode(source.partition(",")[2]))))


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label, exact=True).click()
    return started.value.path().read_bytes()


def test_upload_a_dicom_and_read_ten_concepts_and_four_captions(visit, server, captioner):
    expected = captioner.caption(HEAD)
    page = ready(visit, server)
    expect(page.locator(".mc-badge")).to_have_text("Sample")
    opened(page, "IM000001", HEAD)
    expect(page.locator(".mc-headline")).to_have_text(expected.caption)
    names = page.locator(".mc-table td:first-child")
    expect(names).to_have_text([score.name for score in expected.concepts])
    expect(names.last).to_be_in_viewport(ratio=1)
    assert (on_screen(page) == shown(HEAD)).all()
    go(page, "Concepts")
    expect(page.locator(".bars .point")).to_have_count(10)
    go(page, "Captions")
    for number, caption in enumerate(expected.captions.values()):
        expect(page.locator(".mc-card").nth(number).locator(".mc-word > span")).to_have_text(caption.text.split())


def test_the_choice_of_model_follows_the_user(paper, visit, server):
    page = ready(visit, server)
    choose(page, "Model", "paper")
    go(page, "Concepts")
    expect(page.get_by_role("combobox", name="Model")).to_have_value("paper")
    expect(page.locator("body")).to_contain_text(paper.caption(read_sample("Chest X-ray")).captions["beam7"].text)


def test_window_zoom_and_crop(visit, server):
    page = ready(visit, server)
    opened(page, "head", HEAD)
    choose(page, "Window", "Bone")
    assert (on_screen(page) == shown(HEAD, window="bone")).all()
    image = page.get_by_alt_text("The open image")
    box = image.bounding_box()
    page.locator(".stage").press("+")
    page.locator(".stage").press("ArrowLeft")
    assert image.bounding_box()["width"] == pytest.approx(1.4 * box["width"], abs=1)
    assert image.bounding_box()["x"] == pytest.approx(box["x"] - 0.2 * box["width"] + 40, abs=1)
    page.get_by_role("button", name="Fit").click()
    page.get_by_role("button", name="Crop", exact=True).click()
    page.mouse.move(box["x"] + box["width"] / 4, box["y"] + box["height"] / 4)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 3 / 4, box["y"] + box["height"] / 2)
    page.mouse.up()
    settle(page)
    assert on_screen(page).shape == pytest.approx((128, 256), abs=2)
    page.get_by_role("button", name="Undo crop").click()
    settle(page)
    assert on_screen(page).shape == (512, 512)


def test_an_edited_caption_is_exported(visit, server):
    page = ready(visit, server)
    opened(page, "head", HEAD)
    page.get_by_role("tab", name="Export").click()
    page.get_by_label("Caption to export").fill("=My words")
    # Straight from the text box to the button, with no Enter between.
    assert json.loads(download(page, "JSON"))["caption"] == "=My words"
    assert b'"\'=My words"' in download(page, "CSV")
    report = download(page, "DICOM SR")
    assert b"=My words" in report
    assert pydicom.dcmread(BytesIO(report)).StudyInstanceUID == pydicom.dcmread(BytesIO(HEAD)).StudyInstanceUID


def test_a_zip_becomes_a_worklist_whose_rows_open(visit, server):
    page = ready(visit, server)
    upload(page, {"s.zip": zipped({"a": HEAD, "b": encoded(RAMP), "c": b"notes"})})
    expect(page.get_by_text("2 read, 1 unreadable")).to_be_visible()
    settle(page)
    assert [json.loads(line)["file"] for line in download(page, "JSON lines").splitlines()] == [
        "s.zip/a",
        "s.zip/b",
        "s.zip/c",
    ]
    grid, second_row = page.get_by_test_id("stDataFrame"), {"x": 150, "y": 88}
    grid.hover(position=second_row)
    settle(page)
    grid.click(position=second_row, delay=50)
    expect(page.locator(".mc-name")).to_have_text("s.zip/b")


def test_two_visitors_never_see_each_others_image(visit, server):
    first = np.tile(RAMP, (64, 64))
    second = first.copy()
    second[500:503, 500:503] = 7
    pages = [ready(visit, server), ready(visit, server)]
    for page, pixels in zip(pages, (first, second), strict=True):
        upload(page, {"same": encoded(pixels)})
    for page, pixels in zip(pages, (first, second), strict=True):
        expect(page.locator(".mc-name")).to_have_text("same")
        settle(page)
        assert (on_screen(page) == pixels).all()
    expect(ready(visit, server).locator(".mc-badge")).to_have_text("Sample")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("command", ["medcap app", "streamlit run"])
def test_an_upload_stays_text_and_off_disk_logs_and_network(visit, launch, command):
    server = launch(command)
    page = ready(visit, server, "/concepts")
    go(page, "Image")
    page.get_by_role("tab", name="Export").click()
    expect(page.get_by_role("button", name="DICOM SR")).to_be_visible()
    log = server.folder / "watch.log"
    before = len(log.read_text())
    large = pydicom.dcmread(BytesIO(read_sample("Shoulder MRI")))
    large.update({"PatientName": "SECRET", "PatientID": "SECRET" * 20, "BodyPartExamined": TRICKY})
    opened(page, f"SECRET {TRICKY}", saved(large))
    assert TRICKY in page.locator(".mc-name + .mc-quiet").inner_text()
    assert page.locator("body").inner_text().count("SECRET") == 1
    upload(page, {"SECRET": dicom(RAMP, PatientName="SECRET")[:-9]})
    expect(page.get_by_role("alert")).to_contain_text("cut short")
    expect(page.get_by_test_id("stException")).to_have_count(0)
    assert "write" not in log.read_text()[before:].replace("write /dev/null", "")
    assert [
        line for line in log.read_text().splitlines() if line.startswith("network") and "127.0.0.1" not in line
    ] == []
    assert "SECRET" not in (server.folder / "server.log").read_text()
    assert {connection.laddr.ip for connection in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}


@pytest.mark.parametrize("how", ["clear", "leave"])
def test_an_upload_is_freed(visit, server, tmp_path, how):
    page, process = ready(visit, server), psutil.Process(server.pid)
    (tmp_path / "large").write_bytes(dicom(np.zeros((600, 512, 512), np.uint8)))
    page.locator("input[type=file]").set_input_files(tmp_path / "large")
    expect(page.locator(".mc-name")).to_have_text("large")
    settle(page)
    holding = process.memory_info().rss
    page.get_by_role("button", name="Clear").click() if how == "clear" else page.close()
    deadline = time.monotonic() + 60
    # The server holds the file and its pixel data, 150 MB each.
    while (freed := holding - process.memory_info().rss) < 250 * 2**20 and time.monotonic() < deadline:
        time.sleep(0.2)
    assert freed >= 250 * 2**20
