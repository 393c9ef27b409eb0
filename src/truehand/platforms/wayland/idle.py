"""Waits for a Wayland app to finish its work, by watching its process: no protocol tells."""

import time

from truehand.platforms.processes import is_busy, run_count
from truehand.platforms.wayland.wire import WaylandConnection

_POLL_SECONDS = 0.001


def wait_idle(connection: WaylandConnection, pid: int, timeout: float) -> bool:
    deadline = time.monotonic() + timeout
    while not _rests(connection, pid):
        if time.monotonic() >= deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _rests(connection: WaylandConnection, pid: int) -> bool:
    """An app also sleeps while it waits for the compositor, so look again once that has caught up."""
    if is_busy(pid):
        return False
    runs = run_count(pid)
    connection.roundtrip()
    return not is_busy(pid, descendants=False) and run_count(pid) == runs
