"""Typing text, into a named field or wherever the focus is, and reading it back."""

import re
from collections.abc import Callable
from dataclasses import replace

from truehand import limits
from truehand.desktop import describe, keyboard, pointer, targets
from truehand.desktop.action import Action, Step, acting
from truehand.desktop.keyboard import Focus
from truehand.desktop.outcome import Proof
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.keys import Chord
from truehand.names import quoted
from truehand.nodes import FIELD_ROLES, Node
from truehand.platforms.base import Window
from truehand.safety.secrets import is_secret_field, is_secret_name
from truehand.sight import stack
from truehand.sight.reader import Chooser


def type_text(
    session: Session, text: str, *, into: str | None = None, within: Chooser = stack.showing, overwrite: bool = False
) -> Outcome:
    text = typeable(text)
    if not text and not overwrite:
        raise TruehandError("bad_arguments", "text is empty. To clear a field, use replace.")
    if into and is_secret_name(into):
        session.secrets.add(text)
    with acting(session) as action:
        field, window, edit = None, session.view.focus, overwrite
        if into is not None:
            field, window, clicked = _enter_field(action, into, within)
            edit = overwrite or clicked
        first = _type_pieces(action, text, window, field, overwrite=overwrite, edit=edit)
        node = field or first.node
        place = f" into {node.id} {describe.name(node)}" if node else ""
        is_secret = text in session.secrets or any(sending.is_secret for sending in session.sent[-len(action.steps) :])
        return action.outcome(f"typed {'a password' if is_secret else quoted(text, 60)}{place}")


def typeable(text: str) -> str:
    limits.check_text("text", text, limits.TYPED_CHARACTERS)
    text = re.sub(r"\r\n?", "\n", text)
    if control := re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", text):
        raise TruehandError(
            "bad_arguments", f"text holds the control character U+{ord(control[0]):04X}. Use key_press for keys."
        )
    return text


def is_field(node: Node) -> bool:
    return node.role in FIELD_ROLES or "editable" in node.states


def _enter_field(action: Action, target: str, within: Chooser) -> tuple[Node, Window | None, bool]:
    """Give the field the focus. Also says whether that took a click, which moves the caret."""
    session = action.session
    place = pointer.at_target(session, target, within, prefer=is_field)

    def resolve() -> Step:
        aim = place()
        node = aim.node
        # Pixels cannot always tell a field from its placeholder.
        if node and not (is_field(node) or node.role in ("canvas", "cell") or node.source == "ocr"):
            fields = describe.candidates(list(filter(is_field, aim.scene.nodes))[:8], session.viewport(), aim.scene)
            raise TruehandError("not_found", f"{describe.name(node)} takes no text. Fields:\n{fields or '(none)'}")
        return pointer.click_step(session, aim, pointer.Press())

    try:
        ready = resolve()
        if ready.node and ready.node == ready.scene.focused:
            return ready.node, ready.window, False
    except targets.OutOfView:
        pass
    step = pointer.do_in_view(action, resolve)
    assert step.node
    if step.read_back:
        session.poll(lambda: step.read_back and step.read_back().holds, targets.PATIENCE)
    is_popup = step.window is not None and step.window.kind == "popup"
    return step.node, step.scene.active if is_popup else step.window, True


def _type_pieces(
    action: Action, text: str, window: Window | None, field: Node | None, *, overwrite: bool, edit: bool
) -> Step:
    """Tab and Enter can move the focus to a Delete button, so what follows each goes through the gate afresh."""
    session, rest = action.session, text
    steps: list[Step] = []

    def resolve() -> Step:
        focus = keyboard.read_focus(session, window)
        if focus.window is None:
            raise TruehandError("focus_lost", "No window has the focus. Click a field or use focus_window first.")
        if field and not steps:
            focus = _on_field(focus, field)
        if focus.node and is_secret_field(focus.node):
            session.secrets.add(text)
        kept_tab = any(
            s.intent.text.endswith("\t") and s.node and focus.node and s.node.id == focus.node.id for s in steps
        )
        keys = _editing_keys(session, focus.node, overwrite) if edit and not steps else []
        return _piece_step(session, focus, _next_piece(rest, focus, kept_tab), keys, overwrite and not steps)

    while rest or not steps:
        try:
            steps.append(action.do(resolve))
        except TruehandError as error:
            if not steps:
                raise
            typed = len(text) - len(rest)
            raise TruehandError(error.code, f"After {typed} of {len(text)} characters: {error}", error.data) from error
        rest = rest[len(steps[-1].intent.text) :]
        window = steps[-1].window
    return steps[0]


def _on_field(focus: Focus, field: Node) -> Focus:
    if focus.node is None or (focus.node.role == "canvas" and field.handle is None):
        return focus._replace(node=field)
    if not focus.node.box.overlaps(field.box) and field.role != "cell" and field.source == "accessibility":
        raise TruehandError(
            "focus_lost", f"{describe.name(field)} did not take the focus: {describe.name(focus.node)} has it."
        )
    return focus


def _next_piece(text: str, focus: Focus, kept_tab: bool) -> str:
    is_multiline = focus.node is not None and "multiline" in focus.node.states
    if focus.is_terminal or (is_multiline and kept_tab):
        return text
    stop = re.search(r"\t" if is_multiline else r"[\t\n]", text)
    return text[: stop.end()] if stop else text


def _editing_keys(session: Session, field: Node | None, overwrite: bool) -> list[Chord]:
    """Keys that select the field's text, or go to its end."""
    if session.platform.system == "macos":
        return [Chord(("super",), "a" if overwrite else "down")]
    end = Chord(("ctrl",) if field and "multiline" in field.states else (), "end")
    if not overwrite:
        return [end] if field and field.value and field.role in ("textbox", "searchbox") else []
    if field and field.source == "accessibility":
        return [Chord(("ctrl",), "a")]
    # In Tk and in terminals Ctrl+A selects nothing.
    return [end, Chord((*end.modifiers, "shift"), "home")]


def _piece_step(session: Session, focus: Focus, piece: str, keys: list[Chord], overwrite: bool) -> Step:
    def checkpoint() -> None:
        session.input_checkpoint()
        keyboard.require_focus(stack.active(session.connection.sight.windows()), focus.window)

    def send() -> None:
        for chord in [*keys, *([Chord((), "backspace")] if overwrite and not piece.strip("\t\n") else [])]:
            keyboard.send_chord(session, chord)
        body = piece.removesuffix("\n")
        session.platform.input.type(body, checkpoint)
        if body != piece:
            keyboard.await_default_button(session, focus)
            session.platform.input.type("\n", checkpoint)
        keyboard.note_typed(session, focus, piece)
        if piece.endswith("\t"):
            keyboard.note_tab(session)

    return Step(
        intent=replace(keyboard.intent_at(session, focus, "type"), text=piece),
        scene=focus.scene,
        did="",
        send=send,
        window=focus.window,
        node=focus.node,
        needs_focus=True,
        read_back=_read_back(session, focus, piece, overwrite),
    )


def _read_back(session: Session, focus: Focus, piece: str, overwrite: bool) -> Callable[[], Proof] | None:
    field = focus.node
    if field is None or not is_field(field) or "password" in field.states or focus.is_terminal:
        return None
    # An Enter that submits is an effect of its own, which the field's text does not prove.
    if piece.endswith(("\n", "\t")) and "multiline" not in field.states:
        return None

    def value() -> str | None:
        if field.handle is not None:
            now = session.sight.current(field, focus.scene)
        else:
            # A field that pixels found may be named by a placeholder, which typing removes.
            under = session.sight.look_again(focus.scene).nodes_at(field.box.center)
            now = next(filter(is_field, under), None)
        return None if now is None or "password" in now.states else now.value or ""

    before = value() or ""

    def read_back() -> Proof:
        now = value()
        if now is None:
            return Proof(False)
        holds = now == piece or (not overwrite and now.count(piece) > before.count(piece))
        if is_secret_field(field):
            return Proof(holds)
        return Proof(holds, f"{'it' if holds else 'but it'} now reads {quoted(now, 200)}")

    return read_back
