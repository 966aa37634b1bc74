"""The app in Chromium, from an action to its result on screen."""

import itertools
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.inputs import as_dicom, unseen_files
from benchmarks.measuring import median_time, row, span, timed
from medcap_core.captioner import Captioner
from medcap_core.ui.evaluations import shipped_results
from scripts.browsing import APP, SETTLE_SECONDS, Server, chromium, go, running_app, settle

_IDLE = "document.querySelector('[data-test-script-state=notRunning]')"
_WATCH = """new MutationObserver(() => { window.ran = true })
    .observe(document.querySelector('[data-test-script-state]'), {attributeFilter: ['data-test-script-state']})"""
_numbers = itertools.count()


def run(scratch: Path) -> None:
    files = unseen_files(40)
    with chromium() as browser:
        page = _new_page(browser)
        start = time.perf_counter()
        with running_app(APP, scratch, {}) as server:
            page.goto(server.url)
            for what, selector, target in (
                ("first paint", ".mc-brand", "3 s"),
                ("the sample's picture", ".mc-name", ""),
                ("its headline", ".mc-headline", ""),
            ):
                _until(page, f"document.querySelector('{selector}')")
                row(f"`medcap app` to {what}", span(time.perf_counter() - start), target=target)
            _uploads(page, scratch, files)
            _crowd(browser, server, scratch, files)
            _clicks(page)
            _galleries(page, scratch)


def _new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(120_000)
    return page


def _visitor(browser: Browser, server: Server) -> Page:
    page = _new_page(browser)
    page.goto(server.url)
    _until(page, f"document.querySelector('.mc-headline') && {_IDLE}")
    return page


def _until(page: Page, condition: str) -> None:
    page.wait_for_function(f"() => {condition}", polling=10)


def _written(scratch: Path, data: bytes) -> Path:
    path = scratch / f"upload{next(_numbers)}"
    path.write_bytes(data)
    return path


def _send(page: Page, path: Path) -> None:
    page.locator("input[type=file]").first.set_input_files(path)


def _await(page: Page, path: Path) -> None:
    _until(page, f"document.querySelector('.mc-name')?.textContent === '{path.name}' && {_IDLE}")


def _upload(page: Page, path: Path) -> None:
    _send(page, path)
    _await(page, path)


def _uploads(page: Page, scratch: Path, files: list[bytes]) -> None:
    for what, side, frames, target in (
        ("512x512", 512, 1, "1 s"),
        ("3000x3000", 3000, 1, "2 s"),
        ("500 frames, 262 MB", 512, 500, "2 s"),
    ):
        paths = [_written(scratch, as_dicom(file, side, frames)) for file in files[:3]]
        row(f"Upload to caption, {what}", span(median_time(lambda path: _upload(page, path), paths)), target=target)
    slider = page.get_by_role("slider")
    row("Another frame of that file", _reaction(page, lambda _: slider.press("ArrowRight")), target="2 s")


def _reaction(page: Page, act: Callable[[int], object]) -> str:
    """The median of five, from an action until the page's script has run. Playwright's own share is included."""
    page.evaluate(_WATCH)

    def react(number: int) -> None:
        act(number)
        _until(page, f"window.ran && {_IDLE}")

    times = []
    for number in range(5):
        settle(page)
        page.evaluate("window.ran = false")
        times.append(timed(partial(react, number)))
    return span(sorted(times)[2])


def memory(scratch: Path) -> None:
    small, sizes = [as_dicom(file, 512) for file in unseen_files(40)], []
    with chromium() as browser, running_app(APP, scratch, {}) as server:
        page, process = _visitor(browser, server), psutil.Process(server.pid)
        for count in (50, 450):
            for data in itertools.islice(itertools.cycle(small), count):
                _upload(page, _written(scratch, data))
            sizes.append(sum(part.memory_info().rss for part in (process, *process.children())) / 1e6)
    row("Server memory after 50 and after 500 uploads", f"{sizes[0]:.0f} MB, {sizes[1]:.0f} MB", target="1.5 GB, flat")


def _crowd(browser: Browser, server: Server, scratch: Path, files: list[bytes]) -> None:
    pages, captioner = [_visitor(browser, server) for _ in range(8)], Captioner()
    paths = [_written(scratch, as_dicom(file, 512)) for file in files[:16]]
    alone = sum(timed(partial(_upload, pages[0], path)) for path in paths[8:])
    start = time.perf_counter()
    for step in (_send, _await):
        for page, path in zip(pages, paths, strict=False):
            step(page, path)
    together = time.perf_counter() - start
    expected = ([score.name for score in captioner.caption(path).concepts] for path in paths)
    right = sum(page.locator(".mc-table td:first-child").all_inner_texts() == next(expected) for page in pages)
    row(
        "Eight visitors at once",
        f"{span(together)}, {alone / together:.0%} of the throughput, {right} right",
        f"In turn: {span(alone)}",
        "80%",
    )
    for page in pages:
        page.close()


def _clicks(page: Page) -> None:
    def alternate(title: str, number: int) -> None:
        page.get_by_role("link", name=("Image", title)[number % 2 == 0], exact=True).dispatch_event("click")

    for title in ("Concepts", "Captions", "Galleries", "Results"):
        row(f"First visit to {title}", span(timed(partial(go, page, title)) - SETTLE_SECONDS))
        go(page, "Image")
        row(f"Changing page to {title} and back", _reaction(page, partial(alternate, title)), target="0.4 s")
    go(page, "Concepts")
    boxes = page.get_by_role("checkbox")
    row("Ticking a concept", _reaction(page, lambda n: boxes.nth(n).dispatch_event("click")), target="0.4 s")


def _galleries(page: Page, scratch: Path) -> None:
    def turn(_: int) -> None:
        page.get_by_role("button", name="Next page").dispatch_event("click")

    def search(number: int) -> None:
        page.get_by_label("Word, in the caption").fill(("ct", "the")[number % 2])
        page.keyboard.press("Enter")

    go(page, "Galleries")
    row("Turning a gallery page", _reaction(page, turn), target="0.4 s")
    page.get_by_role("button", name="Open your own results").click()
    large = _written(scratch, _ten_thousand_cases())
    start = time.perf_counter()
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(large)
    _until(page, f"document.body.innerText.includes('(your file)') && {_IDLE}")
    row("Opening results of 10,000 cases", span(time.perf_counter() - start))
    page.keyboard.press("Escape")
    row("Turning a page of them", _reaction(page, turn), target="0.5 s")
    row("Filtering them by a word", _reaction(page, search), target="0.5 s")


def _ten_thousand_cases() -> bytes:
    results = shipped_results("default")
    assert results is not None
    cases = itertools.cycle(case for case in results.evaluation.cases if case.reference)
    copies = [next(cases).model_copy(update={"id": str(number), "group": str(number)}) for number in range(10_000)]
    return results.evaluation.model_copy(update={"cases": copies, "corpus_digest": ""}).model_dump_json().encode()
