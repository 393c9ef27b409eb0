"""Tells a run that is under way from one whose process died: by a lock, which the system frees however that ends."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from truehand import storage
from truehand.errors import TruehandError

# Two readers would each take the other for the run.
_asking = threading.Lock()


@contextmanager
def alive(run_id: str) -> Iterator[None]:
    path = storage.folder("locks") / _path(run_id).name
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire()
    except OSError as error:
        raise TruehandError("failed", f"Cannot write {path}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()
        _remove(path)


def is_alive(run_id: str) -> bool:
    path = _path(run_id)
    with _asking:
        if not path.exists():
            return False
        try:
            with FileLock(path, blocking=False):
                pass
        except Timeout:
            return True
        _remove(path)
        return False


def _path(run_id: str) -> Path:
    return storage.home() / "locks" / f"run-{run_id}.lock"


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
