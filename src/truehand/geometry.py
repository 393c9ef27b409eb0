"""Points and boxes in physical desktop pixels, and the one transform to the image that a caller sees."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

from truehand.errors import TruehandError

if TYPE_CHECKING:
    # Loading numpy would hold up the MCP handshake, which needs no pixels.
    import numpy as np
    from numpy.typing import NDArray

MAX_IMAGE_WIDTH = 1280
MAX_IMAGE_PIXELS = 1_150_000

Pixels: TypeAlias = "NDArray[np.uint8]"
"""Rows, columns, then blue, green, red and one byte without meaning."""

ImageBox = tuple[float, float, float, float]
"""x, y, width and height in image space."""

_Scalar = TypeVar("_Scalar", bound="np.generic")


class Point(NamedTuple):
    x: int
    y: int


class Box(NamedTuple):
    """The right and bottom edges lie just outside the box."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def from_edges(cls, left: int, top: int, right: int, bottom: int) -> Box:
        return cls(left, top, max(0, right - left), max(0, bottom - top))

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*((b.x, b.y, b.right, b.bottom) for b in boxes), strict=True)
        return cls.from_edges(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def center(self) -> Point:
        return Point(self.x + self.width // 2, self.y + self.height // 2)

    def contains(self, point: Point) -> bool:
        return self.x <= point.x < self.right and self.y <= point.y < self.bottom

    def encloses(self, other: Box) -> bool:
        (x, y, width, height), (left, top, other_width, other_height) = self, other
        return x <= left and y <= top and left + other_width <= x + width and top + other_height <= y + height

    def intersect(self, other: Box) -> Box:
        """The shared part; its area is 0 when there is none."""
        (x, y, width, height), (left, top, other_width, other_height) = self, other
        right, bottom = min(x + width, left + other_width), min(y + height, top + other_height)
        return Box.from_edges(max(x, left), max(y, top), right, bottom)

    def overlaps(self, other: Box) -> bool:
        # Asked of every element at every look, so it makes no box.
        (x, y, width, height), (left, top, other_width, other_height) = self, other
        is_near = x < left + other_width and left < x + width and y < top + other_height and top < y + height
        return is_near and min(width, height, other_width, other_height) > 0

    def minus(self, other: Box) -> list[Box]:
        """What `other` leaves uncovered, as boxes that do not overlap."""
        hole = self.intersect(other)
        if not hole.area:
            return [self]
        parts = (
            Box.from_edges(self.x, self.y, self.right, hole.y),
            Box.from_edges(self.x, hole.bottom, self.right, self.bottom),
            Box.from_edges(self.x, hole.y, hole.x, hole.bottom),
            Box.from_edges(hole.right, hole.y, self.right, hole.bottom),
        )
        return [part for part in parts if part.area]

    def grown(self, margin: int) -> Box:
        return Box.from_edges(self.x - margin, self.y - margin, self.right + margin, self.bottom + margin)

    def moved(self, dx: int, dy: int) -> Box:
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def within(self, outer: Box) -> Box:
        """This box, measured from the corner of `outer`."""
        return self.moved(-outer.x, -outer.y)

    def crop(self, array: NDArray[_Scalar]) -> NDArray[_Scalar]:
        """A view of the part of `array` under this box."""
        return array[max(0, self.y) : max(0, self.bottom), max(0, self.x) : max(0, self.right)]


@dataclass(frozen=True, slots=True)
class Viewport:
    """An area of the desktop, shown as an image of `width` by `height`.

    Nothing else may scale or offset a caller's position: a second copy of this sum is how clicks drift.
    """

    area: Box
    width: int
    height: int

    @classmethod
    def fitting(cls, area: Box) -> Viewport:
        """The largest image of `area` that models take unshrunk. It is never enlarged."""
        shrink = min(1.0, MAX_IMAGE_WIDTH / area.width, math.sqrt(MAX_IMAGE_PIXELS / area.area))
        # The epsilon keeps 1280 from becoming 1279 by rounding error.
        width, height = (max(1, int(side * shrink + 1e-6)) for side in (area.width, area.height))
        return cls(area, width, height)

    @property
    def scale(self) -> float:
        """Desktop pixels per image pixel."""
        return self.area.width / self.width

    def to_desktop(self, x: float, y: float) -> Point:
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise TruehandError(
                "bad_arguments",
                f"({x:g}, {y:g}) is outside the image: x must be from 0 to under {self.width}, "
                f"and y from 0 to under {self.height}.",
            )
        left, top = self._unscaled(x, y)
        return Point(min(left, self.area.right - 1), min(top, self.area.bottom - 1))

    def box_to_desktop(self, box: ImageBox) -> Box:
        """The desktop pixels under `box`, cut off at the image's far edges."""
        x, y, width, height = box
        if not (width > 0 and height > 0):
            raise TruehandError("bad_arguments", f"width and height must be over 0, not {width:g} and {height:g}.")
        left, top = self.to_desktop(x, y)
        right, bottom = self._unscaled(min(x + width, self.width), min(y + height, self.height))
        return Box.from_edges(left, top, max(right, left + 1), max(bottom, top + 1))

    def changed(self, box: Box, x: float | None, y: float | None, width: float | None, height: float | None) -> Box:
        """`box`, with those of its corner and size that are given in image space."""
        left, top = self._unscaled(x or 0, y or 0)
        right, bottom = self._unscaled(min(width or 0, self.width), min(height or 0, self.height))
        return Box(
            box.x if x is None else left,
            box.y if y is None else top,
            box.width if width is None else max(1, right - self.area.x),
            box.height if height is None else max(1, bottom - self.area.y),
        )

    def to_image(self, point: Point) -> tuple[float, float]:
        return (
            round((point.x - self.area.x) * self.width / self.area.width, 2),
            round((point.y - self.area.y) * self.height / self.area.height, 2),
        )

    def box_to_image(self, box: Box) -> ImageBox:
        x, y = self.to_image(Point(box.x, box.y))
        right, bottom = self.to_image(Point(box.right, box.bottom))
        return (x, y, round(right - x, 2), round(bottom - y, 2))

    def _unscaled(self, x: float, y: float) -> Point:
        return Point(
            self.area.x + round(x * self.area.width / self.width),
            self.area.y + round(y * self.area.height / self.height),
        )
