"""A process for each task, so that a crash costs one task and nothing passes from one task to the next."""

import multiprocessing
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, Protocol

from truehand import platforms
from truehand.errors import TruehandError
from truehand.fleet.taskfile import Task
from truehand.runs import store
from truehand.runs.report import Report
from truehand.settings import Settings

POLL_SECONDS = 0.05

Order = Literal["begin", "stop"]
News = Report | TruehandError | Literal["quiet", "gone"]


@dataclass(frozen=True, slots=True)
class Job:
    task: Task
    settings: Settings


class Worker(Protocol):
    """Opens a desktop and a report at once, but does nothing there before it is told to begin."""

    def receive(self) -> News:
        """Waits for `POLL_SECONDS` at most."""

    def send(self, order: Order) -> None: ...

    def close(self) -> None:
        """Ends it, whatever it is doing. Afterwards its report is in this machine's home."""


class LocalWorker:
    def __init__(self, job: Job) -> None:
        if platforms.SYSTEM != "linux":
            raise TruehandError("unavailable", "Virtual desktops need Linux. Use --ray with a cluster of Linux nodes.")
        self._line, theirs = multiprocessing.Pipe()
        with theirs:
            try:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "truehand.fleet.job", str(theirs.fileno())],
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    # Ctrl+C is for the fleet, which then stops each task in good order.
                    start_new_session=True,
                )
            except OSError as error:
                raise TruehandError("failed", f"Cannot start a worker: {error.strerror}. Try fewer.") from error
        self.send(job)

    def receive(self) -> News:
        try:
            news: News = self._line.recv() if self._line.poll(POLL_SECONDS) else "quiet"
        except (EOFError, OSError):
            return "gone"
        return news

    def send(self, order: Order | Job) -> None:
        with suppress(OSError):  # `receive` tells that it has gone.
            self._line.send(order)

    def pictures(self, report: Report) -> dict[str, bytes]:
        """For a fleet on another machine."""
        names = [report.final_image, *(step.image for step in report.steps)]
        paths = (store.image_path(store.folder_of(report.id), name) for name in names)
        return {path.name: path.read_bytes() for path in paths if path}

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._line.close()
