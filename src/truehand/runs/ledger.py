"""How far each task of a file has got. It holds no task's words and no settings, so no secret can reach it."""

import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from truehand import storage
from truehand.errors import TruehandError
from truehand.runs.report import Status

FORMAT = 1
_READER_SECONDS = 0.5
"""`--list` holds the lock for a moment."""


@dataclass(frozen=True, slots=True)
class Entry:
    status: Status
    run: str | None = None
    """The id of its report."""


_ENTRIES = TypeAdapter(dict[str, Entry])
_reading = threading.Lock()


def path_for(task_file: Path, folder: Path | None) -> Path:
    """In a folder that the user names the file's name is enough, so the two can be moved together."""
    if folder:
        return folder / f"{task_file.name}.progress.json"
    digest = hashlib.sha256(os.fsencode(task_file.resolve())).hexdigest()
    return storage.home() / "fleets" / f"{digest[:24]}.json"


def read(path: Path) -> dict[str, Entry]:
    if not path.exists():
        return {}
    try:
        return _ENTRIES.validate_python(storage.read_json(path, FORMAT).get("tasks"))
    except ValidationError as error:
        raise TruehandError(
            "failed", f"{path} is damaged: {error.errors()[0]['msg']}. Without it, every task would run again."
        ) from None


def read_current(path: Path) -> tuple[dict[str, Entry], bool]:
    """For a reader beside the fleet, which may have died. Also says whether it is at work."""
    if not path.exists():
        return {}, False
    # Two readers would take each other for the fleet.
    with _reading, suppress(Timeout, OSError), FileLock(path.with_suffix(".lock"), blocking=False):
        return _without_fleet(read(path)), False
    return read(path), True


def _without_fleet(entries: dict[str, Entry]) -> dict[str, Entry]:
    return {
        key: replace(entry, status="interrupted") if entry.status == "running" else entry
        for key, entry in entries.items()
    }


class Ledger:
    def __init__(self, path: Path) -> None:
        """Only with the lock, which proves that whatever was `running` has lost its fleet."""
        self._path = path
        self._writing = threading.Lock()
        self._entries = _without_fleet(read(path))
        self._save()

    def get(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def put(self, key: str, entry: Entry | None) -> None:
        """None says that the task is still to do."""
        with self._writing:
            if entry:
                self._entries[key] = entry
            else:
                self._entries.pop(key, None)
            self._save()

    def _save(self) -> None:
        storage.write_json(self._path, {"format": FORMAT, "tasks": _ENTRIES.dump_python(self._entries)})


@contextmanager
def opened(path: Path) -> Iterator[Ledger]:
    """For one fleet at a time: two would each do every task."""
    storage.folder()
    lock = FileLock(path.with_suffix(".lock"), timeout=_READER_SECONDS)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise TruehandError("unavailable", "Another Truehand is at work on this file. Let it end.") from None
    except OSError as error:
        raise TruehandError("failed", f"Cannot keep progress in {path.parent}: {error.strerror}.") from error
    try:
        yield Ledger(path)
    finally:
        lock.release()
