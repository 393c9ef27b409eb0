"""Keys and buttons that stay down from one step of a batch or a script to the next."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

from truehand.desktop import keyboard, pointer
from truehand.desktop.action import Step, perform
from truehand.desktop.held import Held
from truehand.desktop.outcome import Proof
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.keys import Chord, parse_chord
from truehand.platforms.base import Button
from truehand.safety.intent import Intent
from truehand.sight import stack

_BUTTON = re.compile(r"(?:mouse[ _-]?)?(left|middle|right)(?:[ _-]?(?:mouse)?[ _-]?(?:button|click))?|mouse|button")


@contextmanager
def allowed(session: Session) -> Iterator[Session]:
    """A session in which `hold` works. Its end lets go of everything."""
    held = Held()
    try:
        yield replace(session, held=held)
    finally:
        if held:
            session.platform.input.release_all()


def hold(session: Session, name: str, *, down: bool) -> Outcome:
    held = session.held
    if held is None:
        raise TruehandError(
            "bad_arguments", "hold works only inside batch or run_script. Else use mouse_drag, or key_press's hold_ms."
        )
    if button := _BUTTON.fullmatch(name.strip().casefold()):
        which = cast(Button, button[1] or "left")
        _require_change(f"The {which} button", is_down=which in held.buttons, down=down)
        return perform(session, lambda: _button_step(session, held, which, down))
    chord = parse_chord(name, session.platform.mod)
    if chord.modifiers:
        raise TruehandError("bad_arguments", f"Hold one key at a time, not {chord}.")
    _require_change(chord.key, is_down=chord.key in held.keys, down=down)
    if down and chord.key in ("enter", "tab"):
        raise TruehandError("bad_arguments", f"A held {chord} would repeat on controls unseen. Use key_press's repeat.")
    return perform(session, lambda: _key_step(session, held, chord, down))


def _require_change(what: str, *, is_down: bool, down: bool) -> None:
    if is_down == down:
        raise TruehandError("bad_arguments", f"{what} is {'already' if down else 'not'} held down.")


def _button_step(session: Session, held: Held, button: Button, down: bool) -> Step:
    def send() -> None:
        session.platform.input.button(button, down)
        held.buttons ^= {button}

    point = session.connection.pointer.position
    if point is None:
        raise TruehandError("bad_arguments", "Move the pointer to its place first, with mouse_hover.")
    step = pointer.click_step(session, pointer.at_point(session, point)(), pointer.Press(button))
    if down:
        return replace(step, send=send, did=f"holding the {button} button down", read_back=lambda: Proof(True))
    # Each move with the button down was gated as a drop there, so letting go asks nothing more.
    intent = replace(step.intent, verb="move", text="")
    return replace(step, intent=intent, send=send, did=f"let the {button} button go", read_back=None, point=None)


def _key_step(session: Session, held: Held, chord: Chord, down: bool) -> Step:
    def send() -> None:
        session.platform.input.key(chord.key, down)
        held.keys ^= {chord.key}

    if not down:
        scene = session.sight.look(stack.front)
        return Step(
            intent=Intent(verb="move"),
            scene=scene,
            did=f"let {chord} go",
            send=send,
            window=scene.active,
            read_back=lambda: Proof(True),
        )
    step = keyboard.key_step(session, held.chord_after(chord.key), session.view.focus)
    return replace(step, send=send, did=f"holding {chord} down", read_back=lambda: Proof(True))
