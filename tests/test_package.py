import json
import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from medcap_core.imaging.samples import read_sample
from scripts.browsing import go, running_app
from tests.making import ROOT


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The wheel, unpacked by pip into a folder of its own, and the variables that put it first."""
    folder = tmp_path_factory.mktemp("wheel") / "ma biblioth\u00e8que"
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder.parent], cwd=ROOT, check=True
    )
    (wheel,) = folder.parent.glob("*.whl")
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", folder, wheel], check=True
    )
    before = set(folder.rglob("*"))
    yield folder, {"PYTHONPATH": str(folder)}
    assert {path for path in folder.rglob("*") if "__pycache__" not in path.parts} <= before


def test_the_wheel_captions_from_another_folder(installed, captioner, tmp_path):
    folder, variables = installed
    (tmp_path / "t\u00eate 1").write_bytes(read_sample("Head CT"))
    options = {"cwd": tmp_path, "env": os.environ | variables, "text": True}
    root = subprocess.check_output([sys.executable, "-c", "from medcap_core.paths import ROOT; print(ROOT)"], **options)
    assert root.startswith(str(folder))
    output = subprocess.check_output(
        [sys.executable, folder / "bin/medcap", "caption", "t\u00eate 1", "--json"], **options
    )
    assert json.loads(output)["caption"] == captioner.caption(read_sample("Head CT")).caption
    assert sorted(path.name.partition("-")[0] for path in folder.iterdir()) == ["bin", "medcap", "medcap_core"]


def test_the_wheel_serves_the_app_with_its_theme_and_results(installed, browser, tmp_path):
    folder, variables = installed
    with running_app([sys.executable, str(folder / "bin/medcap"), "app", "--port"], tmp_path, variables) as server:
        page = browser.new_page()
        page.goto(server.url)
        expect(page.locator(".mc-headline")).to_contain_text("chest")
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(13, 17, 23)")
        go(page, "Galleries")
        expect(page.locator(".mc-case")).to_have_count(5)
        page.close()
