"""Models, which all visitors share, loaded behind the page."""

import os
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING

import streamlit as st

from medcap_core.errors import ModelError
from medcap_core.models.catalogue import SHIPPED
from medcap_core.ui.markup import notice

if TYPE_CHECKING:
    from medcap_core.captioner import Captioner

MODELS_VARIABLE = "MEDCAP_MODELS"
_loader = ThreadPoolExecutor(1)


def model_names() -> list[str]:
    """The user's own checkpoint folders come first."""
    return list(dict.fromkeys([*filter(None, os.environ.get(MODELS_VARIABLE, "").split(os.pathsep)), *SHIPPED]))


def chosen_name() -> str:
    return st.session_state.get("model") or model_names()[0]


class _Loading:
    """A rerun of the page does not interrupt it."""

    def __init__(self, name: str) -> None:
        self.received = self.total = 0
        self.future: Future[Captioner] = _loader.submit(self._load, name)

    def _load(self, name: str) -> "Captioner":
        from medcap_core.captioner import Captioner  # PyTorch takes seconds to import.

        return Captioner(name, on_download=self._record)

    def _record(self, received: int, total: int) -> None:
        self.received, self.total = received, total


@st.cache_resource(show_spinner=False)
def _loading(name: str) -> _Loading:
    return _Loading(name)


def load_model(name: str | None = None) -> "Captioner":
    """Waits in view of the visitor. If the model cannot be had, says what to do and stops the page."""
    name = name or chosen_name()
    loading = _loading(name)
    if not loading.future.done():
        status, start = st.empty(), time.monotonic()
        while not wait([loading.future], timeout=0.25).done:
            if loading.received < loading.total:
                text = f"Downloading the encoder, once: {loading.received / 1e6:.0f} of {loading.total / 1e6:.0f} MB"
                status.progress(loading.received / loading.total, text)
            elif loading.total or time.monotonic() - start > 10:
                status.caption("Preparing the model for this machine. This happens once, and can take a minute.")
            else:
                status.caption("Loading the model...")
        status.empty()
    try:
        return loading.future.result()
    except ModelError as error:
        notice(str(error), error=True)
        st.button("Try again", on_click=_loading.clear, args=(name,))
        st.stop()
