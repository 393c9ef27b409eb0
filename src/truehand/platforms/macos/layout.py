"""macOS places things in points, and each display has its own number of pixels to the point.

Corners are multiplied by the largest scale and sizes by the display's own, so that displays never overlap in pixels.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from truehand.geometry import Box, Point

Position = tuple[float, float]
"""In points, from the top left of the main display."""


@dataclass(frozen=True, slots=True)
class Display:
    id: int
    points: Box
    scale: float


class Layout:
    def __init__(self, displays: Sequence[Display]) -> None:
        self.displays = displays
        self._spread = max(display.scale for display in displays)

    def pixels(self, display: Display) -> Box:
        x, y, width, height = display.points
        scale = display.scale
        return Box(round(x * self._spread), round(y * self._spread), round(width * scale), round(height * scale))

    def to_points(self, point: Point) -> Position:
        display = min(self.displays, key=lambda display: _distance(self.pixels(display), point))
        area = self.pixels(display)
        return (
            display.points.x + (point.x - area.x) / display.scale,
            display.points.y + (point.y - area.y) / display.scale,
        )

    def to_pixels(self, position: Position) -> Point:
        return self._on(min(self.displays, key=lambda display: _distance(display.points, position)), position)

    def box_to_pixels(self, box: Box) -> Box:
        """By the display that has most of it, which is the one that macOS draws it on."""
        display = min(self.displays, key=lambda d: (-d.points.intersect(box).area, _distance(d.points, box.center)))
        return Box.from_edges(*self._on(display, (box.x, box.y)), *self._on(display, (box.right, box.bottom)))

    def box_to_points(self, box: Box) -> Box:
        display = min(self.displays, key=lambda display: _distance(self.pixels(display), box.center))
        return self.points_around(display, box)

    def points_around(self, display: Display, box: Box) -> Box:
        """The whole points of `display` that cover these pixels."""
        inside = box.within(self.pixels(display))
        left, top = (math.floor(edge / display.scale) for edge in (inside.x, inside.y))
        right, bottom = (math.ceil(edge / display.scale) for edge in (inside.right, inside.bottom))
        return Box.from_edges(left, top, right, bottom).moved(display.points.x, display.points.y)

    def _on(self, display: Display, position: Position) -> Point:
        area = self.pixels(display)
        # The epsilon keeps a position that came from a pixel from falling into the one before.
        return Point(
            area.x + math.floor((position[0] - display.points.x) * display.scale + 1e-3),
            area.y + math.floor((position[1] - display.points.y) * display.scale + 1e-3),
        )


def _distance(box: Box, position: Position) -> float:
    x, y = position
    if box.x <= x < box.right and box.y <= y < box.bottom:
        return -1
    return math.hypot(max(box.x - x, 0, x - box.right), max(box.y - y, 0, y - box.bottom))
