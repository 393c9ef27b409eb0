"""Remembers what a program does on a desktop, so that a report can be written if it goes wrong."""

import time
from collections import deque
from dataclasses import replace

from truehand.desktop.api import session_of
from truehand.desktop.events import Acted, Event, Sending
from truehand.library.desktop import Desktop
from truehand.runs.recorder import Frame, Recorder, frame_of
from truehand.runs.report import Report, Step

_MOST_STEPS = 30
"""The last ones. Each holds a whole picture in memory."""


class Filmstrip:
    def __init__(self, desktop: Desktop) -> None:
        self._session = session_of(desktop)
        self._steps: deque[tuple[Step, Frame | None]] = deque(maxlen=_MOST_STEPS)
        self._before: tuple[Frame | None, float] | None = None
        self.crashes: list[str] = []
        """How programs ended, where no error has told it."""
        self._session.client.listeners.append(self._hear)

    def keep(self, title: str, failure: str) -> Report:
        self.crashes = self._session.secrets.redact(self._session.machine.programs.crashes())
        recorder = Recorder(self._session, title, (), lambda report: None)
        for number, (step, frame) in enumerate(self._steps, 1):
            recorder.add(replace(step, n=number), frame, 0.0)
        return recorder.finish(status="failed", message="\n".join([failure, *self.crashes]))

    def _hear(self, event: Event) -> None:
        if isinstance(event, Sending) and self._before is None:
            self._before = frame_of(self._session), time.monotonic()
        elif isinstance(event, Acted) and self._before:
            (frame, began), self._before, outcome = self._before, None, event.outcome
            step = Step(
                n=0,
                decider="program",
                tool=event.inputs[-1].intent.verb if event.inputs else "action",
                args={"target": outcome.target.name} if outcome.target else {},
                executed=True,
                outcome=outcome.status,
                text=outcome.text,
                point=outcome.point,
                seconds=round(time.monotonic() - began, 3),
            )
            self._steps.append((step, frame))
