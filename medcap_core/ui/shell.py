"""What is on every page: the navigation, the theme and the sidebar."""

import gc
from collections.abc import Callable
from functools import cache
from typing import Any, Literal

import streamlit as st

from medcap_core.imaging.limits import FILE_MEGABYTES
from medcap_core.imaging.samples import SAMPLES
from medcap_core.paths import ASSETS, ROOT
from medcap_core.result import NOTICE
from medcap_core.ui.markup import notice, show
from medcap_core.ui.models import model_names
from medcap_core.ui.privacy import protect, take_uploads
from medcap_core.ui.visit import SAMPLE, Visit, current_visit, sample

PAGES = {
    "upload": "Image",
    "concepts": "Concepts",
    "captions": "Captions",
    "worklist": "Worklist",
    "galleries": "Galleries",
    "quality": "Quality test",
    "results": "Results",
}


def page(name: str) -> Any:
    return st.Page(ROOT / "pages" / f"{name}.py", title=PAGES[name], default=name == "upload")


def navigation() -> Any:
    st.session_state["navigated"] = True
    st.set_page_config("MedCap", _asset("icon.svg"), "wide", initial_sidebar_state=280)
    return st.navigation([page(name) for name in PAGES], position="top")


def go_to(name: str) -> None:
    """For callbacks, in which Streamlit does not switch pages."""
    st.session_state["destination"] = name


def begin() -> Visit:
    """Every page starts with this, since a link straight to a page can bypass app.py."""
    if "navigated" not in st.session_state:
        navigation()
        st.rerun()  # Through app.py this time. Otherwise the widgets' ids would change, and lose the first click.
    visit = current_visit()
    protect(visit)
    st.html(f"<style>{_asset('style.css')}</style>")
    with st.sidebar:
        _sidebar(visit)
    if destination := st.session_state.pop("destination", None):
        st.switch_page(page(destination))
    with st.container():
        if visit.error:
            notice(visit.error, error=True)
    return visit


def uploader(
    text: str, receive: Callable[[list[tuple[str, bytes]]], None], kind: Literal[True, "directory"] = True
) -> None:
    """Takes files of any name, since DICOM files often have no extension, and empties itself."""
    key = f"{text} {st.session_state.setdefault('uploads', 0)}"

    def received() -> None:
        st.session_state["uploads"] += 1
        if files := take_uploads(key):
            receive(files)

    st.file_uploader(text, accept_multiple_files=kind, key=key, on_change=received)


def receive_images(files: list[tuple[str, bytes]]) -> None:
    if current_visit().receive(files):
        go_to("worklist")


def _sidebar(visit: Visit) -> None:
    show("MedCap", style="brand")
    uploader(f"Drop DICOM, PNG, JPEG, TIFF or zip files, up to {FILE_MEGABYTES} MB each", receive_images)
    st.session_state["sample"] = visit.reading.source.name if visit.reading.badge == SAMPLE else None
    st.pills("Or open a sample", list(SAMPLES), key="sample", on_change=_open_sample, args=(visit,))
    st.selectbox("Model", model_names(), key="model", bind="query-params")
    st.button("Clear", on_click=_clear, args=(visit,), help="Removes your images and results from the server's memory.")
    show(NOTICE, style="quiet")


def _open_sample(visit: Visit) -> None:
    if name := st.session_state["sample"]:
        visit.open(sample(name))


def _clear(visit: Visit) -> None:
    visit.clear()
    gc.collect()


@cache
def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
