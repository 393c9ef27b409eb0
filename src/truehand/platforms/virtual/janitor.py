"""Clears a virtual desktop away when its owner closes it or dies, even by SIGKILL.

It runs as a script of its own, on the standard library alone: `janitor.py SCRATCH MARK OWNER_PID`. The owner writes the
pid of each program that it starts to standard input. Daemons that have left their parents are known by MARK, an entry
of their environment.
"""

import contextlib
import os
import select
import shutil
import signal
import sys
import time
from pathlib import Path
from typing import NamedTuple

_GRACE_SECONDS = 1.0
_GIVE_UP_SECONDS = 5.0


class _Process(NamedTuple):
    parent: int
    session: int
    started: int
    """Tells it from a later process with the same pid."""


def main(scratch: str, mark: bytes, owner: int) -> None:
    wakeup, signalled = os.pipe()
    os.set_blocking(signalled, False)
    signal.set_wakeup_fd(signalled)
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    members: dict[int, int] = {}
    while True:
        ready = select.select([0, wakeup], [], [], 0.5)[0]
        if 0 in ready:
            words = os.read(0, 65536).split()
            members |= {int(word): found.started for word in words if word.isdigit() and (found := _process(int(word)))}
            if not words or b"stop" in words:
                break
        # A forked child of the owner would keep the pipe open.
        elif ready or os.getppid() != owner:
            break
    _end_all(members, mark)
    shutil.rmtree(scratch, ignore_errors=True)


def _end_all(members: dict[int, int], mark: bytes) -> None:
    began = time.monotonic()
    asked: set[int] = set()
    while (members := _living(members, mark)) and (waited := time.monotonic() - began) < _GIVE_UP_SECONDS:
        for pid in members:
            with contextlib.suppress(OSError):
                if waited > _GRACE_SECONDS:
                    os.kill(pid, signal.SIGKILL)
                elif pid not in asked:
                    # Asked first, so that the X server removes its socket.
                    os.kill(pid, signal.SIGTERM)
                    os.kill(pid, signal.SIGCONT)
        asked.update(members)
        time.sleep(0.01)


def _living(known: dict[int, int], mark: bytes) -> dict[int, int]:
    """The start time of each process that is known or marked, or is a descendant or in the session of one."""
    pids = (int(path.name) for path in Path("/proc").iterdir() if path.name.isdigit())
    table = {pid: process for pid in pids if pid != os.getpid() and (process := _process(pid))}
    found = {pid for pid, process in table.items() if known.get(pid) == process.started or _is_marked(pid, mark)}
    while more := {pid for pid, process in table.items() if {process.parent, process.session} & found} - found:
        found |= more
    return {pid: table[pid].started for pid in found}


def _process(pid: int) -> _Process | None:
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].split()
    except OSError:
        return None
    return _Process(int(fields[1]), int(fields[3]), int(fields[19])) if fields and fields[0] != b"Z" else None


def _is_marked(pid: int, mark: bytes) -> bool:
    try:
        return mark in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0")
    except OSError:
        return False


if __name__ == "__main__":
    main(sys.argv[1], os.fsencode(sys.argv[2]), int(sys.argv[3]))
