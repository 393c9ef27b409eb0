"""Turns a toolkit's positions into desktop pixels, by measuring its window against the real one.

Toolkits answer in logical or physical units, from the screen's corner or the window's, with or without title bars and
shadows, and none says which. The window's true box is known, so the scale and the offset can be found.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from truehand.geometry import Box, Point
from truehand.platforms.base import Window

_ROUNDING = 3
"""Logical pixels by which two measures of one rectangle may differ."""
_POPUP_PADDING = 40
_WIDEST_BORDER, _LOWEST_TITLE_BAR, _TALLEST_TITLE_BAR = 12, 16, 60


class Placement(NamedTuple):
    scale: float = 1.0
    dx: float = 0.0
    dy: float = 0.0

    @classmethod
    def centering(cls, extents: Box, box: Box, scale: float) -> "Placement":
        return cls(
            scale,
            box.x + (box.width - extents.width * scale) / 2 - extents.x * scale,
            box.y + (box.height - extents.height * scale) / 2 - extents.y * scale,
        )

    def place(self, extents: Box) -> Box:
        x, y, width, height = (side * self.scale for side in extents)
        return Box(round(x + self.dx), round(y + self.dy), round(width), round(height))

    def unplace(self, x: int, y: int) -> Point:
        return Point(round((x - self.dx) / self.scale), round((y - self.dy) / self.scale))


class Surface(NamedTuple):
    """Where a branch is drawn."""

    window: Window
    placement: Placement
    clip: Box
    is_web_pane: bool = False


class Fit(NamedTuple):
    error: float
    """Logical pixels of width and height that the placement leaves unexplained."""
    placement: Placement


def calibrate(extents: Box, content: Box, window: Window) -> Fit:
    """`extents` is the accessible top level, and `content` the box around its children, which has no shadow."""
    pairs = [(extents, window.box), (extents, window.frame)] + ([(content, window.box)] if content.area else [])
    usual = min(_fit(own, real, _usual_scale(own, real)) for own, real in pairs)
    if usual.error <= _ROUNDING:
        return usual
    odd = min(_fit(own, real, real.width / own.width) for own, real in pairs)
    if odd.error <= 1 and odd.placement.scale > 1.03 and usual.error > _POPUP_PADDING / 2:
        return odd
    # Shadows are deeper below than above, so screen positions, where there are any, beat centring.
    on_screen = Placement(usual.placement.scale)
    if (extents.x or extents.y) and on_screen.place(extents).grown(_ROUNDING).encloses(window.box):
        return Fit(usual.error, on_screen)
    return _under_a_title_bar(extents, window.box) or usual


def find_popup(
    outlines: Sequence[Box], placement: Placement, popups: Iterable[Window], *, positioned: bool
) -> tuple[Window, Placement] | None:
    """The window in which a menu is drawn. `outlines` are its own extents and those around its items.

    Where the toolkit is not `positioned`, or is wrong, only the size tells.
    """
    scale = placement.scale
    found = []
    for popup in popups:
        for outline in outlines:
            box = placement.place(outline)
            spare_width, spare_height = (popup.box.width - box.width) / scale, (popup.box.height - box.height) / scale
            if not -_ROUNDING <= spare_width <= _POPUP_PADDING * 2:
                continue
            error = abs(spare_width) + abs(spare_height)
            # A long menu scrolls, so it may be taller than its window.
            inside = box.intersect(popup.box).area >= 0.9 * box.width * min(box.height, popup.box.height)
            if positioned and inside and spare_height <= _POPUP_PADDING * 2:
                found.append(((0, error), popup, placement))
            elif -_ROUNDING <= spare_height <= _POPUP_PADDING and spare_width <= _POPUP_PADDING and not positioned:
                found.append(((1, error), popup, Placement.centering(outline, popup.box, scale)))
    return min(found, key=lambda match: match[0])[1:] if found else None


def _under_a_title_bar(extents: Box, box: Box) -> Fit | None:
    """Where the compositor draws no title bar, as on GNOME, Qt draws one and leaves it out of its extents."""
    scale = max(1.0, round(box.width / extents.width * 4) / 4)
    border = (box.width / scale - extents.width) / 2
    title_bar = box.height / scale - extents.height - border
    if not (0 <= border <= _WIDEST_BORDER and _LOWEST_TITLE_BAR <= title_bar <= _TALLEST_TITLE_BAR):
        return None
    placement = Placement(scale, box.x + (border - extents.x) * scale, box.y + (title_bar - extents.y) * scale)
    return Fit(title_bar + 3 * border, placement)


def _usual_scale(extents: Box, box: Box) -> float:
    ratio = (box.width + box.height) / (extents.width + extents.height)
    return max(1.0, round(ratio * 4) / 4)


def _fit(extents: Box, box: Box, scale: float) -> Fit:
    error = abs(box.width / scale - extents.width) + abs(box.height / scale - extents.height)
    return Fit(error, Placement.centering(extents, box, scale))
