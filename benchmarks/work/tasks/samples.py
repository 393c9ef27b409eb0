"""Made-up data for the tasks. It is the same at each run."""

import itertools
import random
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFilter

from benchmarks.work.documents.data import Records, Rows

TOWNS = ("Leeds", "Bristol", "Derby", "York", "Exeter", "Norwich", "Dundee", "Swansea", "Bath", "Lincoln")
SHELVES = ["Front", "Back", "Cellar", "Loft", "Yard"]
_FIRST = ("Alder", "Birch", "Cedar", "Harbour", "Meadow", "Summit", "Copper", "Granite", "Willow", "Orchard", "Beacon")
_SECOND = ("Foods", "Tools", "Textiles", "Print", "Freight", "Dairy", "Glass", "Timber", "Motors", "Paper")
_MATERIALS = ("Brass", "Steel", "Oak", "Nylon", "Rubber", "Copper", "Pine", "Zinc")
_PARTS = ("hinge", "bracket", "washer", "handle", "hook", "clamp", "peg", "roller", "latch", "spacer")


def _names(seed: int, count: int, *words: Sequence[str]) -> list[str]:
    return random.Random(seed).sample([" ".join(name) for name in itertools.product(*words)], count)


def companies(seed: int, count: int) -> list[str]:
    return _names(seed, count, _FIRST, _SECOND)


def products(seed: int, count: int) -> list[str]:
    return _names(seed, count, _MATERIALS, _PARTS)


def price(chance: random.Random, most: int = 900) -> float:
    return chance.randrange(150, most * 100) / 100


def day(chance: random.Random) -> str:
    return f"2026-{chance.randint(1, 11):02}-{chance.randint(1, 28):02}"


def changed(rows: Rows, row: int, column: int, value: object) -> list[list[object]]:
    copy = [list(each) for each in rows]
    copy[row][column] = value
    return copy


def without(items: Sequence, index: int) -> list:
    return [*items[:index], *items[index + 1 :]]


def stock(seed: int, count: int) -> Records:
    chance = random.Random(seed)
    rows = [
        [f"P{1000 + 7 * n}", name, chance.choice(SHELVES), chance.randint(0, 240), chance.choice((10, 20, 40))]
        for n, name in enumerate(products(seed, count))
    ]
    fields = {"Code": "text", "Item": "text", "Shelf": SHELVES, "Count": "number", "Minimum": "number"}
    return Records("Stock", fields, rows)


def landscape(seed: int, size: tuple[int, int]) -> Image.Image:
    """Hills under a sun, unlike itself when turned, flipped or shifted."""
    chance, (width, height) = random.Random(seed), size
    image = Image.new("RGB", size, "#8ec5ee")
    draw = ImageDraw.Draw(image)
    draw.circle((width * 0.72, height * 0.25), height * 0.12, "#ffd447")
    for level, colour in ((0.45, "#6d7f9c"), (0.62, "#3f8a4f"), (0.8, "#8a5a2b")):
        ridge = [(width * n / 8, height * (level + chance.uniform(-0.12, 0.12))) for n in range(9)]
        draw.polygon([(0, height), *ridge, size], colour)
    return image.filter(ImageFilter.GaussianBlur(2))
