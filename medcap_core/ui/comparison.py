"""What the decodings are compared with: the paper's model, and a reference that the user types."""

import streamlit as st

from medcap_core.models.config import VGG16
from medcap_core.models.weights import local_weights
from medcap_core.result import Caption
from medcap_core.ui.models import load_model
from medcap_core.ui.reading import Reading

_PAPER_MODELS = {"paper": "Paper, beam 5", "paper-no-concepts": "Paper without concepts, beam 5"}


def paper_captions(reading: Reading) -> dict[str, Caption]:
    """Nothing until the visitor agrees to VGG-16's large download."""
    wanted = local_weights(VGG16) or st.session_state.get("wants paper")
    if not wanted:
        st.button(
            "Download VGG-16 (553 MB) and compare", on_click=st.session_state.__setitem__, args=("wants paper", True)
        )
        return {}
    return {label: reading.result(load_model(name)).captions["beam5"] for name, label in _PAPER_MODELS.items()}


def reference_box(reading: Reading) -> str:
    key = f"reference{reading.key}{reading.view.frame}"
    st.session_state.setdefault(key, reading.notes.reference)
    reading.notes.reference = st.text_input(
        "Reference caption",
        key=key,
        placeholder="Type a reference caption and press Enter, to score the captions against it",
        label_visibility="collapsed",
        max_chars=3000,
        autocomplete="off",
    )
    return reading.notes.reference.strip()
