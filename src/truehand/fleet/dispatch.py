"""Hands tasks to workers. A task is on record as begun before it may act, so it never runs twice unasked."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing

from truehand.errors import TruehandError
from truehand.fleet.taskfile import Task
from truehand.fleet.worker import BEGIN, STOP, Job, Worker
from truehand.runs.ledger import Entry, Ledger
from truehand.runs.report import Report
from truehand.safety.stop import StopSignal
from truehand.settings import Settings

# How long a worker may go on after its time limit, or after it was told to stop.
_OVERTIME_SECONDS = 60.0
_STOP_SECONDS = 10.0
_MOST_STARTS = 3


class Dispatcher:
    def __init__(self, settings: Settings, ledger: Ledger) -> None:
        self._settings = settings
        self._ledger = ledger
        self._stop_signal = StopSignal()
        self._stop = threading.Event()
        self.fault: TruehandError | None = None
        """Why no more tasks could begin. Those under way were left to end."""

    def stop(self) -> None:
        self._stop.set()

    @property
    def is_stopped(self) -> bool:
        try:
            self._stop_signal.check()
        except TruehandError:
            return True
        return self._stop.is_set()

    def run(
        self, tasks: Sequence[Task], start: Callable[[Job], Worker], workers: int, on_end: Callable[[Task], None]
    ) -> None:
        """`on_end` hears of each task that was attempted, on this thread."""
        with ThreadPoolExecutor(workers, thread_name_prefix="truehand-fleet") as pool:
            try:
                attempts = {pool.submit(self._attempt, task, start): task for task in tasks}
                for attempt in as_completed(attempts):
                    if attempt.result():
                        on_end(attempts[attempt])
            except BaseException:
                self.stop()
                raise

    def _attempt(self, task: Task, start: Callable[[Job], Worker]) -> bool:
        """False if the task is left as it was."""
        if self.fault or self.is_stopped:
            return False
        before = self._ledger.get(task.key)
        try:
            # A worker that ends before its first report was never told to begin, so another may take its task.
            for _ in range(_MOST_STARTS):
                with closing(start(Job(task, self._settings))) as worker:
                    report = self._follow(task, worker)
                    entry = self._entry_for(report)
                    self._ledger.put(task.key, entry or before)
                if report or self.is_stopped:
                    break
        except TruehandError as error:
            self.fault = self.fault or error
            return False
        return entry is not None

    def _follow(self, task: Task, worker: Worker) -> Report | None:
        """The last report of a worker that has gone, or is overdue."""
        report: Report | None = None
        deadline = math.inf
        while time.monotonic() < deadline and (news := worker.receive()) != "gone":
            if isinstance(news, TruehandError):
                raise news
            is_first = report is None
            report = news if isinstance(news, Report) else report
            if self.is_stopped:
                if report is None:
                    break
                worker.send(STOP)
                deadline = min(deadline, time.monotonic() + _STOP_SECONDS)
            elif report and is_first:
                self._ledger.put(task.key, Entry("running", report.id))
                worker.send(BEGIN)
                deadline = time.monotonic() + self._settings.max_seconds + _OVERTIME_SECONDS
        return report

    def _entry_for(self, report: Report | None) -> Entry | None:
        """None for a task that was stopped before it did anything."""
        if report is None:
            return None if self.is_stopped else Entry("interrupted")
        if report.status == "stopped" and not any(step.executed for step in report.steps):
            return None
        return Entry("interrupted" if report.status == "running" else report.status, report.id)
