"""A question for a person, which any of several routes may answer first."""

import secrets
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field

from truehand.geometry import Box
from truehand.platforms import keyboard_input
from truehand.safety.apps import PROMPT_TITLE

SECONDS = 45.0


@dataclass(kw_only=True)
class Approval:
    question: str
    origin: str
    """Who asked for the action: `run`, `rest`, `mcp`, `call` or `library`."""
    box: Box | None = None
    """The control in question."""
    seconds: float = SECONDS
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    answer: bool | None = None
    settled: threading.Event = field(default_factory=threading.Event)

    def settle(self, approved: bool | None) -> None:
        """None means that nobody will answer."""
        if not self.settled.is_set():
            self.answer = approved
            self.settled.set()


Approver = Callable[[Approval], AbstractContextManager[None]]
"""Shows the question to a person for as long as its context lasts."""


def ask(approval: Approval, approvers: Sequence[Approver], checkpoint: Callable[[], None]) -> bool | None:
    """The first answer, or None if nobody gives one in time."""
    deadline = time.monotonic() + approval.seconds
    with ExitStack() as shown:
        for approver in approvers:
            shown.enter_context(approver(approval))
        shown.callback(approval.settle, None)
        while approvers and not approval.settled.wait(0.02) and time.monotonic() < deadline:
            checkpoint()
    return approval.answer


def terminal_approvers() -> tuple[Approver, ...]:
    """The prompt in this terminal, if there is one."""
    return (_prompt,) if keyboard_input.is_available() else ()


@contextmanager
def _prompt(approval: Approval) -> Iterator[None]:
    def listen() -> None:
        line = keyboard_input.read_line(approval.settled)
        if line is not None:
            approval.settle(line.strip().casefold() in ("y", "yes"))

    # What was typed before the question is no answer to it.
    keyboard_input.discard_pending()
    # The window's title is what keeps every Truehand process from typing into it.
    sys.stderr.write(f"\x1b[22;2t\x1b]2;{PROMPT_TITLE}\x07\n{approval.question} Allow? [y/N] ")
    sys.stderr.flush()
    listener = threading.Thread(target=listen, name="truehand-prompt", daemon=True)
    listener.start()
    try:
        yield
    finally:
        listener.join()
        sys.stderr.write("\x1b]2;\x07\x1b[23;2t\n")
        sys.stderr.flush()
