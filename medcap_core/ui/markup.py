"""Text as HTML. Whatever comes from a file, a model or a user is escaped here, so it shows as typed."""

import base64
import re
from collections.abc import Collection, Iterable, Sequence
from html import escape
from io import BytesIO

import streamlit as st
from PIL import Image


class Html(str):
    """Markup that is already safe."""


def join(parts: Iterable[object], separator: str = "") -> Html:
    return Html(escape(separator).join(part if isinstance(part, Html) else escape(str(part)) for part in parts))


def tag(name: str, *content: object, style: str = "", **attributes: str) -> Html:
    """`style` names classes of assets/style.css, without their prefix."""
    if style:
        attributes["class"] = " ".join(f"mc-{word}" for word in style.split())
    listed = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return Html(f"<{name}{listed}>{join(content)}</{name}>" if name != "img" else f"<img{listed}>")


def show(*content: object, style: str = "") -> None:
    st.html(tag("div", *content, style=style))


def notice(message: str, *, error: bool = False) -> None:
    st.html(tag("div", message, style="notice error" if error else "notice", role="alert"))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    head = tag("tr", *(tag("th", name) for name in header)) if header else ""
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("div", tag("table", head, *body, style="table"), style="scroll")


def marked(words: Sequence[str], positions: Collection[int], style: str) -> Html:
    return join((tag("span", word, style=style) if i in positions else word for i, word in enumerate(words)), " ")


def label(text: str) -> str:
    """For a widget's label, which Streamlit reads as Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def data_url(image: Image.Image) -> str:
    """Pixels travel inside the page's own messages, where st.image would publish them at a URL."""
    file = BytesIO()
    image.save(file, "PNG", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(file.getbuffer()).decode()}"


def thumbnail(image: Image.Image, side: int, description: str) -> Html:
    small = image.copy()
    small.thumbnail((2 * side, 2 * side))
    return tag("img", style="thumb", src=data_url(small), alt=description, width=str(side), height=str(side))
