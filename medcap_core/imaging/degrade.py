"""The faults of `quality`, applied on purpose, with a strength from 0 to 1."""

from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from medcap_core.imaging.picture import fitted

_SIDE = 640
_OVERLAY = "SE 4 IM 23/60  W 400 L 40  FOV 350  120 kV  THK 5.0  ZOOM 1.2  "


def degrade(picture: Image.Image, fault: str, strength: float) -> Image.Image:
    if not strength:
        return picture
    return _FAULTS[fault](fitted(picture, _SIDE).convert("RGB"), strength)


def _panels(picture: Image.Image, strength: float) -> Image.Image:
    across, down = ((2, 1), (2, 2), (3, 2), (3, 3))[min(3, int(strength * 4 - 1e-9))]
    panel = ImageOps.expand(picture.reduce(across), 4, "white")
    figure = Image.new("RGB", (panel.width * across, panel.height * down))
    for number in range(across * down):
        figure.paste(panel, (number % across * panel.width, number // across * panel.height))
    return figure


def _borders(picture: Image.Image, strength: float) -> Image.Image:
    return ImageOps.expand(
        picture, (0, 0, round(1.5 * strength * picture.width), round(1.5 * strength * picture.height)), "white"
    )


def _text(picture: Image.Image, strength: float) -> Image.Image:
    draw = ImageDraw.Draw(picture)
    tops = sorted(range(4, picture.height - 20, 30), key=lambda top: -abs(top - picture.height / 2))
    for line, top in enumerate(tops[: max(1, round(strength * len(tops)))]):
        draw.text((6, top), (_OVERLAY * 3)[7 * line % len(_OVERLAY) :], "white", font_size=20)
    return picture


def _blur(picture: Image.Image, strength: float) -> Image.Image:
    return ImageEnhance.Contrast(picture.filter(ImageFilter.GaussianBlur(12 * strength))).enhance(1 - 0.7 * strength)


_FAULTS = {"panels": _panels, "borders": _borders, "text": _text, "blur": _blur}
