"""From keys and clicks to what they meant: entries in fields, and commands. Slips and stray clicks drop out."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from truehand.agent.recording import line_editor
from truehand.agent.recording.form import TICKS, Entry, Form, Spot
from truehand.agent.recording.line_editor import LineEditor
from truehand.agent.recording.timeline import Input, Timeline, same_in
from truehand.nodes import CONTROL_ROLES, FIELD_ROLES, MENU_ROLES, Node
from truehand.platforms.base import Window
from truehand.platforms.watching import ButtonEvent, Keystroke
from truehand.sight.scene import CONTAINER_ROLES, Scene

_DOUBLE_CLICK_SECONDS = 0.4
_DRAG_PIXELS = 8
_ARROWS = ("up", "down", "pageup", "pagedown")
_PRESSED_ROLES = frozenset({"button", "link", "radio", "tab"})


class Command(NamedTuple):
    tool: str
    args: dict[str, Any]
    window: Window
    spot: Spot | None = None
    """What is clicked, or must have the focus."""


class Unnamed(NamedTuple):
    """An input that did something, and that no name can repeat."""

    what: str
    window: Window


Meaning = Entry | Command | Unnamed


def interpret(timeline: Timeline, values: Sequence[str]) -> list[Meaning]:
    return _Interpreter(timeline, values).run()


class _Interpreter:
    def __init__(self, timeline: Timeline, values: Sequence[str]) -> None:
        self._timeline, self._inputs = timeline, list(timeline.inputs)
        self._form = Form(timeline, values)
        self._meanings: list[Meaning] = []
        self._focus: Spot | None = None
        self._tabs = 0
        """Pressed since the focus was last known; backwards if negative."""
        self._prose: tuple[LineEditor, Window] | None = None
        """Text for a document, a sheet or a terminal, which is added and not set."""
        self._opener: Spot | None = None
        """The list or menu whose popup is open."""
        self._path: list[str] = []
        self._index = 0
        self._commanded = -math.inf
        """When the last command was given, which may have brought up another page."""

    def run(self) -> list[Meaning]:
        for self._index, one in enumerate(self._inputs):  # noqa: B020
            if isinstance(one.event, Keystroke):
                self._key(one.event, one.window)
            elif one.event.is_down:
                self._click(one, one.event)
            else:
                self._release(one, one.event)
        self._flush(math.inf)
        return self._meanings

    def _click(self, one: Input, event: ButtonEvent) -> None:
        scene, window = self._timeline.under(one, self._time(-1), self._commanded)
        node = next(
            (n for n in scene.nodes_at(event.point) if n.window == window.id and n.role not in CONTAINER_ROLES), None
        )
        if window.kind in ("panel", "desktop") or not window.box.contains(event.point):
            return
        spot, is_again = Spot(node, window, scene) if node else None, self._is_second_click(event)
        if self._opener and (window.kind == "popup" or (node and node.role == "option")):
            self._choose(self._opener, spot, event.time)
            return
        self._opener, self._path, self._tabs = None, [], 0
        self._focus = spot if spot and _takes_keys(spot) else None
        if spot and event.button == "left" and not event.modifiers and self._is_an_entry(spot, event, is_again):
            return
        if spot and event.button == "left" and self._opens_a_menu(spot, event.time):
            self._opener, self._path = spot, [spot.node.name]
        elif (
            is_again
            and self._meanings
            and isinstance(last := self._meanings[-1], Command)
            and last.tool == "smart_click"
        ):
            last.args["count"] = 2
        elif spot and (
            spot.node.role in CONTROL_ROLES | {"cell"} or (spot.node.name and self._had_an_effect(event.time))
        ):
            options = {"button": event.button} if event.button != "left" else {}
            self._command(
                Command(
                    "smart_click",
                    options | ({"modifiers": list(event.modifiers)} if event.modifiers else {}),
                    window,
                    spot,
                ),
                event.time,
            )
        elif self._had_an_effect(event.time):
            self._flush(event.time)
            self._meanings.append(Unnamed("a click on something that has no name", window))

    def _is_an_entry(self, spot: Spot, event: ButtonEvent, is_again: bool) -> bool:
        role = spot.node.role
        if role in TICKS:
            change = self._form.touch(spot, event.time)
            change.is_ticked = not change.is_ticked
        elif role == "slider" or _is_a_form_field(spot):
            change = self._form.touch(spot, event.time, sets=role in ("slider", "spinbutton"))
            change.editor.select_all() if is_again else change.editor.to_the_end()
            self._opener = spot
        else:
            # A click into a document only gives it the focus, as typing into it by name will.
            return role in FIELD_ROLES
        return True

    def _opens_a_menu(self, spot: Spot, moment: float) -> bool:
        if spot.node.role in MENU_ROLES:
            return spot.window.kind != "popup"
        later = self._timeline.between(moment, self._next_press())
        has_a_popup = any(window.kind == "popup" for scene in later[:1] for window in scene.windows)
        return spot.node.role == "text" and has_a_popup

    def _choose(self, opener: Spot, spot: Spot | None, moment: float) -> None:
        if spot is None or spot.node.role == "scrollbar":
            return
        if not self._path:
            self._form.touch(opener, moment).choice = spot.node.name
            self._opener = None
            return
        # A submenu opens under the pointer, with no click.
        popups = [w for w in reversed(spot.scene.windows) if w.kind == "popup" and w.id != spot.window.id]
        parents = [
            n.name for w in popups for n in spot.scene.nodes_in(w) if n.role in MENU_ROLES and "selected" in n.states
        ]
        self._path += [name for name in (*parents, spot.node.name) if name not in self._path[1:]]
        later = self._timeline.between(moment, self._next_press())
        if not any(scene.window(spot.window.id) for scene in later[:1]):
            self._command(Command("smart_click", {"target": " > ".join(self._path)}, opener.window), moment)
            self._opener, self._path = None, []

    def _release(self, one: Input, event: ButtonEvent) -> None:
        press = next(
            (each for each in reversed(self._inputs[: self._index]) if isinstance(each.event, ButtonEvent)), None
        )
        if (
            not (press and isinstance(press.event, ButtonEvent))
            or math.dist(press.event.point, event.point) < _DRAG_PIXELS
        ):
            return
        if one.window.kind == "popup" and self._opener:
            self._click(one, event)
        elif self._focus and (self._focus.node.role == "slider" or _is_a_form_field(self._focus)):
            self._form.touch(self._focus, event.time, sets=False).editor.select_all()
        elif self._is_a_drag_inside(press, one):
            self._flush(event.time)
            self._meanings.append(Unnamed("a drag", press.window))

    def _is_a_drag_inside(self, press: Input, release: Input) -> bool:
        """As against moving or resizing a window, or scrolling by its bar."""
        assert isinstance(press.event, ButtonEvent)
        under = self._timeline.before(press.event.time).nodes_at(press.event.point)
        is_in_place = press.window.box == release.window.box and press.window.box.contains(press.event.point)
        is_of_a_control = any(node.role in CONTROL_ROLES | {"scrollbar"} and node.role != "option" for node in under)
        return is_in_place and not is_of_a_control and self._had_an_effect(press.event.time)

    def _key(self, stroke: Keystroke, window: Window) -> None:
        key, held = stroke.key, set(stroke.modifiers)
        if key == "tab" and held & {"alt", "super"}:
            self._focus = None
            return
        if self._opener and self._path and key == "escape":
            self._opener, self._path = None, []
            return
        spot = self._focused(stroke, window, needs_it=key != "tab")
        is_in_a_document = spot is not None and not (
            _is_a_form_field(spot) or spot.node.role in CONTROL_ROLES - FIELD_ROLES
        )
        if key == "tab" and held <= {"shift"} and not (is_in_a_document or self._prose):
            self._tabs, self._opener = self._tabs + (-1 if held else 1), None
        elif spot and spot.node.role in TICKS and key == " ":
            change = self._form.touch(spot, stroke.time)
            change.is_ticked = not change.is_ticked
        elif spot and spot.node.role in _PRESSED_ROLES and key in (" ", "enter") and not held:
            self._command(Command("smart_click", {}, window, spot), stroke.time)
        elif spot and self._goes_into(spot, stroke):
            editor = self._form.touch(
                spot,
                stroke.time,
                sets=key not in ("left", "right", "home", "end", "escape") or spot.node.role == "slider",
            ).editor
            if key == "enter" and "multiline" in spot.node.states:
                editor.insert("\n")
            elif line_editor.edits(stroke):
                editor.press(stroke)
        elif line_editor.is_character(stroke) or (key == "backspace" and self._prose and self._prose[0].text):
            if self._prose is None or self._prose[1].id != window.id:
                self._flush(stroke.time)
                self._prose = LineEditor(), window
            self._prose[0].press(stroke)
        elif key:
            modifiers = [name for name in stroke.modifiers if name != "shift" or key.isalpha()]
            chord = "+".join([*modifiers, {" ": "space", "+": "plus"}.get(key, key.lower())])
            field = spot if spot and _is_a_form_field(spot) and key == "enter" else None
            self._command(Command("key_press", {"key": chord}, window, field), stroke.time)

    def _goes_into(self, spot: Spot, stroke: Keystroke) -> bool:
        role, key = spot.node.role, stroke.key
        if role != "slider" and not _is_a_form_field(spot):
            return False
        is_listing = any(window.kind == "popup" for window in self._timeline.before(stroke.time).windows)
        if key == "escape" and not stroke.modifiers:
            return is_listing
        if key == "enter" and not stroke.modifiers:
            # A file chooser lists completions as one types, and Enter still answers it.
            last = self._inputs[self._index - 1].event
            is_chosen = "editable" not in spot.node.states or (isinstance(last, Keystroke) and last.key in _ARROWS)
            return (is_listing and is_chosen) or "multiline" in spot.node.states
        return line_editor.edits(stroke) or key in _ARROWS

    def _focused(self, stroke: Keystroke, window: Window, *, needs_it: bool) -> Spot | None:
        """What the app says, if a look fell between two moves of the focus. Else the tabs are counted."""
        if self._focus and self._focus.window.id != window.id:
            self._focus = None
        if self._focus and not (self._tabs and needs_it):
            return self._focus
        timeline, (start, end) = self._timeline, self._stretch()
        scenes = [scene for scene in timeline.between(start, end) if scene.window(window.id)]
        scene = scenes[-1] if scenes else timeline.before(stroke.time)
        node = scene.focused if scenes or not self._tabs else None
        if node is None or node.role == "canvas":
            node = self._counted(scene, window) or _changed_field(timeline.before(stroke.time), scenes[:1], window)
        if not needs_it:
            # A Tab leaves the count as it is, unless it is the first.
            self._focus = Spot(node, window, scene) if node and not self._tabs else None
            return self._focus
        tabs, self._tabs = self._tabs, 0
        self._focus = Spot(same_in(timeline.before(stroke.time), node) or node, window, scene) if node else None
        if self._focus and tabs and _is_a_form_field(self._focus):
            self._form.touch(self._focus, stroke.time, sets=False).editor.select_all()
        for _ in range(0 if self._focus else abs(tabs)):
            self._command(Command("key_press", {"key": "tab" if tabs > 0 else "shift+tab"}, window), stroke.time)
        return self._focus

    def _counted(self, scene: Scene, window: Window) -> Node | None:
        stops = [
            n for n in scene.nodes_in(window) if n.role in CONTROL_ROLES - MENU_ROLES and "disabled" not in n.states
        ]
        last = self._focus and same_in(scene, self._focus.node)
        return stops[(stops.index(last) + self._tabs) % len(stops)] if last in stops and last else None

    def _stretch(self) -> tuple[float, float]:
        """The times of the inputs before and after this key that may have moved the focus."""

        def moves(one: Input) -> bool:
            return not (isinstance(one.event, Keystroke) and line_editor.edits(one.event))

        earlier = (one.event.time for one in reversed(self._inputs[: self._index]) if moves(one))
        later = (one.event.time for one in self._inputs[self._index :] if moves(one))
        return next(earlier, -math.inf), next(later, math.inf)

    def _command(self, command: Command, moment: float) -> None:
        self._flush(moment)
        self._meanings.append(command)
        self._focus, self._tabs, self._commanded = None, 0, moment

    def _flush(self, moment: float) -> None:
        if self._prose and self._prose[0].text:
            self._meanings.append(Command("smart_type", {"text": self._prose[0].text}, self._prose[1]))
        self._prose = None
        self._meanings += self._form.take(moment)

    def _had_an_effect(self, moment: float) -> bool:
        def content(scene: Scene, read: frozenset[int]) -> object:
            nodes = (node for node in (*scene.nodes, *scene.covered) if node.window in read)
            shown = {(node.role, node.name, node.states & {"checked", "selected", "expanded"}) for node in nodes}
            return shown, {window.id for window in scene.windows if window.kind != "tooltip"}

        before, later = self._timeline.before(moment), self._timeline.between(moment, self._next_press())
        return any(content(now, now.read & before.read) != content(before, now.read & before.read) for now in later[:1])

    def _is_second_click(self, event: ButtonEvent) -> bool:
        earlier = self._inputs[self._index - 2].event if self._index >= 2 else None
        return (
            isinstance(earlier, ButtonEvent)
            and earlier.button == event.button
            and event.time - earlier.time < _DOUBLE_CLICK_SECONDS
            and math.dist(earlier.point, event.point) < _DRAG_PIXELS
        )

    def _time(self, offset: int) -> float:
        return self._inputs[self._index + offset].event.time if self._index + offset >= 0 else -math.inf

    def _next_press(self) -> float:
        later = (one.event for one in self._inputs[self._index + 1 :])
        return next((event.time for event in later if isinstance(event, Keystroke) or event.is_down), math.inf)


def _is_a_form_field(spot: Spot) -> bool:
    node = spot.node
    is_document = "multiline" in node.states and node.box.area * 2 > spot.window.box.area
    return node.role in FIELD_ROLES - {"terminal"} and not is_document and not (node.table and node.table.is_sheet)


def _takes_keys(spot: Spot) -> bool:
    """A Tk button or box is clicked without taking the focus, so pixels tell it only of fields."""
    return spot.node.role in (CONTROL_ROLES if spot.node.handle is not None else FIELD_ROLES)


def _changed_field(before: Scene, later: Sequence[Scene], window: Window) -> Node | None:
    fields = [node for node in before.nodes_in(window) if node.role in FIELD_ROLES]
    changed = [node for scene in later for node in fields if (now := same_in(scene, node)) and now.value != node.value]
    return changed[0] if len(changed) == 1 else None
