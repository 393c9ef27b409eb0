"""Key presses, and knowing where they would land."""

import contextlib
from dataclasses import replace
from typing import NamedTuple

from truehand.desktop import describe, targets
from truehand.desktop.action import Step, perform
from truehand.desktop.pointer import held
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.keys import Chord, parse_chord
from truehand.nodes import FIELD_ROLES, Node
from truehand.platforms.base import Window
from truehand.safety import terminals
from truehand.safety.intent import Intent, Verb
from truehand.safety.secrets import is_secret_field
from truehand.sight import stack
from truehand.sight.scene import Scene


class Focus(NamedTuple):
    scene: Scene
    window: Window | None
    node: Node | None

    @property
    def is_terminal(self) -> bool:
        return self.window is not None and terminals.is_terminal(self.window, self.node)


def press(session: Session, key: str) -> Outcome:
    chord = parse_chord(key, session.platform.mod)
    return perform(session, lambda: key_step(session, chord, session.view.focus))


def key_step(session: Session, chord: Chord, expected: Window | None) -> Step:
    focus = read_focus(session, expected)
    is_character = len(chord.key) == 1 and set(chord.modifiers) <= {"shift"}
    intent = replace(intent_at(session, focus, "key"), chord=chord, command=_menu_command(session, focus, chord))
    if focus.is_terminal and terminals.pastes(chord):
        intent = replace(intent, text=session.platform.clipboard.read() or "")

    def send() -> None:
        if chord.key == "enter":
            await_default_button(session, focus)
        send_chord(session, chord)
        note_typed(session, focus, " " if chord == Chord((), "space") else chord.key if is_character else None)
        if chord.key == "tab":
            note_tab(session)

    is_secret = is_character and focus.node is not None and is_secret_field(focus.node)
    did = "pressed a key in a password field" if is_secret else f"pressed {chord}"
    return Step(intent=intent, scene=focus.scene, did=did, send=send, window=focus.window, needs_focus=True)


def send_chord(session: Session, chord: Chord) -> None:
    with held(session, chord.modifiers):
        session.platform.input.key(chord.key, True)
        session.platform.input.key(chord.key, False)


def await_default_button(session: Session, focus: Focus) -> None:
    """Dialogs enable it a moment after the typing stops, and drop an Enter that comes sooner."""
    for node in focus.scene.nodes:
        if {"default", "disabled"} <= node.states and not (focus.node and "multiline" in focus.node.states):
            targets.await_enabled(session, node, focus.scene, targets.PATIENCE)


def read_focus(session: Session, expected: Window | None) -> Focus:
    scene = session.sight.look(stack.front)
    window = scene.active
    require_focus(window, expected)
    node = scene.focused
    clicked = session.connection.traces.clicked
    if (node is None or node.role == "canvas") and window and clicked and clicked.window == window.id:
        fields = [other for other in scene.nodes_in(window) if other.role in FIELD_ROLES and other.handle is None]
        node = next((field for field in fields if field.box.contains(clicked.box.center)), node)
    return Focus(scene, window, node)


def require_focus(active: Window | None, expected: Window | None) -> None:
    if expected and (active is None or active.id != expected.id):
        holder = describe.title(active) if active else "no window"
        raise TruehandError(
            "focus_lost",
            f"The focus has left {describe.title(expected)}: {holder} has it. "
            "Use focus_window, or read the screen if that is where the keys should go.",
        )


def intent_at(session: Session, focus: Focus, verb: Verb) -> Intent:
    return Intent(
        verb=verb,
        windows=tuple(stack.front(focus.scene.windows)),
        controls=(focus.node,) if focus.node else (),
        around=focus.scene.nodes,
        line=_command_line(session, focus) if focus.is_terminal else "",
        tabbed=session.connection.traces.tabbed,
    )


def note_typed(session: Session, focus: Focus, text: str | None) -> None:
    """Follow a terminal's command line. After any other key (None), only the screen can tell what is on it."""
    traces = session.connection.traces
    if focus.is_terminal and focus.window and text is not None:
        window_id, line = traces.command_line
        traces.command_line = (focus.window.id, ((line if window_id == focus.window.id else "") + text).split("\n")[-1])
    else:
        traces.command_line = (0, "")


def note_tab(session: Session) -> None:
    traces = session.connection.traces
    traces.clicked, traces.tabbed = None, True


def _command_line(session: Session, focus: Focus) -> str:
    window_id, typed = session.connection.traces.command_line
    if typed and focus.window and window_id == focus.window.id:
        return typed
    if focus.node and focus.node.value:
        whole = session.sight.current(focus.node, focus.scene) or focus.node
        return (whole.value or "").rstrip().rpartition("\n")[2]
    texts = [node for node in focus.scene.nodes if node.source == "ocr"]
    lowest = max((node.box.center.y for node in texts), default=0)
    return " ".join(node.name for node in texts if node.box.bottom > lowest)


def _menu_command(session: Session, focus: Focus, chord: Chord) -> str:
    """The menu command that has this chord as its shortcut."""
    is_editing = focus.node is not None and "editable" in focus.node.states
    if focus.window is None or not (set(chord.modifiers) - {"shift"} or (chord.key == "delete" and not is_editing)):
        return ""
    for entry in session.platform.accessibility.menus(focus.window):
        with contextlib.suppress(TruehandError):
            if entry.shortcut and entry.enabled and parse_chord(entry.shortcut.lower()) == chord:
                return entry.path[-1]
    return ""
