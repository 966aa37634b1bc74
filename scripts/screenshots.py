"""`python -m scripts.screenshots` remakes assets/screenshots from the packaged samples, with no corpus in view."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from medcap_core.paths import ASSETS
from scripts.browsing import APP, chromium, go, running_app, settle

with (
    TemporaryDirectory() as empty,
    chromium() as browser,
    running_app(APP, Path(empty), {"MEDCAP_CORPUS": empty}) as app,
):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(300_000)
    page.goto(app.url)
    page.wait_for_selector(".mc-headline")
    page.get_by_text("Head CT").click()
    for title in ("Image", "Concepts", "Captions", "Galleries"):
        go(page, title)
        page.mouse.move(1400, 10)
        page.wait_for_timeout(1500)
        settle(page)
        Image.open(BytesIO(page.screenshot())).save(ASSETS / "screenshots" / f"{title.lower()}.webp", quality=90)
