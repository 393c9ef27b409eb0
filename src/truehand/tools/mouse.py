"""Tools that point by position."""

from dataclasses import replace
from typing import Annotated

from truehand.desktop import grid, pointer
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.keys import parse_modifiers
from truehand.platforms.base import Button, Direction
from truehand.tools import results
from truehand.tools.parameters import Count
from truehand.tools.registry import tool
from truehand.tools.results import Result
from truehand.tools.schemas import doc


@tool("operates", "click", core=True, monitor=True)
def mouse_click(
    session: Session,
    x: float | None = None,
    y: float | None = None,
    cell: Annotated[str, doc("Instead of x and y: a grid cell, D4 or D4/B2.")] = "",
    button: Button = "left",
    count: Count = 1,
    modifiers: Annotated[list[str] | None, doc("Keys to hold: ctrl, alt, shift, super.")] = None,
) -> Result:
    """Click a position of the screenshot, and say what changed. If the thing has a name or id, use smart_click."""
    press = pointer.Press(button, count, parse_modifiers(modifiers or [], session.platform.mod))
    if cell and x is None and y is None:
        place = grid.at_cell(session, cell)
    elif cell or x is None or y is None:
        raise TruehandError("bad_arguments", "Give either x and y, or cell.")
    else:
        place = _at(session, x, y)
    try:
        return results.of_outcome(pointer.click(session, place, press))
    except grid.TooCoarse as doubt:
        return replace(results.of_error(doubt), image=grid.picture(session, cell))


@tool("operates", "click", monitor=True)
def mouse_double_click(session: Session, x: float, y: float) -> Result:
    """Double-click a position, to open a file or select a word."""
    return mouse_click(session, x, y, count=2)


@tool("operates", "click", monitor=True)
def mouse_right_click(session: Session, x: float, y: float) -> Result:
    """Right-click a position, for its context menu."""
    return mouse_click(session, x, y, button="right")


@tool("arranges", "hover", core=True, monitor=True)
def mouse_hover(session: Session, x: float, y: float) -> Result:
    """Move the pointer to a position without clicking, to open a hover menu."""
    return results.of_outcome(pointer.hover(session, _at(session, x, y)))


@tool("arranges", "scroll", core=True, monitor=True)
def mouse_scroll(
    session: Session,
    x: float,
    y: float,
    direction: Direction,
    amount: Annotated[int, doc("Wheel notches.", ge=1, le=200)] = 3,
) -> Result:
    """Turn the wheel over a position, and say what came into view. `unchanged` means it went no further."""
    return results.of_outcome(pointer.scroll(session, _at(session, x, y), direction, amount))


@tool("operates", "drag", core=True, monitor=True)
def mouse_drag(session: Session, startX: float, startY: float, endX: float, endY: float) -> Result:
    """Drag with the left button: to move a thing or a slider, draw, or select text."""
    start, end = _at(session, startX, startY), _at(session, endX, endY)
    return results.of_outcome(pointer.drag(session, start, end, pointer.Press()))


def _at(session: Session, x: float, y: float) -> pointer.Place:
    return pointer.at_point(session, session.to_desktop(x, y))
