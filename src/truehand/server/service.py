"""What every transport serves: one desktop, its tool calls in flight, its run, and the approval that waits."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from truehand import tools
from truehand.agent.runner import Runner
from truehand.desktop.client import Client, View
from truehand.desktop.machine import Machine
from truehand.desktop.session import Session
from truehand.safety.approval import Approval, Approver
from truehand.server.background import Background
from truehand.tools import Result

# Actions wait in line on these threads, and a read must still find a free one.
_THREADS = 128

_Result = TypeVar("_Result")


class Service:
    def __init__(self, machine: Machine, *, has_agent: bool) -> None:
        self.machine = machine
        self.settings = machine.settings
        self.runner = Runner(lambda report: self._announce()) if has_agent else None
        self._background = Background(self.runner)
        self.pending: Approval | None = None
        self.listeners: set[Callable[[], None]] = set()
        """Each is called, on any thread, when the run or the pending approval changes."""
        self.approvers: tuple[Approver, ...] = ()
        self._stops: set[threading.Event] = set()
        self._pool = ThreadPoolExecutor(_THREADS, thread_name_prefix="truehand-call")

    def session(self, origin: str, view: View | None = None, *approvers: Approver) -> Session:
        return Session(
            Client(
                machine=self.machine,
                settings=self.settings,
                origin=origin,
                view=view or View(),
                approvers=(*self.approvers, *approvers),
                runs=self._background,
            )
        )

    def submit(self, session: Session, name: str, args: object, seconds: float) -> Future[Result]:
        return self.start(replace(session, deadline=time.monotonic() + seconds), lambda s: tools.call(s, name, args))

    def start(self, session: Session, work: Callable[[Session], _Result]) -> Future[_Result]:
        """Work in the background that shows in the status, and that `abort` stops."""
        stop = session.stop
        self._stops.add(stop)
        call = self._pool.submit(work, session)
        call.add_done_callback(lambda _: self._stops.discard(stop))
        return call

    @contextmanager
    def post(self, approval: Approval) -> Iterator[None]:
        """An approver for `/status` and `/confirm`. The input is held meanwhile, so there is one at most."""
        self.pending = approval
        self._announce()
        try:
            with self.machine.takeover.person_time.running():
                yield
        finally:
            self.pending = None
            self._announce()

    def status(self) -> dict[str, Any]:
        run, pending = self.runner and self.runner.current, self.pending
        takeover = self.machine.takeover
        if pending:
            status = "waiting_confirm"
        elif takeover.is_held or takeover.request:
            status = "paused"
        elif run and self.runner:
            status = "paused" if self.runner.is_paused else "acting" if run.acting else "thinking"
        else:
            status = "acting" if self._stops or self._background.script_stops() else "idle"
        taken = {"held": takeover.is_held, "request": takeover.request, "recording": takeover.recording}
        return {
            "status": status,
            "currentTask": run.report.task if run else None,
            "currentStep": run.acting if run else None,
            "stepsCompleted": len(run.report.steps) if run else 0,
            "pending": {"id": pending.id, "question": pending.question, "origin": pending.origin} if pending else None,
            "id": run.report.id if run else None,
            "virtual": self.settings.virtual,
            "sandbox": self.settings.sandbox_summary,
            "takeover": taken if takeover.is_offered else None,
        }

    def abort(self) -> bool:
        """Stop the run, and every call or script at work. True if there was any."""
        stops = [*self._stops, *self._background.script_stops()]
        for stop in stops:
            stop.set()
        return bool(self.runner and self.runner.abort()) or bool(stops)

    def close(self) -> None:
        self.abort()
        if self.runner:
            self.runner.close()
        self.machine.close()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _announce(self) -> None:
        for listener in list(self.listeners):
            listener()
