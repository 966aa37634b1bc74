"""Driving the pages without a browser."""

import html
import re

from streamlit.testing.v1 import AppTest

from tests.making import ROOT


def start(page="upload", **query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=300)
    app.query_params.update(query)
    # AppTest learns the pages in its first run, whose widgets therefore have other ids.
    return checked(go(app, page))


def go(app, page):
    return checked(app.switch_page(f"pages/{page}.py"))


def checked(app):
    app = app.run()
    assert not app.exception
    return app


def upload(app, **files):
    return checked(
        app.sidebar.file_uploader[0].set_value(
            [(name, data, "application/octet-stream") for name, data in files.items()]
        )
    )


def markup(app):
    return "\n".join(element.proto.body for element in app.main.get("html"))


def text(app):
    return html.unescape(re.sub(r"<[^>]*>", "", markup(app)))


def widget(widgets, label):
    return next(one for one in widgets if one.label == label)
