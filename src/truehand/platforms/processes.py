"""Tells from /proc whether an app has work in hand: on a loaded machine a still screen does not mean it is done."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

# Running or waiting for a core, and waiting for a disk.
_WORKING = (b"R", b"D")
_STOPPED = (b"T", b"t")
# The parent of each process last seen, so that only new ones are read. Not every kernel lists children.
_parents: dict[int, int] = {}


def is_busy(pid: int, *, descendants: bool = True) -> bool:
    """Whether the process is stopped, or a thread of it or of a descendant could run. False when it has gone."""
    # We are always running, and may own the window or be a child of the terminal that is asked about.
    if pid <= 0 or pid == os.getpid():
        return False
    # A browser has a hundred threads to look at, which is needless while only we run on the whole machine.
    if b"\nprocs_running 1\nprocs_blocked 0\n" in _read("/proc/stat"):
        return _stat(f"/proc/{pid}")[:1] in ([state] for state in _WORKING + _STOPPED)
    if any(state in _WORKING + _STOPPED for state in _thread_states(pid)):
        return True
    # A stopped descendant is only a suspended job.
    return descendants and any(state in _WORKING for child in _descendants(pid) for state in _thread_states(child))


def cpu_seconds(pid: int) -> float:
    """Processor time that the process has had; 0 when it has gone."""
    fields = _stat(f"/proc/{pid}")
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK") if fields else 0.0


def run_count(pid: int) -> int:
    """How often the main thread has been given a core: the same number twice means that it slept between."""
    fields = _read(f"/proc/{pid}/schedstat").split()
    return int(fields[2]) if fields else 0


def process_name(pid: int) -> str:
    """Empty when it is unknown."""
    import psutil

    try:
        return psutil.Process(pid).name() if pid > 0 else ""
    except psutil.Error:
        return ""


def files_of(pid: int) -> list[str]:
    """The files that the process has open or was started with, as it names them."""
    import psutil

    try:
        process = psutil.Process(pid)
        opened = [file.path for file in process.open_files()]
        given = [unquote(word.removeprefix("file://")) if "://" in word else word for word in process.cmdline()[1:]]
        paths = [os.path.normpath(Path(process.cwd(), word)) for word in given if not word.startswith("-")]
    except (psutil.Error, ValueError):
        return []
    names = {Path(path).name for path in opened}
    return list(dict.fromkeys([*opened, *(path for path in paths if Path(path).name not in names)]))


def file_shown_in(pid: int, title: str, suffixes: tuple[str, ...] = ("",)) -> str | None:
    """The one file of the process that a window's title names."""
    paths = [path for path in files_of(pid) if path.lower().endswith(suffixes)]
    names = {path: path.replace("\\", "/").rpartition("/")[2] for path in paths}
    named = [path for path in paths if "." in names[path] and names[path] in title]
    longest = max((len(names[path]) for path in named), default=0)
    named = [path for path in named if len(names[path]) == longest]
    return named[0] if len(named) == 1 else None


def _descendants(pid: int) -> list[int]:
    global _parents
    known = _parents
    living = (int(name) for name in _names("/proc") if name.isdigit())
    _parents = parents = {each: known[each] if each in known else _parent(each) for each in living}
    family = [pid]
    for member in family:
        children = (each for each, parent in parents.items() if parent == member and each != os.getpid())
        family += [child for child in children if _parent(child) == member]
    return family[1:]


def _parent(pid: int) -> int:
    fields = _stat(f"/proc/{pid}")
    return int(fields[1]) if fields else 0


def _thread_states(pid: int) -> Iterator[bytes]:
    for thread in _names(f"/proc/{pid}/task"):
        yield _read(f"/proc/{pid}/task/{thread}/stat").rpartition(b") ")[2][:1]


def _stat(folder: str) -> list[bytes]:
    """The fields after the name, which may itself hold spaces and brackets."""
    return _read(f"{folder}/stat").rpartition(b") ")[2].split()


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - see _read
    except OSError:
        return []


def _read(path: str) -> bytes:
    # A browser has a hundred threads, and pathlib would triple the cost of each.
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 16384)
        finally:
            os.close(descriptor)
    except OSError:
        return b""
