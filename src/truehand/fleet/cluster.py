"""The same workers on a Ray cluster: an actor looks after each, and its report is brought back to this machine."""

import logging
import os
import shutil
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import asdict, replace
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from truehand import storage
from truehand.errors import TruehandError
from truehand.fleet.worker import POLL_SECONDS, Job, LocalWorker, News, Worker
from truehand.runs import store
from truehand.runs.report import Report

_CONNECT_SECONDS = 3
_FETCH_SECONDS = 30
_RAY_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Otherwise Ray tries for minutes where something else listens.
    "RAY_NUM_REDIS_GET_RETRIES": "2",
    # Otherwise, under `uv run`, Ray uploads the working folder, `.env` and all.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
_REMEDY = "Give the HOST:PORT that `ray start --head` printed."


@contextmanager
def connected(address: str) -> Iterator[Callable[[Job], Worker]]:
    """Gives what starts a worker on that cluster."""
    _require_listening(address)
    if find_spec("ray") is None:
        raise TruehandError("unavailable", "--ray needs Ray. Install Truehand with its `ray` extra.")
    os.environ.update(_RAY_SETTINGS)
    import ray

    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:
        raise TruehandError("unavailable", f"Cannot join Ray at {address}: {error} {_REMEDY}") from error
    try:
        # Ray tells of a dead worker on stdout, which is the summary's.
        with redirect_stdout(sys.stderr):
            yield _RayWorker
    finally:
        ray.shutdown()


def _require_listening(address: str) -> None:
    try:
        parts = urlsplit(f"//{address}")
        if not parts.hostname or not parts.port or parts.netloc != address:
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
    except ValueError:
        raise TruehandError("bad_arguments", f"{address[:80]!r} is not a Ray address. {_REMEDY}") from None
    except OSError as error:
        raise TruehandError("unavailable", f"No Ray answers at {address}: {error}. {_REMEDY}") from None


class _RayWorker:
    def __init__(self, job: Job) -> None:
        import ray

        # Consent was given here. The server's token is no business of a node.
        job = replace(job, settings=job.settings.model_copy(update={"accept": True, "token": None}))
        # Ray must never start a task again: it may have acted.
        actor_class: Any = ray.remote(num_cpus=1, max_restarts=0, max_task_retries=0)(LocalWorker)
        self._actor = actor_class.remote(job)
        self._asked = self._actor.receive.remote()
        self._report: Report | None = None
        self._pictures: dict[str, bytes] = {}

    def receive(self) -> News:
        import ray

        if self._report:
            self._fetch_pictures(self._report)
        try:
            news: News = ray.get(self._asked, timeout=POLL_SECONDS)
        except ray.exceptions.GetTimeoutError:
            return "quiet"
        except ray.exceptions.RayError as error:
            if not getattr(error, "actor_init_failed", False):
                return "gone"
            reason = str(error).strip().rpartition("\n")[2]
            return TruehandError(
                "unavailable", f"Ray could not start a worker: {reason} Each node needs Linux and this same Truehand."
            )
        self._asked = self._actor.receive.remote()
        if isinstance(news, Report):
            self._report = news
        return news

    def send(self, order: bytes) -> None:
        self._actor.send.remote(order)

    def close(self) -> None:
        import ray

        try:
            # A node may share this machine's home.
            if self._report and not store.exists(self._report.id):
                self._fetch_pictures(self._report)
                _keep(self._report, self._pictures)
        finally:
            ray.kill(self._actor)

    def _fetch_pictures(self, report: Report) -> None:
        """As they are written, a moment after the report names them, so that a node which dies loses none."""
        import ray

        named = {report.final_image, *(step.image for step in report.steps)}
        if missing := [name for name in named if name and name not in self._pictures]:
            with suppress(ray.exceptions.RayError):
                self._pictures |= ray.get(self._actor.pictures.remote(report.id, missing), timeout=_FETCH_SECONDS)


def _keep(report: Report, pictures: dict[str, bytes]) -> None:
    """A report that is still `running` has no lock here, and so reads as interrupted."""
    draft = storage.folder("runs", f".{report.id}")
    try:
        for name, picture in pictures.items():
            storage.write_bytes(draft / name, picture)
        storage.write_json(draft / store.REPORT_NAME, asdict(store.without_lost_images(report, draft)))
        draft.rename(store.folder_of(report.id))
    except OSError as error:
        raise TruehandError("failed", f"Cannot keep the report {report.id}: {error.strerror}.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
