"""Dragging: between two places, along a path, or step by step while `hold` has a button down."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from truehand.desktop import describe, pointer
from truehand.desktop.action import Step, acting, pause, perform
from truehand.desktop.pointer import Aim, Place, Press
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.geometry import Point

SECONDS = 0.25
_FRAME = 1 / 50
_TICK = 0.012
_LEAST_TICKS = 8
_PIXELS_PER_TICK = 12


def drag(
    session: Session, start: Place, end: Place, press: Press, seconds: float = SECONDS, *, via: Sequence[Point] = ()
) -> Outcome:
    """One stroke from `start` to `end`, through each point of `via`."""

    def resolve() -> Step:
        origin, goal = start(), end()
        step = pointer.step_at("drag", origin, lambda: _send(session, origin, via, goal, press, seconds))
        arrival = pointer.step_at("drag", goal, step.send).intent
        intent = replace(
            step.intent,
            windows=step.intent.windows + arrival.windows,
            controls=step.intent.controls + arrival.controls,
        )
        through = f" through {len(via)} points" if via else ""
        did = f"dragged from {pointer.where(session, origin)}{through} to {pointer.where(session, goal)}"
        return replace(step, intent=intent, did=did)

    with acting(session) as action:
        pointer.do_in_view(action, resolve)
        return action.outcome()


def move_held(session: Session, place: Place) -> Outcome:
    """The button may come up at any moment, so the move is gated as a drop."""

    def resolve() -> Step:
        aim = place()

        def send() -> None:
            _glide(session, aim, _eased(session.connection.pointer.position or aim.point, aim.point, _LEAST_TICKS))
            _let_apps_follow(session, aim)

        step = pointer.step_at("drag", aim, send)
        return replace(step, point=None, did=f"dragged to {pointer.where(session, aim)}")

    return perform(session, resolve)


def _send(session: Session, origin: Aim, via: Sequence[Point], goal: Aim, press: Press, seconds: float) -> None:
    corners = [origin.point, *via, goal.point]
    with pointer.held(session, press.modifiers):
        session.platform.input.button(press.button, True)
        _let_apps_follow(session, origin, goal)
        for (start, end), then in zip_longest(pairwise(corners), corners[2:]):
            ticks = math.ceil(math.dist(start, end) / _PIXELS_PER_TICK) if via else round(seconds / _TICK)
            _glide(session, origin, _eased(start, end, max(1 if via else _LEAST_TICKS, ticks)))
            if via:
                # An app that is behind skips moves, and would cut the corner.
                _let_apps_follow(session, origin)
            if then and _is_sharp(start, end, then):
                _let_a_frame_pass(session, origin)
        # A drop is accepted only after the target has answered a move over it.
        (x, _), (end_x, end_y) = corners[-2:]
        for point in (Point(end_x + (1 if end_x < x else -1), end_y), goal.point):
            _let_apps_follow(session, origin, goal)
            session.connection.pointer.move(point)
        _let_apps_follow(session, origin, goal)
        session.platform.input.button(press.button, False)


def _eased(start: Point, end: Point, ticks: int) -> list[Point]:
    """Slow at both ends: apps start a drag, and find its target, from the small moves there."""
    parts = ((tick / ticks) ** 2 * (3 - 2 * tick / ticks) for tick in range(1, ticks + 1))
    return [Point(round(start.x + (end.x - start.x) * p), round(start.y + (end.y - start.y) * p)) for p in parts]


def _glide(session: Session, origin: Aim, points: Sequence[Point]) -> None:
    for point in points:
        session.connection.pointer.check_corner()
        _require_same_screen(session, origin)
        session.connection.pointer.move(point)
        pause(session, _TICK)


def _let_apps_follow(session: Session, *aims: Aim) -> None:
    for window in filter(None, {aim.window for aim in aims}):
        session.platform.windows.wait_idle(window, 0.05)
        session.input_checkpoint()


def _is_sharp(start: Point, corner: Point, end: Point) -> bool:
    return math.dist(start, end) < 0.97 * (math.dist(start, corner) + math.dist(corner, end))


def _let_a_frame_pass(session: Session, aim: Aim) -> None:
    """GTK holds a move until it next draws, though it is idle, and drops it if another comes first."""
    for _ in range(2):
        pause(session, _FRAME)
        if aim.window:
            session.platform.windows.wait_idle(aim.window, 0.5)


def _require_same_screen(session: Session, origin: Aim) -> None:
    """Otherwise the drag would end on something that nobody chose. A window alone may go: a dragged tab's does."""
    if session.layout() != origin.scene.monitors:
        raise TruehandError("stale", "The screen's resolution changed, so the drag was let go part of the way.")
    if origin.window and all(window.pid != origin.window.pid for window in session.sight.windows()):
        raise TruehandError("stale", f"{describe.title(origin.window)} closed, so the drag was let go part of the way.")
