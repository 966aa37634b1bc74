"""Where Streamlit's own habits would put an upload on disk, or keep it after its owner has gone."""

import asyncio
import gc
from contextlib import suppress

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from medcap_core.ui.visit import Visit

GRACE_SECONDS = 10
"""How long a dropped connection may take to come back."""


def protect(visit: Visit) -> None:
    MultiPartParser.spool_max_size = 0  # Never roll over: by default, an upload above 1 MB goes to a temporary file.
    if context := get_script_run_ctx():
        _presence(context.session_id, visit)


def take_uploads(key: str) -> list[tuple[str, bytes]]:
    """The files in an uploader, of which Streamlit then keeps no copy. The uploader needs a new key afterwards."""
    files = [(file.name, file.getvalue()) for file in st.session_state.pop(key, None) or []]
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)
    return files


def _on_leaving(presence: tuple[str, Visit]) -> None:
    """Streamlit keeps a closed tab's session until another visitor happens to displace it."""
    session, visit = presence

    def end_unless_back() -> None:
        if not runtime.get_instance().is_active_session(session):
            visit.end()
            runtime.get_instance().close_session(session)
            gc.collect()

    with suppress(RuntimeError):  # No event loop: the server is stopping, or this is a test.
        asyncio.get_running_loop().call_later(GRACE_SECONDS, end_unless_back)


@st.cache_resource(scope="session", on_release=_on_leaving, show_spinner=False)
def _presence(session: str, _visit: Visit) -> tuple[str, Visit]:
    return session, _visit
