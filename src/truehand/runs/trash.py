"""The trash. A run is erased only from there, so no single command loses one."""

import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from truehand import storage
from truehand.errors import TruehandError
from truehand.runs import liveness, store

_DAY = 86_400


def put(run_id: str) -> None:
    store.require(run_id)
    if liveness.is_alive(run_id):
        raise TruehandError("unavailable", f"Run {run_id} is under way. Stop it, or wait for it to end.")
    storage.folder("runs", store.TRASH_NAME)
    _move(run_id, to_trash=True)


def restore(run_id: str) -> None:
    store.require(run_id, trashed=True)
    _move(run_id, to_trash=False)


def erase(run_id: str) -> None:
    folder = store.require(run_id, trashed=True)
    try:
        shutil.rmtree(folder)
    except OSError as error:
        raise TruehandError("failed", f"Cannot erase {error.filename}: {error.strerror}.") from error


def old_ids(*, days: float, keep: int) -> Iterator[str]:
    """Ended runs that began more than `days` ago, but for the newest `keep`."""
    limit = time.time() - days * _DAY
    for run_id in store.newest_ids()[keep:]:
        if store.exists(run_id) and not liveness.is_alive(run_id) and _began(run_id) < limit:
            yield run_id


def _began(run_id: str) -> float:
    with suppress(TruehandError, ValueError):
        return datetime.fromisoformat(store.load(run_id).started).timestamp()
    return store.folder_of(run_id).stat().st_mtime


def _move(run_id: str, *, to_trash: bool) -> None:
    target = store.folder_of(run_id, trashed=to_trash)
    if target.exists():
        raise TruehandError("failed", f"{target} is in the way. Move it elsewhere first.")
    try:
        store.folder_of(run_id, trashed=not to_trash).rename(target)
    except OSError as error:
        raise TruehandError("failed", f"Cannot move run {run_id} to {target}: {error.strerror}.") from error
