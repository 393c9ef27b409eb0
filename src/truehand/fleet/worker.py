"""A process for each task, so that a crash costs one task and nothing passes from one task to the next."""

import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, Protocol

from truehand.errors import TruehandError
from truehand.fleet.taskfile import Task
from truehand.runs import store
from truehand.runs.report import Report
from truehand.settings import Settings

POLL_SECONDS = 0.1
BEGIN, STOP = b"b", b"s"

News = Report | TruehandError | Literal["quiet", "gone"]


@dataclass(frozen=True, slots=True)
class Job:
    task: Task
    settings: Settings


class Worker(Protocol):
    """Opens a desktop and a report at once, but does nothing there before it is told to begin."""

    def receive(self) -> News:
        """Waits for `POLL_SECONDS` at most."""

    def send(self, order: bytes) -> None: ...

    def close(self) -> None:
        """Ends it, whatever it is doing. Afterwards its report is in this machine's home."""


class LocalWorker:
    """Runs `truehand.fleet.job`, which takes the job and then orders on stdin, and gives news on stdout."""

    def __init__(self, job: Job) -> None:
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "truehand.fleet.job"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # Ctrl+C is for the fleet, which then stops each task in good order.
                start_new_session=True,
            )
        except OSError as error:
            raise TruehandError("failed", f"Cannot start a worker: {error.strerror}. Try fewer.") from error
        self._news: queue.SimpleQueue[News] = queue.SimpleQueue()
        threading.Thread(target=self._listen, name="truehand-worker", daemon=True).start()
        self.send(pickle.dumps(job))

    def receive(self) -> News:
        try:
            return self._news.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return "quiet"

    def send(self, order: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError):  # `receive` tells that it has gone.
            self._process.stdin.write(order)
            self._process.stdin.flush()

    def pictures(self, run_id: str, names: Iterable[str]) -> dict[str, bytes]:
        """Those of a run's pictures that have been written, for a fleet on another machine."""
        paths = (store.image_path(store.folder_of(run_id), name) for name in names)
        return {path.name: path.read_bytes() for path in paths if path}

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        try:
            with self._process.stdout as output, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self._news.put(pickle.load(output))
        finally:
            self._news.put("gone")
