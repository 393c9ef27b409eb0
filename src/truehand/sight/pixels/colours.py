"""Comparing and naming colours, which are blue, green and red from 0 to 255."""

import colorsys

import cv2
import numpy as np

from truehand.geometry import Pixels

Colour = tuple[int, int, int]

_HUES = (
    (14, "red"), (44, "orange"), (70, "yellow"), (165, "green"), (195, "cyan"),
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


def strongest(image: Pixels) -> Pixels:
    """The largest of the three channels at each pixel."""
    blue, green, red = cv2.split(image)[:3]
    return np.maximum(np.maximum(blue, green), red)


def contrast(image: Pixels, colour: Colour) -> Pixels:
    """How far each pixel is from `colour`."""
    planes = [
        cv2.absdiff(plane, np.full_like(plane, level)) for plane, level in zip(cv2.split(image), colour, strict=False)
    ]
    return np.asarray(np.maximum(np.maximum(planes[0], planes[1]), planes[2]), np.uint8)


def colour_name(colour: Colour) -> str:
    blue, green, red = colour
    hue, saturation, value = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    if saturation < 0.18 or chroma(colour) < 32:
        return "black" if value < 0.22 else "white" if value > 0.9 else "gray"
    name = next(name for limit, name in _HUES if hue * 360 < limit)
    if name == "orange" and value < 0.65:
        return "brown"
    return "pink" if name == "red" and saturation < 0.4 and value > 0.85 else name
