"""The two widgets that Streamlit lacks: a viewer, and downloads that need no URL."""

import base64
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import streamlit as st
from PIL import Image

from medcap_core.imaging.picture import Box
from medcap_core.paths import ASSETS
from medcap_core.ui.markup import data_url

_LARGEST_SIDE = 2048


@dataclass(frozen=True, eq=False)
class Shown:
    """A picture ready to send. A very large one is reduced; a crop of it is cut from the full size."""

    image: Image.Image
    source: str

    @classmethod
    def of(cls, image: Image.Image) -> "Shown":
        reduced = image.reduce(-(-max(image.size) // _LARGEST_SIDE))
        return cls(reduced, data_url(reduced))


def viewer(
    shown: Shown, *, subject: str, height: str, key: str = "viewer", on_crop: Callable[[Box], None] | None = None
) -> None:
    """Zoom and pan last for as long as `subject` stays the same. `height` is in CSS."""

    def cropped() -> None:
        if on_crop and (box := st.session_state[key].get("crop")):
            on_crop(tuple(map(float, box)))  # type: ignore[arg-type]

    data = {
        "source": shown.source,
        "width": shown.image.width,
        "height": shown.image.height,
        "description": "The open image",
        "subject": subject,
        "stageHeight": height,
        "croppable": on_crop is not None,
    }
    _component("viewer", _read("viewer.html"))(key=key, data=data, on_crop_change=cropped)


def downloads(files: Mapping[str, tuple[str, bytes]], *, key: str) -> None:
    """A button for each label, which saves a file name's bytes."""
    data = [
        {"label": label, "name": name, "base64": base64.b64encode(content).decode()}
        for label, (name, content) in files.items()
    ]
    _component("downloads", '<div class="files"></div>')(key=key, data=data)


def _component(name: str, html: str) -> Any:
    return st.components.v2.component(f"medcap_{name}", html=html, css=_read("controls.css"), js=_read(f"{name}.js"))


@cache
def _read(name: str) -> str:
    return (ASSETS / "components" / name).read_text(encoding="utf-8")
