"""Comparing and naming colours, which are blue, green and red from 0 to 255."""

import colorsys
from collections.abc import Callable

import cv2
import numpy as np
from cv2.typing import MatLike

from truehand.geometry import Pixels

Colour = tuple[int, int, int]

_STRIP_ROWS = 64
_HUES = (
    (14, "red"), (42, "orange"), (70, "yellow"), (165, "green"), (195, "cyan"),
    (255, "blue"), (305, "purple"), (345, "pink"), (361, "red"),
)  # fmt: skip


def typical(samples: Pixels) -> Colour:
    """The median of a list of pixels."""
    blue, green, red = np.sort(samples[:, :3], axis=0)[len(samples) // 2].tolist()
    return (blue, green, red)


def distance(first: Colour, second: Colour) -> int:
    return max(abs(a - b) for a, b in zip(first, second, strict=True))


def chroma(colour: Colour) -> int:
    return max(colour) - min(colour)


def strongest(image: MatLike) -> Pixels:
    """The largest of the three channels at each pixel."""
    blue, green, red = cv2.split(image)[:3]
    return np.asarray(np.maximum(np.maximum(blue, green), red), np.uint8)


def contrast(image: Pixels, colour: Colour) -> Pixels:
    """How far each pixel is from `colour`."""
    row = np.tile(np.array([*colour, 0], np.uint8), (1, image.shape[1], 1))
    return by_strips(image, lambda rows: strongest(cv2.absdiff(image[rows], row.repeat(len(image[rows]), axis=0))))


def by_strips(image: Pixels, measure: Callable[[slice], Pixels]) -> Pixels:
    """One value a pixel, a few rows at a time: full-size temporaries of a 4K screen are slow and stay resident."""
    result = np.empty(image.shape[:2], np.uint8)
    for top in range(0, len(image), _STRIP_ROWS):
        rows = slice(top, top + _STRIP_ROWS)
        result[rows] = measure(rows)
    return result


def colour_name(colour: Colour) -> str:
    blue, green, red = colour
    hue, saturation, value = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    if saturation < 0.18 or chroma(colour) < 32:
        return "black" if value < 0.22 else "white" if value > 0.9 else "gray"
    name = next(name for limit, name in _HUES if hue * 360 < limit)
    if value < 0.65:
        return {"orange": "brown", "cyan": "teal"}.get(name, name)
    return "pink" if name == "red" and saturation < 0.4 and value > 0.85 else name
