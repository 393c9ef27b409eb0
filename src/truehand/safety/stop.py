"""Emergency stops that reach every process: `truehand stop`, and a person's hand on the pointer."""

import hashlib
import mmap
import os
import struct
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from truehand import storage
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.platforms.base import Platform

STILL_SECONDS = 1.0
_CORNER = 3
_POSITION = struct.Struct("<ii")
_NOWHERE = Point(2**30, 2**30)


def stop_everything() -> None:
    """Every Truehand process of this user that is running now refuses to act from here on."""
    faults = []
    for path in _signal_files():
        try:
            storage.write_bytes(path, b"")
        except TruehandError as error:
            faults.append(error.message)
    if len(faults) == len(_signal_files()):
        raise TruehandError("failed", f"{' '.join(faults)} Push the pointer into a corner of the screen instead.")


class StopSignal:
    def __init__(self) -> None:
        self._at_start = {path: _stamp(path) for path in _signal_files()}

    def check(self) -> None:
        if any(_stamp(path) not in (at_start, None) for path, at_start in self._at_start.items()):
            raise TruehandError("stopped", "The user ran `truehand stop`. Nothing more is done until they restart it.")


def _signal_files() -> list[Path]:
    """One is enough, so a home that is read-only, full or missing does not prevent a stop."""
    home = storage.home().absolute()
    name = f"truehand-stop-{hashlib.sha256(os.fsencode(home)).hexdigest()[:16]}"
    # MCP clients start their servers without TMPDIR, so the system's own folder is used as well.
    folders = dict.fromkeys([Path(tempfile.gettempdir()), *filter(Path.is_dir, [Path("/tmp")])])
    return [home / "stop", *(folder / name for folder in folders)]


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


class Pointer:
    """Moves the pointer, and so can tell when somebody else has."""

    def __init__(self, platform: Platform, record: Path) -> None:
        self._platform = platform
        # Shared between processes, so that another Truehand's move is not taken for a person's.
        with record.open("a+b") as file:
            if file.tell() < 2 * _POSITION.size:
                file.write(2 * _POSITION.pack(*_NOWHERE))
                file.flush()
            self._ours = mmap.mmap(file.fileno(), 2 * _POSITION.size)
        self._put: Point | None = None
        self._parked = self._seen = platform.input.pointer()

    @property
    def position(self) -> Point | None:
        """Where the system does not tell, where it was last put."""
        return self._platform.input.pointer() or self._put

    def move(self, point: Point) -> None:
        # The place it is leaving stays ours until it has arrived.
        self._ours[: _POSITION.size] = _POSITION.pack(*point)
        self._platform.input.move(point)
        self._put = point
        self._seen = self._platform.input.pointer()
        self._ours[_POSITION.size :] = _POSITION.pack(*(self._seen or point))

    def check_corner(self) -> None:
        point = self._platform.input.pointer()
        if point is None or point == self._parked:
            return
        self._parked = None
        if not self._is_ours(point) and _in_corner(point, [m.box for m in self._platform.screen.monitors()]):
            raise TruehandError(
                "stopped", "A person pushed the pointer into a corner of the screen. Nothing is done while it is there."
            )

    def wait_until_still(self, checkpoint: Callable[[], None], on_pause: Callable[[bool], None]) -> None:
        """If a person has moved the pointer since it was last seen, wait until they leave it alone."""
        point = self._platform.input.pointer()
        if point is None or point == self._seen or self._is_ours(point):
            return
        on_pause(True)
        try:
            moved = time.monotonic()
            while time.monotonic() - moved < STILL_SECONDS:
                checkpoint()
                self._seen, point = point, self._platform.input.pointer()
                moved = moved if point == self._seen else time.monotonic()
                time.sleep(0.02)
        finally:
            on_pause(False)

    def forget_moves(self) -> None:
        self._seen = self._platform.input.pointer()

    def close(self) -> None:
        self._ours.close()

    def _is_ours(self, point: Point) -> bool:
        return tuple(point) in _POSITION.iter_unpack(self._ours[:])


def _in_corner(point: Point, monitors: Sequence[Box]) -> bool:
    """Where two monitors meet the pointer passes through, so that is no corner."""

    def ends(dx: int, dy: int) -> bool:
        return not any(monitor.contains(Point(point.x + dx, point.y + dy)) for monitor in monitors)

    return (ends(-_CORNER, 0) or ends(_CORNER, 0)) and (ends(0, -_CORNER) or ends(0, _CORNER))
