"""Tools that point by position."""

from dataclasses import replace
from typing import Annotated

from truehand import limits
from truehand.desktop import dragging, grid, holding, pointer
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.keys import parse_modifiers
from truehand.platforms.base import Button, Direction
from truehand.tools import results
from truehand.tools.parameters import Count
from truehand.tools.registry import tool
from truehand.tools.results import Result
from truehand.tools.schemas import Arguments, doc


class Position(Arguments):
    x: float
    y: float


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
    move = dragging.move_held if session.held and session.held.buttons else pointer.hover
    return results.of_outcome(move(session, _at(session, x, y)))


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
def mouse_drag(
    session: Session,
    startX: float | None = None,
    startY: float | None = None,
    endX: float | None = None,
    endY: float | None = None,
    start: Annotated[str, doc("A target, instead of startX and startY.")] = "",
    end: str = "",
    path: Annotated[
        list[Position] | None, doc("Instead: one stroke.", min_length=2, max_length=limits.PATH_POINTS)
    ] = None,
    button: Button = "left",
    modifiers: list[str] | None = None,
) -> Result:
    """Drag: to move a thing, draw, or select."""
    press = pointer.Press(button, 1, parse_modifiers(modifiers or [], session.platform.mod))
    if path is None:
        origin, goal = _end(session, "start", start, startX, startY), _end(session, "end", end, endX, endY)
        return results.of_outcome(dragging.drag(session, origin, goal, press))
    if start or end or (startX, startY, endX, endY) != (None,) * 4:
        raise TruehandError("bad_arguments", "Give either path, or a start and an end.")
    first, *via, last = (session.to_desktop(point.x, point.y) for point in path)
    origin, goal = pointer.at_point(session, first), pointer.at_point(session, last)
    return results.of_outcome(dragging.drag(session, origin, goal, press, via=via))


@tool("operates", "hold")
def hold(
    session: Session,
    input: Annotated[str, doc("A mouse button (left, middle, right) or a key (shift, space, arrowleft).")],
    down: Annotated[bool, doc("False lets it go.")],
) -> Result:
    """Put a button down where the pointer is, or a key, and keep it so during later steps. Only inside batch or
    run_script, whose end lets go of everything."""
    return results.of_outcome(holding.hold(session, input, down=down))


def _end(session: Session, which: str, target: str, x: float | None, y: float | None) -> pointer.Place:
    if target and x is None and y is None:
        return pointer.at_target(session, target)
    if target or x is None or y is None:
        raise TruehandError("bad_arguments", f"Give either {which}X and {which}Y, or {which}.")
    return _at(session, x, y)


def _at(session: Session, x: float, y: float) -> pointer.Place:
    return pointer.at_point(session, session.to_desktop(x, y))
