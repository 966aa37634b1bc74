"""Drawn pictures that are not radiology: blanks, gradients, noise, test patterns, shapes, charts and text."""

import random
import string

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

_SIDE = 320
Colour = tuple[int, int, int]


def counterexample(seed: int) -> Image.Image:
    rng = random.Random(seed)
    picture = _KINDS[seed % len(_KINDS)](rng).convert("RGB")
    if rng.random() < 0.4:
        picture = ImageOps.grayscale(picture)
    if rng.random() < 0.25:
        picture = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 3)))
    return ImageOps.expand(picture, rng.randrange(60)) if rng.random() < 0.2 else picture


def _colour(rng: random.Random) -> Colour:
    if rng.random() < 0.4:
        return (rng.choice((0, 30, 128, 235, 255)),) * 3
    return rng.randrange(256), rng.randrange(256), rng.randrange(256)


def _canvas(rng: random.Random) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    picture = Image.new("RGB", (_SIDE, _SIDE), rng.choice(((0, 0, 0), (255, 255, 255), _colour(rng))))
    return picture, ImageDraw.Draw(picture)


def _box(rng: random.Random, side: float) -> tuple[float, float, float, float]:
    left, top = rng.uniform(-side / 2, _SIDE), rng.uniform(-side / 2, _SIDE)
    return left, top, left + side * rng.uniform(0.4, 1.6), top + side * rng.uniform(0.4, 1.6)


def _words(rng: random.Random, count: int) -> str:
    return " ".join(
        "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(2, 8))) for _ in range(count)
    )


def _gradient(rng: random.Random) -> Image.Image:
    ramp = rng.choice((Image.linear_gradient, Image.radial_gradient))("L").rotate(rng.choice((0, 90, 180)))
    start = _colour(rng)
    return ImageOps.colorize(ramp, start, rng.choice((start, _colour(rng))))


def _noise(rng: random.Random) -> Image.Image:
    side = rng.choice((8, 32, 100, 224, 512))
    values = np.random.default_rng(rng.randrange(2**32)).normal(
        rng.randrange(256), rng.uniform(2, 120), (side, side, 3)
    )
    return Image.fromarray(values.clip(0, 255).astype(np.uint8)).resize((_SIDE, _SIDE), rng.choice((0, 3)))


def _tiles(rng: random.Random) -> Image.Image:
    grid = Image.new("RGB", (rng.choice((1, 2, 4, 8, 16)), rng.choice((1, 3, 5, 10, 16))))
    colours = [_colour(rng) for _ in range(rng.choice((2, 3, 16)))]
    grid.putdata([colours[(x + y) % len(colours)] for y in range(grid.height) for x in range(grid.width)])
    return grid.resize((_SIDE, _SIDE), Image.Resampling.NEAREST)


def _shapes(rng: random.Random) -> Image.Image:
    """Overlapping shapes of every size have the statistics of a photograph."""
    picture, draw = _canvas(rng)
    for _ in range(rng.choice((2, 6, 30, 400))):
        rng.choice((draw.ellipse, draw.rectangle))(_box(rng, min(200, 16 * rng.paretovariate(1))), _colour(rng))
    return picture


def _chart(rng: random.Random) -> Image.Image:
    picture, draw = _canvas(rng)
    ink, step = _colour(rng), rng.choice((4, 12, 30))
    draw.line([(30, 10), (30, 290), (310, 290)], ink)
    for tick in range(30, 300, 45):
        draw.text((tick, 295), str(tick), ink)
        draw.text((5, tick), str(300 - tick), ink)
    for _ in range(rng.randint(1, 3)):
        colour, points = _colour(rng), [(x, rng.uniform(20, 280)) for x in range(40, 300, step)]
        if rng.random() < 0.5:
            draw.line(points, colour, rng.randint(1, 3))
        else:
            bars = rng.random() < 0.6
            for x, y in points:
                draw.rectangle((x, y, x + (0.7 * step if bars else 3), 290 if bars else y + 3), colour)
    return picture


def _page(rng: random.Random) -> Image.Image:
    picture, draw = _canvas(rng)
    for _ in range(rng.randrange(6)):
        draw.rectangle(_box(rng, 120), _colour(rng), _colour(rng))
    ink, size = _colour(rng), rng.choice((6, 9, 14, 30))
    for top in range(5, _SIDE, size * rng.randint(2, 4) // 2 + 2):
        draw.text((rng.choice((5, 5, 60)), top), _words(rng, rng.randint(1, 10)), ink, font_size=size)
    return picture


_KINDS = (_gradient, _noise, _tiles, _shapes, _shapes, _chart, _page)
