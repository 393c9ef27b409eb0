"""Pointer and keys through XTEST. Each call returns once the server has delivered its events."""

import contextlib
import time
from collections.abc import Callable

from truehand.errors import TruehandError
from truehand.geometry import Point
from truehand.platforms.base import Button, Direction
from truehand.platforms.x11.address import Address
from truehand.platforms.x11.idle import Idle
from truehand.platforms.x11.keyboard import Keyboard
from truehand.platforms.x11.link import Connection, Link
from truehand.platforms.x11.recovery import InputRecord, KeyboardChanges

_BUTTON_PRESS, _BUTTON_RELEASE, _MOTION = 4, 5, 6
_BUTTONS: dict[Button, int] = {"left": 1, "middle": 2, "right": 3, "back": 8, "forward": 9}
_WHEEL: dict[Direction, int] = {"up": 4, "down": 5, "left": 6, "right": 7}
_LONGEST_HOLD = 0.5


class X11Input:
    def __init__(self, address: Address, idle: Idle) -> None:
        self._link = Link(address)
        self._record = InputRecord(self._repair)
        self._keyboard = Keyboard(self._link, idle, self._record)
        self._down: set[int] = set()

    def check(self) -> None:
        """Raises unless input can be sent. Undoes what a killed process left."""
        with self._link.use() as x:
            if x.extension("xtest") is None:
                raise TruehandError(
                    "unavailable", "The X server lacks the XTEST extension. Enable it, or use --virtual."
                )
            self._record.repair_if_abandoned(x)

    def close(self) -> None:
        with contextlib.suppress(TruehandError):
            self.release_all()
            self._keyboard.restore()
            with self._link.use() as x:
                self._record.withdraw(x)
        self._link.close()

    def pointer(self) -> Point | None:
        with self._link.use() as x:
            reply = x.core.QueryPointer(x.root).reply()
            return Point(reply.root_x, reply.root_y) if reply.same_screen else None

    def move(self, point: Point) -> None:
        left, top = (max(0, min(value, 0x7FFF)) for value in point)
        with self._link.use() as x:
            self._record.claim(x)
            x.extension("xtest").FakeInput(_MOTION, 0, 0, x.root, left, top, 0)
            x.sync()

    def button(self, button: Button, down: bool) -> None:
        with self._link.use() as x:
            if down:
                self._record.claim(x)
                _await_release(x, _BUTTONS[button])
            self._send(x, _BUTTONS[button], down)
            x.sync()

    def scroll(self, direction: Direction, notches: int) -> None:
        with self._link.use() as x:
            self._record.claim(x)
            for _ in range(notches):
                self._send(x, _WHEEL[direction], True)
                self._send(x, _WHEEL[direction], False)
            x.sync()

    def key(self, key: str, down: bool) -> None:
        self._keyboard.key(key, down)

    def type(self, text: str, checkpoint: Callable[[], None]) -> None:
        self._keyboard.type(text, checkpoint)

    def release_all(self) -> None:
        if self._down:
            with self._link.use() as x:
                for number in list(self._down):
                    self._send(x, number, False)
                x.sync()
        self._keyboard.release_all()

    def _repair(self, x: Connection, left: KeyboardChanges) -> None:
        # XTEST has a pointer and a keyboard of its own, so this lets go of nothing that a person holds.
        for number in (*_BUTTONS.values(), *_WHEEL.values()):
            self._send(x, number, False)
        self._keyboard.repair(x, left)

    def _send(self, x: Connection, number: int, down: bool) -> None:
        if down:
            self._down.add(number)
        x.extension("xtest").FakeInput(_BUTTON_PRESS if down else _BUTTON_RELEASE, number, 0, 0, 0, 0, 0)
        if not down:
            self._down.discard(number)


def _await_release(x: Connection, number: int) -> None:
    """While a window manager holds a click back, the server drops another press of that button as a repeat."""
    deadline = time.monotonic() + _LONGEST_HOLD
    while number <= 3 and x.core.QueryPointer(x.root).reply().mask & (0x80 << number) and time.monotonic() < deadline:
        time.sleep(0.001)
