"""Notices that the app has turned a row down, and in which words."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from truehand.browser.activity import Request
from truehand.desktop import conditions, phrases
from truehand.desktop.conditions import Check
from truehand.desktop.events import Acted, Event, Sending
from truehand.desktop.session import Session
from truehand.nodes import FIELD_ROLES, MENU_ROLES
from truehand.sight import stack
from truehand.sight.scene import Scene
from truehand.verifier import messages

_MOST_MESSAGES = 3
"""More new texts than this are a new page, and not an answer."""
_FIRST_TIMEOUT, _LEAST_TIMEOUT, _SLOWER = 5.0, 1.0, 4


class Answer(NamedTuple):
    text: str
    is_refusal: bool
    """Its form or its wording says so. Otherwise only the lack of success does."""


@dataclass
class History:
    """What earlier rows have shown of the app."""

    refusals: set[str] = field(default_factory=set)
    passing: set[str] = field(default_factory=set)
    """Messages that success followed."""
    slowest: float | None = None
    """The longest wait for a success."""

    @property
    def message_timeout(self) -> float:
        """For how long a message that is not understood may stand before it counts as the app's answer."""
        return _FIRST_TIMEOUT if self.slowest is None else max(_LEAST_TIMEOUT, self.slowest * _SLOWER)


class AnswerWatch:
    """For one row."""

    def __init__(self, session: Session, values: Sequence[str], history: History) -> None:
        self._session, self._values, self._history = session, values, history
        self._before: Scene | None = None
        """At the last input that may have submitted the row."""
        self._after: Scene | None = None
        self._began = time.monotonic()
        session.client.listeners.append(self._hear)

    @property
    def has_submitted(self) -> bool:
        return self._before is not None

    def refusal(self) -> str:
        """What the last action brought up, if that is plainly a refusal. It reads nothing from the screen."""
        answer = self._answer(self._after) if self._after else None
        return answer.text if answer and answer.is_refusal else ""

    def now(self) -> Answer | None:
        return self._answer(self._session.sight.look(stack.front)) if self.has_submitted else None

    def instead_of(self, checks: Sequence[Check], seconds: float) -> str | None:
        """The app's words, if they come and the checks do not. Empty if the checks hold; None if neither happens."""
        session, began = self._session, time.monotonic()
        seen: dict[str, float] = {}
        result: str | None = None

        def is_over() -> bool:
            nonlocal result
            answer = self.now()
            if not (answer and answer.is_refusal) and all(conditions.evaluate(session, c).holds for c in checks):
                self._history.slowest = max(self._history.slowest or 0, time.monotonic() - began)
                self._history.passing |= seen.keys()
                result = ""
            elif answer:
                stood = time.monotonic() - seen.setdefault(answer.text, time.monotonic())
                result = answer.text if answer.is_refusal or stood > self._history.message_timeout else None
            return result is not None

        session.poll(is_over, seconds, interval=0.05)
        return result

    def _hear(self, event: Event) -> None:
        if isinstance(event, Sending) and _may_submit(event):
            self._before = event.scene
        elif isinstance(event, Acted):
            self._after = event.scene if any(map(_may_submit, event.inputs)) else None

    def _answer(self, scene: Scene) -> Answer | None:
        before = self._before
        if before is None:
            return None
        old = {(message.window, message.text) for message, _ in messages.messages_in(before)}
        known = before.read | {window.id for window in scene.windows if before.window(window.id) is None}
        shown = [message for message, _ in messages.messages_in(scene) if message.window in known]
        new = [message for message in shown if (message.window, message.text) not in old]
        # Pixels may read a part of a bubble's words a second time.
        new = [one for one in new if not any(one.text != other.text and one.text in other.text for other in new)]
        if errors := [message.text for message in new if message.kind == "error dialog"]:
            return Answer(errors[0], True)
        if self._is_at_work() or any(messages.is_busy(message.text) for message in new):
            return None
        failures = [message.text for message in new if self._tells_of_failure(message.text)]
        if failures and len(new) <= _MOST_MESSAGES:
            return Answer(" ".join(failures), True)
        texts = failures or [message.text for message in new if not messages.tells_of_success(message.text)]
        # The same refusal twice running changes nothing on the screen.
        texts = texts if new else [message.text for message in shown if message.text in self._history.refusals]
        text = " ".join(texts) if len(texts) <= _MOST_MESSAGES else ""
        if not text or text in self._history.passing:
            return None
        return Answer(text, bool(new) and text in self._history.refusals)

    def _tells_of_failure(self, text: str) -> bool:
        """Not for a word of the row's own, as in `Added Failed Ventures Ltd`."""
        is_echo = any(messages.tells_of_failure(value) and phrases.count(text, value) for value in self._values)
        return messages.tells_of_failure(text) and not is_echo

    def _is_at_work(self) -> bool:
        entries = self._session.machine.browser.activity.since(self._began)
        return any(isinstance(each, Request) and each.is_pending and each.is_write for each in entries)


def _may_submit(sending: Sending) -> bool:
    intent = sending.intent
    if intent.verb == "click":
        roles = {node.role for node in intent.controls}
        return not roles & FIELD_ROLES and bool(roles & (MENU_ROLES | {"button", "link", "text"}))
    is_command = intent.chord is not None and (intent.chord.key == "enter" or set(intent.chord.modifiers) - {"shift"})
    return bool(is_command) or "\n" in intent.text
