import os
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from scripts.browsing import running_app
from tests.making import ROOT

# Loaded into the server: it notes each connection and each file opened for writing.
WATCHER = """
import os, sys
log = os.open(os.environ["WATCH_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os.write(log, f"network {arguments[1] if event == 'socket.connect' else arguments[0]}\\n".encode())
    elif event == "open" and not isinstance(arguments[0], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        os.write(log, f"write {arguments[0]}\\n".encode())
sys.addaudithook(watch)
"""
COMMANDS = {
    "medcap app": [sys.executable, "-m", "medcap_core", "app", "--port"],
    "streamlit run": [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), "--server.port"],
}


@pytest.fixture(scope="module")
def launch(browser, captioner, tmp_path_factory):
    """Starts a server in a folder of its own, whose config.toml tries to undo the safe settings."""
    with ExitStack() as stack:

        def start(command="medcap app", **variables):
            folder = tmp_path_factory.mktemp("server")
            (folder / "sitecustomize.py").write_text(WATCHER)
            (folder / ".streamlit").mkdir()
            (folder / ".streamlit/config.toml").write_text(
                "browser.gatherUsageStats = true\nclient.showErrorDetails = 'full'"
            )
            watching = {
                "PYTHONPATH": f"{folder}{os.pathsep}{ROOT}",
                "WATCH_LOG": str(folder / "watch.log"),
                "PYTHONDONTWRITEBYTECODE": "1",
            }
            return stack.enter_context(running_app(COMMANDS[command], folder, watching | variables))

        yield start


@pytest.fixture
def visit(browser):
    """Opens a new visitor's page. No request of theirs may leave loopback or fetch from /media."""
    requests, errors = [], []
    with ExitStack() as stack:

        def open_page(url):
            page = stack.enter_context(browser.new_context(viewport={"width": 1440, "height": 900})).new_page()
            page.set_default_timeout(120_000)
            page.on("request", lambda request: requests.append(urlsplit(request.url)))
            page.on("websocket", lambda socket: requests.append(urlsplit(socket.url)))
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(url)
            return page

        yield open_page
    assert {url.hostname for url in requests if url.scheme not in ("data", "blob")} == {"127.0.0.1"}
    assert not [url for url in requests if url.path.startswith("/media/")]
    assert not errors
