"""Other ways in which the same study might have been framed and windowed. Never mirrored: sides matter."""

import random

from PIL import Image, ImageOps


def augment(picture: Image.Image, rng: random.Random) -> Image.Image:
    return _rewindow(_reframe(picture, rng), rng)


def _reframe(picture: Image.Image, rng: random.Random) -> Image.Image:
    if rng.random() < 0.5:
        picture = picture.rotate(rng.uniform(-10, 10), Image.Resampling.BICUBIC)
    width, height = picture.size
    # Journals crop tightly, and scanners leave a black margin: a negative trim adds one.
    least, most = (-0.18, 0.0) if rng.random() < 0.3 else (0.0, 0.13)
    left, top, right, bottom = (round(rng.uniform(least, most) * side) for side in (width, height) * 2)
    return picture.crop((left, top, width - right, height - bottom))


def _rewindow(picture: Image.Image, rng: random.Random) -> Image.Image:
    if rng.random() < 0.2:
        picture = ImageOps.grayscale(picture)
    black, white, gamma = rng.uniform(0, 20), rng.uniform(215, 300), 2 ** rng.uniform(-0.5, 0.5)
    curve = [round(255 * min(max((v - black) / (white - black), 0), 1) ** gamma) for v in range(256)]
    return picture.point(curve * len(picture.getbands()))
