"""Pairs the system's windows with a program's accessible top levels. The two share no id."""

import asyncio
import math
from collections.abc import Sequence

from truehand.platforms.atspi import large_containers
from truehand.platforms.atspi.describe import Origin
from truehand.platforms.atspi.items import Item, fetch_all, outline
from truehand.platforms.atspi.placement import Fit, Placement, Surface, calibrate
from truehand.platforms.atspi.remote import Application
from truehand.platforms.atspi.vocabulary import Is
from truehand.platforms.atspi.walk import Walk
from truehand.platforms.base import Window

_BORDERS = 24
"""The most, in logical pixels of width and height together, by which a top level with another title may be off."""


async def match(app: Application, windows: Sequence[Window]) -> list[tuple[Item, Window, Placement]]:
    """Ordinary windows come first, then popups."""
    tops = [top for top in await fetch_all(await app.root.children()) if top.showing and top.extents.area]
    fits = await asyncio.gather(*(measure(top, windows) for top in tops))
    candidates = [
        (rank, top, window, fit.placement)
        for top, own in zip(tops, fits, strict=True)
        for window, fit in zip(windows, own, strict=True)
        if (rank := _rank(top, window, fit))
    ]
    pairs: list[tuple[Item, Window, Placement]] = []
    for _, top, window, placement in sorted(candidates, key=lambda candidate: candidate[0]):
        if all(top is not taken and window != used for taken, used, _ in pairs):
            pairs.append((top, window, placement))
    return sorted(pairs, key=lambda pair: pair[1].kind == "popup")


async def measure(top: Item, windows: Sequence[Window]) -> list[Fit]:
    fits = [calibrate(top.extents, top.extents, window) for window in windows]
    if all(fit.error > 1 for fit in fits) or len(windows) > 1:
        # It may have a shadow, which only its children leave out.
        children = await large_containers.children_at(top.remote, range(min(top.child_count, 16)))
        content = outline(await fetch_all(children, top))
        fits = [calibrate(top.extents, content, window) for window in windows]
    return fits


def begin(top: Item, window: Window, placement: Placement, walk: Walk) -> tuple[Origin, Surface]:
    top.window, top.box = window.id, window.box
    return Origin(top, window, tuple(walk.windows), placement.scale), Surface(window, placement, window.box)


def _rank(top: Item, window: Window, fit: Fit) -> tuple[float, ...] | None:
    """Lower is likelier. None if they cannot be the same window."""
    same_title = bool(window.title) and top.name == window.title
    has_position = bool(top.extents.x or top.extents.y) and top.toolkit != "gtk4"
    distance = math.hypot(fit.placement.dx, fit.placement.dy) if has_position else 0
    # Chromium adds the profile and a tab's state to the title.
    like_title = bool(window.title) and top.name.startswith(window.title)
    like_shape = fit.error <= _BORDERS and (distance <= _BORDERS or window.kind != "popup")
    if not (like_title or like_shape):
        return None
    # A question may carry the title of the dialog that asks it, so the right place counts for more than a title alone.
    is_in_place = like_shape and has_position and distance <= _BORDERS
    signs = (same_title and like_shape, is_in_place, same_title, like_shape)
    return *(not sign for sign in signs), distance + fit.error, bool(top.states & Is.ACTIVE) != window.active
