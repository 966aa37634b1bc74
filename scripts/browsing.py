"""Starting the app and driving it in Chromium, for the browser tests, the benchmarks and the screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, FilePayload, Page, expect, sync_playwright

APP = (sys.executable, "-m", "medcap_core", "app", "--port")
SETTLE_SECONDS = 0.6
expect.set_options(timeout=120_000)


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    folder: Path
    """Its working folder, which holds its output in server.log."""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_app(command: Sequence[str], folder: Path, variables: Mapping[str, str]) -> Iterator[Server]:
    """`command` ends with the flag that takes the port."""
    port = free_port()
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true", **variables}
    with (
        (folder / "server.log").open("wb") as log,
        subprocess.Popen([*command, str(port)], cwd=folder, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            while not _listens(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The app did not start: {(folder / 'server.log').read_text()}")
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process.pid, folder)
        finally:
            process.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("MEDCAP_CHROMIUM") or shutil.which("chromium"))


def settle(page: Page) -> None:
    """Until the page has stopped changing."""
    for _ in range(2):
        page.wait_for_timeout(500 * SETTLE_SECONDS)
        page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")


def upload(page: Page, files: Mapping[str, bytes]) -> None:
    payloads = [
        FilePayload(name=name, mimeType="application/octet-stream", buffer=data) for name, data in files.items()
    ]
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(payloads)


def go(page: Page, title: str) -> None:
    page.get_by_role("link", name=title, exact=True).click()
    settle(page)


def choose(page: Page, label: str, option: str) -> None:
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)
