"""Key presses, and knowing where they would land."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import replace

from truehand.desktop import describe, targets
from truehand.desktop.action import Action, Step, acting, pause
from truehand.desktop.driver import Focus
from truehand.desktop.pointer import held
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.keys import CURSOR_KEYS, Chord, parse_chord
from truehand.nodes import FIELD_ROLES, Node
from truehand.platforms.base import Window
from truehand.safety import activation, tiers, words
from truehand.safety.intent import Intent
from truehand.safety.secrets import is_secret_field
from truehand.sight import quirks, stack
from truehand.sight.scene import Scene

MOST_REPEATS = 1000
LONGEST_HOLD_MS = 100_000

_MOVING_KEYS = CURSOR_KEYS | {"tab"}
_ERASING_KEYS = frozenset({"backspace", "delete"})
_PRESSES_AHEAD = 10
"""How far repeated presses may run ahead of the app."""
_HOLD_TICK = 0.03


def press(session: Session, key: str, *, repeat: int = 1, hold_ms: int = 0) -> Outcome:
    """Press a key or chord `repeat` times, each time holding it down for `hold_ms`."""
    chord = parse_chord(key, session.platform.mod)
    if not (1 <= repeat <= MOST_REPEATS and 0 <= hold_ms <= LONGEST_HOLD_MS):
        raise TruehandError(
            "bad_arguments", f"repeat must be from 1 to {MOST_REPEATS:,}, and hold_ms from 0 to {LONGEST_HOLD_MS:,}."
        )
    with acting(session) as action:
        press_in(action, chord, session.view.focus, repeat=repeat, hold_ms=hold_ms)
        how = f"{f' for {hold_ms} ms' if hold_ms else ''}{f' {repeat} times' if repeat > 1 else ''}"
        return action.outcome(action.steps[0].did + how)


def press_in(action: Action, chord: Chord, expected: Window | None, *, repeat: int = 1, hold_ms: int = 0) -> None:
    """The presses as steps of an action. They end with `focus_lost` if another window takes the focus."""
    session, pressed = action.session, 0

    def resolve() -> Step:
        step = key_step(session, chord, expected, hold_ms / 1000)
        times = repeat - pressed if _only_moves(session, step.intent) else 1

        def send() -> None:
            nonlocal pressed
            for number in range(times):
                if number:
                    check_focus(session, step.window, wait=number % _PRESSES_AHEAD == 0)
                step.send()
                pressed += 1

        return replace(step, send=send)

    try:
        while pressed < repeat:
            expected = action.do(resolve).window
    except TruehandError as error:
        if pressed and repeat > 1:
            raise after_part(error, f"{pressed} of {repeat} presses") from error
        raise


def key_step(session: Session, chord: Chord, expected: Window | None, hold_seconds: float = 0) -> Step:
    """One press, in the `expected` window if one is given."""
    focus = read_focus(session, expected)
    is_character = len(chord.key) == 1 and set(chord.modifiers) <= {"shift"}
    intent = intent_at(session, focus, chord)
    if focus.is_terminal and chord.is_paste:
        intent = replace(intent, text=session.platform.clipboard.read() or "")

    def send() -> None:
        if chord.key == "enter":
            wait_before_enter(session, focus)
        with _down(session, chord):
            if hold_seconds:
                _hold(session, focus, intent, hold_seconds)
        note_typed(session, focus, " " if chord == Chord((), "space") else chord.key if is_character else None)
        if chord.key == "tab":
            note_tab(session)

    is_secret = is_character and focus.node is not None and is_secret_field(focus.node)
    did = "pressed a key in a password field" if is_secret else f"pressed {chord}"
    return Step(intent=intent, scene=focus.scene, did=did, send=send, window=focus.window, needs_focus=True)


def after_part(error: TruehandError, part: str) -> TruehandError:
    """The error, for when it came after a `part` of the input had been sent."""
    cause = error.message.replace("Nothing was sent", "No more was sent")
    return TruehandError(error.code, f"Sent {part}, but not the rest. {cause}", error.data | {"sent": True})


def send_chord(session: Session, chord: Chord) -> None:
    """For the `send` of a step: it passes no gate."""
    with _down(session, chord):
        pass


def wait_before_enter(session: Session, focus: Focus) -> None:
    if (lag := session.connection.traces.takes_enter_at - time.monotonic()) > 0:
        pause(session, lag)
    if not (focus.node and "multiline" in focus.node.states):
        for node in quirks.late_default_buttons(focus.scene.nodes):
            targets.await_enabled(session, node, focus.scene, targets.TARGET_TIMEOUT)


def read_focus(session: Session, expected: Window | None) -> Focus:
    """Raises `focus_lost` if another window than the `expected` one has the focus."""
    scene = session.sight.look(stack.front)
    window = scene.active
    _require_active(window, expected)
    node = scene.focused
    clicked = session.connection.traces.clicked
    if (node is None or node.role == "canvas") and window and clicked and clicked.window == window.id:
        fields = [other for other in scene.nodes_in(window) if other.role in FIELD_ROLES and other.handle is None]
        node = next((field for field in fields if field.box.contains(clicked.box.center)), node)
    return Focus(scene, window, node)


def check_focus(session: Session, window: Window | None, *, wait: bool = False) -> None:
    """Between the keys of one step. With `wait`, the app first deals with those sent so far."""
    if wait and window:
        session.platform.windows.wait_idle(window, 1)
    session.input_checkpoint()
    _require_active(stack.active(session.connection.sight.windows()), window)


def intent_at(session: Session, focus: Focus, keys: Chord | str) -> Intent:
    """What a chord or a typed text would reach. What is dear to find out is asked only if these keys depend on it."""
    chord, text = (keys, "") if isinstance(keys, Chord) else (None, keys)
    scene = focus.scene
    has_enter = chord.key == "enter" if chord else "\n" in text
    node = focus.node or (_drop_down_at_risk(session, scene) if chord and chord.key in CURSOR_KEYS else None)
    return Intent(
        verb="key" if chord else "type",
        windows=tuple(stack.front(scene.windows)),
        controls=(node,) if node else (),
        # A key also reaches a button that another window, or the edge of the screen, hides.
        around=(*scene.nodes, *scene.covered, *(_submit_out_of_view(session, focus) if has_enter else ())),
        chord=chord,
        text=text,
        shortcuts=tuple(_shortcuts(session, focus)) if _may_be_shortcut(focus, chord) else (),
        choices=tuple(choices_of(session, node)),
        line=_command_line(session, focus) if focus.is_terminal else "",
        tabbed=session.connection.traces.tabbed,
    )


def choices_of(session: Session, node: Node | None) -> list[str]:
    """The options of a closed drop-down that takes no text, where its app lists them."""
    is_closed_list = node and node.role == "combobox" and node.handle and not node.states & {"editable", "expanded"}
    return session.platform.accessibility.choices(node) if node and is_closed_list else []


def note_typed(session: Session, focus: Focus, text: str | None) -> None:
    """Follow a chooser's path and a terminal's command line. After another key (None), only the screen can tell."""
    traces = session.connection.traces
    held = (focus.node.value or "") if focus.node and text else ""
    if lag := max(quirks.completion_lag(focus.window, start) for start in (held, text or "")):
        traces.takes_enter_at = time.monotonic() + lag
    if focus.is_terminal and focus.window and text is not None:
        window_id, line = traces.command_line
        traces.command_line = (focus.window.id, ((line if window_id == focus.window.id else "") + text).split("\n")[-1])
    else:
        traces.command_line = (0, "")


def note_tab(session: Session) -> None:
    """The focus has left whatever was last clicked."""
    traces = session.connection.traces
    traces.clicked, traces.tabbed = None, True


@contextlib.contextmanager
def _down(session: Session, chord: Chord) -> Iterator[None]:
    """If the body raises, the action path lets go of the keys."""
    with held(session, chord.modifiers):
        session.platform.input.key(chord.key, True)
        yield
        session.platform.input.key(chord.key, False)


def _hold(session: Session, focus: Focus, intent: Intent, seconds: float) -> None:
    """A held key repeats, so it is let go before it can reach a control that the gate has not seen."""
    assert intent.chord
    start, node = time.monotonic(), focus.node
    may_press = intent.chord.key in ("enter", "space")
    try:
        while (left := start + seconds - time.monotonic()) > 0:
            pause(session, min(left, _HOLD_TICK))
            check_focus(session, focus.window)
            now = session.sight.current(node, focus.scene) if may_press and node and node.handle else node
            if node and node.handle and not (now and now.states & {"focused", "selected"}):
                raise TruehandError("focus_lost", f"The focus has left {describe.name(node)}.")
    except TruehandError as error:
        raise after_part(error, f"{(time.monotonic() - start) * 1000:.0f} ms of {intent.chord} held down") from error


def _only_moves(session: Session, intent: Intent) -> bool:
    """Such a key sets off nothing however often it is pressed, so its repeats pass the gate together."""
    assert intent.chord
    erases = intent.chord.key in _ERASING_KEYS and any(map(activation.takes_text, intent.controls))
    is_harmless = tiers.classify(intent, session.platform.system, ()).tier == "auto"
    return (intent.chord.key in _MOVING_KEYS or erases) and is_harmless and not intent.choices


def _require_active(active: Window | None, expected: Window | None) -> None:
    if expected and (active is None or active.id != expected.id):
        holder = describe.title(active) if active else "no window"
        raise TruehandError(
            "focus_lost",
            f"The focus has left {describe.title(expected)}: {holder} has it. "
            "Use focus_window, or read the screen if that is where the keys should go.",
        )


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


def _may_be_shortcut(focus: Focus, chord: Chord | None) -> bool:
    """Outside a field, a bare letter or Delete may be one too. A cell takes letters, but not Delete."""
    key = chord.key if chord else ""
    if chord and (set(chord.modifiers) - {"shift"} or (key[0] == "f" and key[1:].isdigit())):
        return True
    if activation.takes_text(focus.node) or key in (*_MOVING_KEYS, "enter", "escape"):
        return False
    return key in _ERASING_KEYS or not (focus.node and focus.node.role == "cell" and focus.node.value is not None)


def _shortcuts(session: Session, focus: Focus) -> Iterator[tuple[Chord, str]]:
    """Disabled commands count: a closed menu may still tell the state that it had when it was last open."""
    for entry in session.platform.accessibility.menus(focus.window) if focus.window else ():
        with contextlib.suppress(TruehandError):
            if entry.shortcut:
                yield parse_chord(entry.shortcut.lower()), entry.path[-1]


def _drop_down_at_risk(session: Session, scene: Scene) -> Node | None:
    """GTK tells of no focus while a drop-down has it. So one that offers Delete may have it, if we led it there."""
    traces = session.connection.traces
    if not (traces.tabbed or (traces.clicked and traces.clicked.role in ("combobox", "option"))):
        return None
    return next((node for node in scene.nodes if any(map(words.risk_of_label, choices_of(session, node)))), None)


def _submit_out_of_view(session: Session, focus: Focus) -> list[Node]:
    """In a long form of a web page, Enter in a field presses a button that is scrolled away."""
    field, nodes = focus.node, focus.scene.nodes
    if not (focus.window and field) or field.role in ("searchbox", "button", "link") or "multiline" in field.states:
        return []
    is_in_page = any(node.role == "document" and node != field and node.box.encloses(field.box) for node in nodes)
    if not is_in_page or any("default" in node.states and node.box.bottom > field.box.y for node in nodes):
        return []
    hidden = session.platform.accessibility.offscreen(focus.window)
    return [node for node in hidden if "default" in node.states and node.box.bottom > field.box.y][:1]
