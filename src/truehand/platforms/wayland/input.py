"""Input, whichever way it reaches the compositor: what is held down, and how fast text may go.

A compositor disconnects an application whose events pile up unread, and the person's work goes with it. So text goes in
short runs, each once the application has taken the one before.
"""

import time
from collections.abc import Callable, Sequence
from typing import Protocol

from truehand.errors import TruehandError
from truehand.geometry import Point
from truehand.platforms.base import Button, Direction
from truehand.platforms.processes import cpu_seconds, is_busy, run_count

BUTTON_CODES: dict[Button, int] = {"left": 0x110, "right": 0x111, "middle": 0x112, "back": 0x113, "forward": 0x114}
SCROLL_AXES: dict[Direction, tuple[int, int]] = {"up": (0, -1), "down": (0, 1), "left": (1, -1), "right": (1, 1)}
"""The axis, and the sign along it."""

# A socket holds over 250 writes, and a run takes one or a few.
_RUNS_AHEAD = 8
_BLIND_SECONDS_PER_RUN = 0.04
_APP_TIMEOUT = 10.0
_AMPLE_CPU_SECONDS = 1.0  # An app that has had this much processor time has read its events, though it never rests.
_POLL_SECONDS = 0.001


class Pointer(Protocol):
    def move(self, point: Point) -> None: ...

    def button(self, code: int, down: bool) -> None: ...

    def notch(self, axis: int, sign: int) -> None: ...


class Keyboard(Protocol):
    def key(self, key: str, down: bool) -> None: ...

    def check(self, text: str) -> None:
        """Refuse text that cannot be typed exactly."""

    def type_run(self, text: str, start: int, drain: Callable[[], None]) -> int:
        """Type a little of `text` from `start`, and say how much. `drain` waits for the app to take all so far."""


class WaylandInput:
    def __init__(self, pointer: Pointer, keyboard: Keyboard, readers: Callable[[], Sequence[int]]) -> None:
        """`readers` gives the focused app's process, then any that relay keys to it; none where that is not told."""
        self._pointer = pointer
        self._keyboard = keyboard
        self._readers = readers
        self._keys: list[str] = []
        self._buttons: list[Button] = []

    def pointer(self) -> None:
        """Wayland tells a program where the pointer is only over its own windows."""

    def move(self, point: Point) -> None:
        self._pointer.move(point)

    def button(self, button: Button, down: bool) -> None:
        # Compositors count presses, so a second press would outlast the release.
        if down != (button in self._buttons):
            self._pointer.button(BUTTON_CODES[button], down)
            (self._buttons.append if down else self._buttons.remove)(button)

    def scroll(self, direction: Direction, notches: int) -> None:
        for _ in range(notches):
            self._pointer.notch(*SCROLL_AXES[direction])

    def key(self, key: str, down: bool) -> None:
        if down != (key in self._keys):
            self._keyboard.key(key, down)
            (self._keys.append if down else self._keys.remove)(key)

    def type(self, text: str, checkpoint: Callable[[], None]) -> None:
        text = text.replace("\r\n", "\n")
        self._keyboard.check(text)
        readers = self._readers()
        typed = runs = 0

        def drain() -> None:
            if readers and not _wait_until_read(readers[0], readers[1:], checkpoint):
                raise TruehandError(
                    "timeout",
                    f"The application has not answered for {_APP_TIMEOUT:g} s, so typing ended after {typed:,} "
                    f"of {len(text):,} characters. Wait for it, then type the rest.",
                )

        while typed < len(text):
            if runs and not readers:
                time.sleep(_BLIND_SECONDS_PER_RUN)  # Nothing tells how the app is doing: keep to a pace that all take.
            elif runs and runs % _RUNS_AHEAD == 0:
                drain()
            checkpoint()
            typed += self._keyboard.type_run(text, typed, drain)
            runs += 1

    def release_all(self) -> None:
        for key in self._keys[::-1]:
            self.key(key, False)
        for button in self._buttons[::-1]:
            self.button(button, False)


def _wait_until_read(app: int, relays: Sequence[int], checkpoint: Callable[[], None]) -> bool:
    """Keys pass from relay to app, and a relay has a child compile each keymap: all must be asleep at once."""
    deadline = time.monotonic() + _APP_TIMEOUT
    ample = cpu_seconds(app) + _AMPLE_CPU_SECONDS

    def all_rest() -> bool:
        runs = [run_count(pid) for pid in (app, *relays)]
        # Twice round, since one may wake another that has just been looked at.
        busy = any(is_busy(pid, descendants=pid != app) for pid in (*relays, app) * 2)
        return not busy and runs == [run_count(pid) for pid in (app, *relays)]

    while not (all_rest() or cpu_seconds(app) > ample):
        if time.monotonic() > deadline:
            return False
        checkpoint()
        time.sleep(_POLL_SECONDS)
    return True
