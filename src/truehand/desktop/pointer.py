"""Clicking, hovering and scrolling."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import NamedTuple, get_args

from truehand.desktop import describe, read_back, targets
from truehand.desktop.action import Action, Step, acting, pause, perform
from truehand.desktop.outcome import Proof
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.keys import Modifier
from truehand.names import quoted
from truehand.nodes import CONTROL_ROLES, MENU_ROLES, Node
from truehand.platforms.base import Button, Direction, Window
from truehand.safety import terminals
from truehand.safety.intent import Intent, Verb
from truehand.sight import stack
from truehand.sight.reader import Chooser
from truehand.sight.scene import CONTAINER_ROLES, Scene

_DOUBLE_CLICK_TIME = 0.5
_ROWS_A_NOTCH, _MOST_NOTCHES, _MOST_TURNS = 3, 500, 8
_CLICK_NAMES = {1: "clicked", 2: "double-clicked", 3: "triple-clicked"}


class Aim(NamedTuple):
    point: Point
    scene: Scene
    window: Window | None
    node: Node | None
    """The element that was named, or else the one under the point."""
    is_named: bool


Place = Callable[[], Aim]
"""Reads the screen and says where to point. It is called when the input is held, and again if the screen shifts."""


@dataclass(frozen=True, slots=True)
class Press:
    button: Button = "left"
    count: int = 1
    modifiers: tuple[Modifier, ...] = ()

    def __post_init__(self) -> None:
        if self.button not in get_args(Button):
            raise TruehandError("bad_arguments", f"button must be one of {', '.join(get_args(Button))}.")
        if self.count not in _CLICK_NAMES:
            raise TruehandError("bad_arguments", f"count must be 1, 2 or 3, not {self.count}.")


def at_point(session: Session, point: Point) -> Place:
    def place() -> Aim:
        scene = session.sight.look(lambda windows: [*stack.front(windows), *_under(windows, point)])
        under = [node for node in scene.nodes_at(point) if node.role not in CONTAINER_ROLES]
        if sum(node.role in CONTROL_ROLES for node in under) > 1:
            under = list(dropwhile(lambda node: targets.cover_at(session, node, point) is not None, under))
        return Aim(point, scene, stack.window_at(scene.windows, point), under[0] if under else None, False)

    return place


def at_target(
    session: Session,
    target: str,
    within: Chooser = stack.showing,
    *,
    prefer: targets.Filter | None = None,
    timeout: float = targets.TARGET_TIMEOUT,
) -> Place:
    def place() -> Aim:
        found = targets.find(session, target, within, prefer=prefer, timeout=timeout)
        targets.require_operable(session, found, timeout)
        return Aim(targets.clear_point(session, found, timeout), found.scene, found.window, found.node, True)

    return place


def click(session: Session, place: Place, press: Press) -> Outcome:
    with acting(session) as action:
        do_in_view(action, lambda: click_step(session, place(), press))
        return action.outcome()


def do_in_view(action: Action, resolve: Callable[[], Step]) -> Step:
    """Do a step, first scrolling to its target if accessibility knows where that is."""
    try:
        return action.do(resolve)
    except targets.OutOfView as away:
        scroll_to(action.session, away)
    return action.do(resolve)


def scroll_to(session: Session, away: targets.OutOfView) -> None:
    """An action of its own, so that the scrolling never passes for the effect of what follows."""
    node, scene = away.node, away.scene
    window = scene.active

    def send() -> None:
        try:
            session.platform.accessibility.perform(node, "scroll-into-view")
        except TruehandError as error:
            rows = [other.box for other in scene.nodes if node.table and other.table == node.table]
            if error.code != "unavailable" or not (rows and window):
                raise
            _wheel_to(session, node, window, Box.around(rows))

    with acting(session) as scrolling:
        scrolling.do(
            lambda: Step(
                intent=Intent(verb="move", windows=(window,) if window else ()),
                scene=scene,
                did=f"scrolled to {describe.name(node)}",
                send=send,
                window=window,
            )
        )
    session.poll(lambda: session.platform.accessibility.refresh(node), targets.TARGET_TIMEOUT)


def _wheel_to(session: Session, cell: Node, window: Window, view: Box) -> None:
    """Qt's tables cannot be told to scroll to a cell, but they tell how far off it is."""
    session.connection.pointer.move(view.center)
    box, per_notch = cell.box, _ROWS_A_NOTCH * cell.box.height
    for _ in range(_MOST_TURNS):
        distance = box.center.y - view.center.y
        notches = min(_MOST_NOTCHES, max(1, round(abs(distance) / per_notch)))
        for _ in range(notches):
            session.input_checkpoint()
            session.platform.input.scroll("down" if distance > 0 else "up", 1)
        session.platform.windows.wait_idle(window, targets.TARGET_TIMEOUT)
        if session.platform.accessibility.refresh(cell):
            return
        hidden = session.platform.accessibility.offscreen(window, cell.name)
        now = next((other.box for other in hidden if other.handle == cell.handle), box)
        if now.y == box.y:
            return
        box, per_notch = now, max(1, abs(now.y - box.y) // notches)


def click_step(session: Session, aim: Aim, press: Press) -> Step:
    def send() -> None:
        _send_clicks(session, aim, press)
        traces = session.connection.traces
        traces.clicked, traces.tabbed, traces.last_click = aim.node, False, (aim.point, time.monotonic())

    step = step_at("click", aim, send)
    intent = step.intent
    if press.button == "middle" and aim.window and terminals.is_terminal(aim.window, aim.node):
        # It pastes the selection, which may hold whole commands.
        intent = replace(intent, text="(the selected text)\n")
    elif press.button == "right" and not (aim.node and aim.node.role in {"button", *MENU_ROLES}):
        intent = replace(intent, controls=())
    how = _CLICK_NAMES[press.count] if press.button == "left" else f"{press.button}-{_CLICK_NAMES[press.count]}"
    check = _read_back(session, aim) if press == Press() else None
    return replace(step, intent=intent, did=f"{how} {where(session, aim)}", read_back=check)


def hover(session: Session, place: Place) -> Outcome:
    def resolve() -> Step:
        aim = place()
        tip = f", described as {quoted(aim.node.description)}" if aim.node and aim.node.description else ""

        def is_there() -> Proof:
            return Proof(session.platform.input.pointer() == aim.point)

        step = step_at("move", aim, lambda: None)
        return replace(step, did=f"moved the pointer to {where(session, aim)}{tip}", read_back=is_there)

    with acting(session) as action:
        do_in_view(action, resolve)
        return action.outcome()


def scroll(session: Session, place: Place, direction: Direction, notches: int) -> Outcome:
    def send() -> None:
        for _ in range(notches):
            session.input_checkpoint()
            session.platform.input.scroll(direction, 1)

    def resolve() -> Step:
        return replace(step_at("scroll", place(), send), did=f"scrolled {direction} {notches} notches")

    return perform(session, resolve)


def _send_clicks(session: Session, aim: Aim, press: Press) -> None:
    last_point, last_time = session.connection.traces.last_click
    if press.count > 1 and last_point == aim.point:
        # Or the click before would make this double click a triple.
        pause(session, last_time + _DOUBLE_CLICK_TIME - time.monotonic())
    with held(session, press.modifiers):
        for _ in range(press.count):
            session.platform.input.button(press.button, True)
            session.platform.input.button(press.button, False)


def step_at(verb: Verb, aim: Aim, send: Callable[[], None]) -> Step:
    scene, window = aim.scene, aim.window
    # A label's click goes to the control around it, so everything under the point counts.
    controls = [node for node in scene.nodes_at(aim.point) if node.role not in CONTAINER_ROLES]
    if controls and controls[0].role in CONTROL_ROLES:
        # Those around the innermost do not get its click. Of controls that merely overlap, either may.
        inner = controls[0].box
        controls = [
            node
            for node in controls
            if node.role in CONTROL_ROLES and (node == aim.node or node.box == inner or not node.box.encloses(inner))
        ]
    intent = Intent(
        verb=verb,
        windows=(window,) if window else (),
        controls=tuple(controls),
        around=tuple(scene.nodes_in(window)) if window else (),
    )
    return Step(intent=intent, scene=scene, did="", send=send, window=window, node=aim.node, point=aim.point)


def _read_back(session: Session, aim: Aim) -> read_back.Check | None:
    # A click closes the menu, so its toggles cannot be read here.
    if aim.node is None or aim.node.role in MENU_ROLES:
        return None
    return read_back.of_click(aim.node, lambda node: session.sight.current(node, aim.scene))


def where(session: Session, aim: Aim) -> str:
    if aim.node and aim.is_named:
        return f"{aim.node.id} {describe.name(aim.node)}"
    x, y = session.viewport().to_image(aim.point)
    return f"({x:.0f}, {y:.0f})" + (f", on {aim.node.id} {describe.name(aim.node)}" if aim.node else "")


def _under(windows: Sequence[Window], point: Point) -> list[Window]:
    window = stack.window_at(windows, point)
    return [window] if window else []


@contextmanager
def held(session: Session, modifiers: Sequence[Modifier]) -> Iterator[None]:
    """If the body raises, the action path lets go of them."""
    modifiers = [modifier for modifier in modifiers if not (session.held and modifier in session.held.keys)]
    for modifier in modifiers:
        session.platform.input.key(modifier, True)
    yield
    for modifier in reversed(modifiers):
        session.platform.input.key(modifier, False)
