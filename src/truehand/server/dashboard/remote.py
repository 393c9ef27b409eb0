"""A person's pointer and keys, from the dashboard to a virtual desktop. They pass no gate, and are in no log."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal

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
from truehand.tools import schemas

if TYPE_CHECKING:
    from truehand.agent.recording import Demonstration, Recorded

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


class RecordingBody(schemas.Arguments):
    task: str


class RemoteControl:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._takeover = session.machine.takeover
        self._one_at_a_time = threading.Lock()
        self._typed = ""
        """Since the focus could last have moved."""
        self._demonstration: Demonstration | None = None
        self._unmasked: list[tuple[str, bool]] = []
        """Typed during a recording, and whether into an ordinary field. Masked, it could not become a step."""

    def take(self) -> None:
        with self._session.holding_input():
            self._takeover.begin()

    def record(self, task: str) -> None:
        """Take the desktop over, and watch what the person does on it."""
        from truehand.agent.recording import Demonstration

        with self._one_at_a_time:
            if self._takeover.is_held:
                raise TruehandError("unavailable", "Hand the desktop back first.")
            self._takeover.forget_ordinary_texts()
            demonstration = Demonstration(self._session, task)
            self.take()
            try:
                demonstration.start("Truehand is recording keys and clicks.")
            except BaseException:
                self._takeover.end()
                raise
            self._demonstration, self._takeover.recording = demonstration, self._session.secrets.redact(task)

    @property
    def demonstration(self) -> "Demonstration":
        if self._demonstration is None:
            raise TruehandError("unavailable", "Nothing is being recorded.")
        return self._demonstration

    def keep_recording(self) -> "Recorded":
        """Hands the desktop back, even if there is no skill to keep."""
        with self._one_at_a_time:
            demonstration = self.demonstration
            try:
                recorded = demonstration.finish()
                # Its passwords are secrets now, and the rest stands openly in the skill.
                self._typed, self._unmasked = "", []
                return recorded
            finally:
                self._end()

    def hand_back(self) -> None:
        """Discards a recording."""
        with self._one_at_a_time:
            self._end()

    def _end(self) -> None:
        demonstration, self._demonstration = self._demonstration, None
        with ExitStack() as ending:
            ending.callback(self._takeover.end)
            if demonstration:
                ending.callback(demonstration.close)
            if self._takeover.is_held:
                self._mask_typed()
                self._session.platform.input.release_all()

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
        # Text with a tab or a line break has been through several fields.
        parts = typed.replace("\t", "\n").split("\n")
        for part in parts:
            if len(part.strip()) >= _SHORTEST_MASKED:
                self._unmasked.append((part, len(parts) == 1 and self._is_in_an_ordinary_field()))
        while self._unmasked and self._demonstration is None:
            text, is_ordinary = self._unmasked.pop(0)
            self._takeover.note_typed(text, is_ordinary=is_ordinary)

    def _is_in_an_ordinary_field(self) -> bool:
        with suppress(TruehandError):
            active = stack.active(self._session.platform.windows.list())
            nodes = self._session.platform.accessibility.read([active] if active else []).nodes
            focused = next((node for node in nodes if {"focused", "editable"} <= node.states), None)
            return focused is not None and not is_secret_field(focused)
        return False


def require_person(request: Request) -> None:
    if not request.state.is_person:
        raise TruehandError("denied", "Only a person who is signed in to the dashboard may do this, not the token.")


def router(service: Service, session: Session) -> APIRouter:
    routes = APIRouter(dependencies=[Depends(require_person)])
    remote = RemoteControl(session)
    service.machine.takeover.is_offered = service.settings.virtual

    def require_free() -> None:
        if not service.machine.takeover.is_offered:
            raise TruehandError("unavailable", "Only a virtual desktop can be taken over.")
        if service.pending:
            raise TruehandError("unavailable", "Answer the question first.")
        if not service.settings.accept:
            consent.require()

    @routes.post("/dashboard/takeover")
    def take() -> dict[str, bool]:
        require_free()
        remote.take()
        return {"held": True}

    @routes.delete("/dashboard/takeover")
    def hand_back() -> dict[str, bool]:
        remote.hand_back()
        return {"held": False}

    @routes.post("/dashboard/recording")
    def record(body: Annotated[RecordingBody, Depends(_recording_body)]) -> dict[str, bool]:
        require_free()
        if service.runner and service.runner.current:
            raise TruehandError("unavailable", "A task is under way. Stop it, or wait for it to end.")
        remote.record(body.task)
        return {"held": True}

    @routes.get("/dashboard/recording")
    def steps_so_far() -> dict[str, list[str]]:
        return {"lines": remote.demonstration.lines()}

    @routes.put("/dashboard/recording")
    def keep() -> dict[str, Any]:
        recorded = remote.keep_recording()
        return {"id": recorded.skill.id, "notes": recorded.notes}

    @routes.post("/dashboard/input")
    def send(body: Annotated[InputBody, Depends(_input_body)]) -> dict[str, int]:
        remote.send(body.events)
        return {"sent": len(body.events)}

    return routes


async def _recording_body(request: Request) -> RecordingBody:
    return await bodies.read(request, RecordingBody)


async def _input_body(request: Request) -> InputBody:
    try:
        return InputBody.model_validate(await bodies.json_of(request))
    except ValueError:
        # Pydantic's own message would quote what was typed.
        message = f"That is not input. At most {_LONGEST_PASTE:,} characters can be pasted at once."
        raise TruehandError("bad_arguments", message) from None
