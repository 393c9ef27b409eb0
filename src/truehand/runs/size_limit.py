"""Keeps the stored runs within `max_runs_mb`, by erasing the oldest: those in the trash first."""

import contextlib
import os
import shutil
import threading
from pathlib import Path

from truehand import storage
from truehand.runs import liveness, store

_HEADROOM = 0.9
"""Erasing goes this far below the limit, so that the folders need not be measured again after every run."""

_lock = threading.Lock()
_totals: dict[Path, int] = {}
"""For each home: its size when it was last measured, and what this process has added since."""


def enforce(megabytes: float, latest: str) -> None:
    """`latest` has just ended. It is kept, as is any run that is under way."""
    limit, home = megabytes * 1_000_000, storage.home()
    with _lock:
        if home in _totals:
            _totals[home] += _size(store.folder_of(latest))
            if _totals[home] <= limit:
                return
        ids = [(run_id, trashed) for trashed in (True, False) for run_id in reversed(store.newest_ids(trashed=trashed))]
        folders = [
            store.folder_of(run_id, trashed=trashed) for run_id, trashed in ids if store.exists(run_id, trashed=trashed)
        ]
        sizes = {folder: _size(folder) for folder in folders}
        total = sum(sizes.values())
        for folder in folders if total > limit else ():
            if total > limit * _HEADROOM and folder.name != latest and not liveness.is_alive(folder.name):
                shutil.rmtree(folder, ignore_errors=True)
                total -= sizes[folder]
        _totals[home] = total


def _size(folder: Path) -> int:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return sum(entry.stat(follow_symlinks=False).st_size for entry in entries)
    return 0
