"""A person's pointer and keys, from the dashboard to a virtual desktop. They pass no gate, and nothing records them."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field, FiniteFloat

from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.keys import Modifier, parse_chord
from truehand.platforms.base import Button, Direction
from truehand.safety import consent
from truehand.safety.secrets import is_secret_field
from truehand.server import bodies
from truehand.server.service import Service
from truehand.sight import stack

_LONGEST_PASTE = 20_000
# Anything shorter, such as the letter that picks a menu's item, would be masked wherever it stands.
_SHORTEST_MASKED = 3


class Move(BaseModel):
    kind: Literal["move"]
    x: FiniteFloat
    """In the picture."""
    y: FiniteFloat


class Press(BaseModel):
    kind: Literal["button"]
    button: Button
    down: bool
    modifiers: list[Modifier] = []


class Scroll(BaseModel):
    kind: Literal["scroll"]
    direction: Direction
    notches: int = Field(ge=1, le=100)


class Key(BaseModel):
    kind: Literal["key"]
    key: str
    modifiers: list[Modifier] = []


class Text(BaseModel):
    kind: Literal["text"]
    text: str = Field(max_length=_LONGEST_PASTE)


InputEvent = Annotated[Move | Press | Scroll | Key | Text, Field(discriminator="kind")]


class InputBody(BaseModel):
    events: list[InputEvent] = Field(max_length=1000)


class RemoteControl:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._takeover = session.machine.takeover
        self._one_at_a_time = threading.Lock()
        self._typed = ""
        """Since the focus could last have moved."""

    def take(self) -> None:
        with self._session.holding_input():
            self._takeover.begin()

    def hand_back(self) -> None:
        with self._one_at_a_time:
            try:
                if self._takeover.is_held:
                    self._mask_typed()
                    self._session.platform.input.release_all()
            finally:
                self._takeover.end()

    def send(self, events: Sequence[InputEvent]) -> None:
        with self._one_at_a_time:
            if not self._takeover.is_held:
                raise TruehandError("unavailable", "Take the desktop over first.")
            for event in events:
                self._session.checkpoint()
                self._send(event)

    def _send(self, event: InputEvent) -> None:
        hand, viewport = self._session.platform.input, self._session.viewport()
        match event:
            case Move(x=x, y=y):
                inside = min(max(x, 0), viewport.width - 1), min(max(y, 0), viewport.height - 1)
                self._session.connection.pointer.move(viewport.to_desktop(*inside))
            case Press():
                self._mask_typed()
                with self._holding(event.modifiers):
                    hand.button(event.button, event.down)
            case Scroll():
                hand.scroll(event.direction, event.notches)
            case Key():
                key = parse_chord(event.key).key
                if key == "backspace" and not event.modifiers:
                    self._typed = self._typed[:-1]
                else:
                    self._mask_typed()
                with self._holding([*event.modifiers, key]):
                    pass
            case Text(text=text):
                self._typed += text
                hand.type(text, self._session.checkpoint)

    @contextmanager
    def _holding(self, keys: Sequence[str]) -> Iterator[None]:
        hand = self._session.platform.input
        try:
            for key in keys:
                hand.key(key, True)
            yield
        finally:
            for key in reversed(keys):
                hand.key(key, False)

    def _mask_typed(self) -> None:
        """Afterwards the app may show it, and from there it would reach a result, a report or the model."""
        typed, self._typed = self._typed, ""
        if len(typed.strip()) < _SHORTEST_MASKED:
            return
        focused = None
        # Text with a tab or a line break has been through several fields.
        if len(parts := typed.replace("\t", "\n").split("\n")) == 1:
            with suppress(TruehandError):
                active = stack.active(self._session.platform.windows.list())
                nodes = self._session.platform.accessibility.read([active] if active else []).nodes
                focused = next((node for node in nodes if {"focused", "editable"} <= node.states), None)
        for part in parts:
            if len(part.strip()) >= _SHORTEST_MASKED:
                self._takeover.note_typed(part, is_ordinary=focused is not None and not is_secret_field(focused))


def require_person(request: Request) -> None:
    if not request.state.is_person:
        raise TruehandError("denied", "Only a person who is signed in to the dashboard may do this, not the token.")


def router(service: Service, session: Session) -> APIRouter:
    routes = APIRouter(dependencies=[Depends(require_person)])
    remote = RemoteControl(session)
    service.machine.takeover.is_offered = service.settings.virtual

    @routes.post("/dashboard/takeover")
    def take() -> dict[str, bool]:
        if not service.machine.takeover.is_offered:
            raise TruehandError("unavailable", "Only a virtual desktop can be taken over.")
        if service.pending:
            raise TruehandError("unavailable", "Answer the question first.")
        if not service.settings.accept:
            consent.require()
        remote.take()
        return {"held": True}

    @routes.delete("/dashboard/takeover")
    def hand_back() -> dict[str, bool]:
        remote.hand_back()
        return {"held": False}

    @routes.post("/dashboard/input")
    def send(body: Annotated[InputBody, Depends(_input_body)]) -> dict[str, int]:
        remote.send(body.events)
        return {"sent": len(body.events)}

    return routes


async def _input_body(request: Request) -> InputBody:
    try:
        return InputBody.model_validate(await bodies.json_of(request))
    except ValueError:
        # Pydantic's own message would quote what was typed.
        message = f"That is not input. At most {_LONGEST_PASTE:,} characters can be pasted at once."
        raise TruehandError("bad_arguments", message) from None
