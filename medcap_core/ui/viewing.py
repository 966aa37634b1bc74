"""The open image, with its name, header facts and display controls."""

from dataclasses import replace

import streamlit as st

from medcap_core.errors import ImageError
from medcap_core.imaging.picture import choose_window, full_range
from medcap_core.imaging.scan import Frame, Header
from medcap_core.imaging.windows import PRESETS, Lut, Window
from medcap_core.ui.components import viewer
from medcap_core.ui.markup import join, notice, show, tag
from medcap_core.ui.reading import Reading

_DEFAULT, _MANUAL = "Default", "Manual"


def header_facts(header: Header) -> str:
    frames = f"{header.frames} frames" if header.frames > 1 else ""
    facts = (header.format, header.modality, header.body_part, f"{header.columns} \u00d7 {header.rows}", frames)
    return " \u00b7 ".join(filter(None, facts))


def title(reading: Reading) -> None:
    badge = tag("span", reading.badge, style="badge") if reading.badge else ""
    facts = tag("span", header_facts(reading.scan.header), style="quiet")
    show(badge, join([tag("span", reading.source.name, style="name"), facts], " \u2002"))


def image(reading: Reading, height: str, *, croppable: bool = False) -> None:
    subject = f"{reading.key}{reading.view.crop}"
    try:
        viewer(reading.shown, subject=subject, height=height, on_crop=reading.crop_within if croppable else None)
    except ImageError as error:
        notice(str(error), error=True)
        st.stop()


def controls(reading: Reading) -> None:
    """Draw these before the image, since they change it. The view outlives them, when the visitor changes page."""
    view, key = reading.view, reading.key
    if (frames := reading.scan.header.frames) > 1:
        number = st.slider("Frame", 1, frames, key=_seeded(f"frame{key}", view.frame))
        view = replace(view, frame=number)
    try:
        frame = reading.scan.frame(view.frame)
    except ImageError as error:
        notice(f"Frame {view.frame}: {error} Frame {reading.view.frame} is shown.", error=True)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        window = "auto" if frame.is_colour else _window(frame, view.window, key)
        invert = st.toggle("Invert", key=_seeded(f"invert{key}", view.invert))
        if view.crop:
            st.button("Undo crop", on_click=lambda: reading.look_at(replace(reading.view, crop=None)))
    reading.look_at(replace(view, window=window, invert=invert))


def _window(frame: Frame, current: str | Window | Lut, key: str) -> str | Window | Lut:
    presets = PRESETS.values() if frame.clinical_window else ()
    choices = {window.name: window for window in (*frame.windows, *presets, full_range(frame))}
    names = [_DEFAULT, *choices, _MANUAL]
    start = _DEFAULT if isinstance(current, str) or current.name not in names else current.name
    name = st.selectbox("Window", names, key=_seeded(f"window{key}", start), width=170)
    if name != _MANUAL:
        return choices.get(name, "auto")
    low, high = (choose_window(frame, current)[0] or full_range(frame)).bounds
    step = 10.0 if high - low > 50 else (high - low) / 20
    center = st.number_input("Centre", step=step, format="%g", key=_seeded(f"centre{key}", (low + high) / 2), width=130)
    width = st.number_input(
        "Width", 1e-9, step=step, format="%g", key=_seeded(f"width{key}", float(high - low)), width=130
    )
    return Window(center, width)


def _seeded(key: str, value: object) -> str:
    st.session_state.setdefault(key, value)
    return key
