"""Runs tasks in the background, one at a time, for a server."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from truehand.desktop.session import Session
from truehand.errors import TruehandError

if TYPE_CHECKING:
    # The agent loads with the first task: most MCP clients never give one, and all wait for the handshake.
    from truehand.agent.loop import Options, Run
    from truehand.runs.report import Report


class Busy(TruehandError):
    def __init__(self, run_id: str) -> None:
        super().__init__("unavailable", f"Run {run_id} is under way. Wait for it, or abort it.", {"id": run_id})


class Runner:
    def __init__(self, on_change: Callable[[Report], None] = lambda report: None) -> None:
        self._on_change = on_change
        self._guard = threading.Lock()
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self.latest: Run | None = None
        self.is_paused = False

    @property
    def current(self) -> Run | None:
        run = self.latest
        return run if run and run.report.status == "running" else None

    def submit(self, task: str, session: Session, options: Options) -> str:
        from truehand.agent.loop import Run

        with self._guard:
            if current := self.current:
                raise Busy(current.report.id)
            self._stop = session.stop
            self.latest = run = Run(task, session.with_client(on_pause=self._note_pause), options, self._on_change)
            self._thread = threading.Thread(target=run.execute, name="truehand-run", daemon=True)
            self._thread.start()
            return run.report.id

    def start(self, task: str, session: Session, max_seconds: float) -> str:
        """For `delegate_to_agent`: the run outlives the call's deadline, but not its cancellation."""
        from truehand.agent.loop import Options

        settings = session.settings.overridden(max_seconds=max_seconds)
        return self.submit(task, session.with_client(settings=settings), Options(is_delegated=True))

    def summary(self, run_id: str) -> dict[str, Any]:
        from truehand.runs import store

        run = self.latest
        return (run.report if run and run.report.id == run_id else store.load(run_id)).summary()

    def abort(self) -> bool:
        """Whether a run was under way."""
        was_running = self.current is not None
        self._stop.set()
        return was_running

    def close(self) -> None:
        self.abort()
        if self._thread:
            self._thread.join(5)

    def _note_pause(self, is_paused: bool) -> None:
        self.is_paused = is_paused
