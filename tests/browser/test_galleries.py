import csv
from io import StringIO

from playwright.sync_api import expect

from scripts.browsing import settle
from tests.serving import serve


def test_with_the_corpus(visit, launch, corpus):
    page = visit(launch(MEDCAP_CORPUS=str(corpus.folder)).url + "/galleries?gallery=Modality")
    expect(page.locator(".mc-case")).not_to_have_count(0)
    settle(page)
    cell = page.locator(".scatterlayer text").first
    count = int(cell.text_content())
    cell.hover(force=True)
    page.wait_for_timeout(200)
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("heading", name=f"{count} case")).to_be_visible()
    settle(page)
    shared = visit(page.url)
    expect(shared.get_by_role("heading", name=f"{count} case")).to_be_visible()
    assert shared.locator(".mc-case img").first.evaluate("image => image.naturalWidth") > 100
    shared.get_by_role("button", name="Export").click()
    with shared.expect_download() as started:
        shared.get_by_role("button", name="CSV of").click()
    rows = list(csv.DictReader(StringIO(started.value.path().read_text(encoding="utf-8-sig"))))
    assert len(rows) == count
    page.get_by_role("button", name="Open in Concepts").first.click()
    expect(page.locator(".mc-name")).to_have_text(rows[0]["id"])


def test_without_the_corpus_and_then_downloading_it(visit, launch, corpus, tmp_path):
    def answer(path):
        file = corpus.folder / "upstream" / path.lstrip("/")
        return (file.read_bytes(), {}) if file.is_file() else None

    with serve(answer) as mirror:
        page = visit(launch(MEDCAP_CORPUS=str(tmp_path), MEDCAP_MIRROR=mirror).url + "/galleries")
        expect(page.get_by_text("Not on disk")).to_have_count(5)
        expect(page.locator(".mc-case img")).to_have_count(0)
        expect(page.locator(".js-plotly-plot")).to_have_count(3)
        page.get_by_role("button", name="Download the test cases").click()
        # The mirror holds every caption and only a few of the images.
        expect(page.get_by_role("alert")).to_contain_text("images failed")
        expect(page.get_by_text("Not on disk")).to_have_count(0)
        assert list((tmp_path / "images").iterdir())
