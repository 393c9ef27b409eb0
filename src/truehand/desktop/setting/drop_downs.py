"""Choosing in a drop-down as a person does: open it, scroll to the option, click it, and read the box back."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from truehand.desktop import describe, keyboard, pointer
from truehand.desktop.action import Action, Step, acting
from truehand.desktop.driver import is_field
from truehand.desktop.outcome import Proof
from truehand.desktop.read_back import Check
from truehand.desktop.screen_driver import ScreenDriver
from truehand.desktop.session import Session
from truehand.desktop.targets import Query
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.names import first_of, quoted
from truehand.nodes import CONTROL_ROLES, MENU_ROLES, Node
from truehand.platforms.base import Direction
from truehand.safety.intent import Intent
from truehand.sight import matching, scopes, stack
from truehand.sight.reader import Chooser
from truehand.sight.scene import Scene

_MOST_LISTED = 30
_MOST_SCROLLS = 200
_MOST_NOTCHES = 32
_OPENING_SECONDS = 1.0


def choose_by_path(session: Session, target: str, within: Chooser) -> Outcome | None:
    """For `Country > Peru`. None unless the first part is a drop-down, and the second no element beside it."""
    (name, *rest), driver = matching.menu_path(target), ScreenDriver(session, within)
    if len(rest) != 1:
        return None
    scene = session.sight.look(lambda windows: [window for window in within(windows) if window.active])
    # Pixels may miss the arrow, and take the box for a field.
    named = [drawn_beside(node, scene) or node for node in matching.best(name, scene.nodes)]
    boxes = [node for node in named if node.role == "combobox" or (is_field(node) and not node.handle)]
    beside = [n for n in Query(target).best_in(scene, scene.nodes) if n.role in CONTROL_ROLES - {"option", "combobox"}]
    if len(boxes) != 1 or set(beside) - set(boxes):
        return None
    with acting(session) as action:
        check = choose(driver, action, boxes[0], rest[0])
        action.steps[-1] = replace(action.steps[-1], read_back=check)
        return action.outcome(f"chose {quoted(f'{name} > {rest[0]}')}")


def drawn_beside(label: Node, scene: Scene) -> Node | None:
    """What pixels read to the right of a label. A flat drop-down reads as mere text, so text is given as one."""
    if label.handle is not None or label.role != "text" or scopes.opens_a_menu(label, scene):
        return None
    row = [
        node
        for node in scene.nodes
        if node.window == label.window
        and node.box.x >= label.box.right
        and node.box.y <= label.box.center.y < node.box.bottom
    ]
    beside = min((node for node in row if node.role != "shape"), key=lambda node: node.box.x, default=None)
    if beside and beside.role == "text":
        return replace(beside, role="combobox", name=label.name.rstrip(":"), value=beside.name)
    return beside


def choose_if_listed(driver: ScreenDriver, action: Action, box: Node, option: str) -> Check | None:
    """None if the box may take the text typed instead."""
    if "editable" in box.states and box.source == "accessibility":
        return None
    try:
        return choose(driver, action, box, option)
    except TruehandError as error:
        # Pixels cannot tell whether a box also takes text.
        if error.code != "not_found" or "editable" not in box.states:
            raise
    return None


def choose(driver: ScreenDriver, action: Action, box: Node, option: str) -> Check:
    """Raises `not_found` with the options that there are, and leaves the list closed."""
    if listed := keyboard.choices_of(driver.session, box):
        option = option_named(option, listed)
    # Approval is asked first, because a person who turns to answer closes the list.
    window = driver.scene.window(box.window)
    choice = replace(box, role="option", name=option)
    if action.gate.authorize(Intent(verb="click", windows=(window,) if window else (), controls=(choice,))):
        action.refocus(window)
    opened = _OpenList(driver, action, box)
    try:
        goes_up = option in listed and box.value in listed and listed.index(option) < listed.index(box.value)
        found = opened.find(option, "up" if goes_up else "down")
        driver.click(action, found)
    except TruehandError as error:
        if error.code != "stopped":
            opened.close()
        raise

    def check() -> Proof:
        now = driver.current(box)
        if now is None and box.handle is None:
            # A shorter text no longer reaches the middle of the old one.
            start = box.box._replace(width=box.box.height)
            now = next(
                (n for n in driver.session.sight.look(stack.front).nodes if n.name and n.box.overlaps(start)), None
            )
        if now is None:
            return Proof(False)
        shown = now.value or now.name
        holds = bool(matching.best(found.name, [replace(now, name=shown, value=None)]))
        is_told = bool(now.value) and now.source == "accessibility" and now.confidence == 1
        return Proof(holds, f"{'it' if holds else 'but it'} now shows {quoted(shown)}", refutes=is_told and not holds)

    return check


def option_named(wanted: str, options: Sequence[str]) -> str:
    """The option that the matcher takes `wanted` for. Raises `not_found` or `ambiguous`, with the options."""
    found = matching.best_names(wanted, options)
    if len(found) == 1:
        return found[0]
    listed = first_of(found or options, _MOST_LISTED, lambda option: quoted(option, 60))
    if found:
        raise TruehandError("ambiguous", f"{quoted(wanted)} may be any of {listed}.")
    raise TruehandError("not_found", f"There is no option {quoted(wanted)}. The options are {listed}.")


class _OpenList:
    """A popup window, or else the options that a page draws inside its own."""

    def __init__(self, driver: ScreenDriver, action: Action, box: Node) -> None:
        self._driver, self._action, self._session = driver, action, driver.session
        self._before = {node.id for node in driver.scene.nodes}
        self._scene: Scene = driver.scene
        if "expanded" in box.states:
            self._before = set()
        else:
            driver.click(action, box)
        # A click in a box that also takes text only places the caret.
        if not self._session.poll(self._options, _OPENING_SECONDS) and (box.handle or "editable" in box.states):
            driver.press(action, "alt+down" if box.source == "accessibility" else "down")
        if not self._session.poll(self._options, _OPENING_SECONDS):
            raise TruehandError("not_found", f"{describe.name(box)} was clicked, but opened no list.")

    def find(self, wanted: str, direction: Direction) -> Node:
        """The whole name anywhere in the list is meant before a part of one that is in view."""
        seen: dict[str, None] = {}
        for options in self._pages(direction):
            if found := matching.whole(wanted, options):
                return found[0]
            seen |= dict.fromkeys(node.name for node in options)
        name = option_named(wanted, list(seen))
        for options in self._pages(direction):
            if found := matching.whole(name, options):
                return found[0]
        raise TruehandError("stale", f"The option {quoted(name)} has left the list.")

    def close(self) -> None:
        with contextlib.suppress(TruehandError):
            if self._options():
                self._driver.press(self._action, "escape")

    def _pages(self, first: Direction) -> Iterator[list[Node]]:
        """What shows now, and then after each scroll: to one end of the list, and back to the other."""
        yield (options := self._options())
        notches = 1
        for direction in (first, "down" if first == "up" else "up"):
            for _ in range(_MOST_SCROLLS if options else 0):
                before = options
                self._action.do(lambda: self._scroll_step(before, direction, notches))  # noqa: B023 - called at once
                if not self._has_moved(before):
                    break
                yield (options := self._options())
                # A notch is three rows in one toolkit and half a row in another.
                kept = len({node.name for node in before} & {node.name for node in options})
                notches = min(_MOST_NOTCHES, notches * 2 if kept > 0.6 * len(before) else notches)

    def _has_moved(self, before: list[Node]) -> bool:
        """A browser's tree follows its pixels late."""
        places = [(node.name, node.box) for node in before]

        def differs() -> bool:
            return [(node.name, node.box) for node in self._options()] not in (places, [])

        return self._session.poll(differs, _OPENING_SECONDS if before[0].handle else 0)

    def _options(self) -> list[Node]:
        self._scene = scene = self._session.sight.look(stack.front)
        popups = [window for window in stack.showing(scene.windows) if window.kind == "popup"]
        if popups:
            return [node for node in scene.nodes_in(popups[0]) if node.name and node.role not in ("shape", "scrollbar")]
        return [node for node in scene.nodes if node.role in ("option", *MENU_ROLES) and node.id not in self._before]

    def _scroll_step(self, options: list[Node], direction: Direction, notches: int) -> Step:
        middle = options[len(options) // 2]
        aim = pointer.Aim(middle.box.center, self._scene, self._scene.window(middle.window), None, False)
        return pointer.step_at("scroll", aim, lambda: self._session.platform.input.scroll(direction, notches))
