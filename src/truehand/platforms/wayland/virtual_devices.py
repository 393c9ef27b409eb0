"""A pointer and a keyboard of Truehand's own, on compositors that offer wlroots' virtual devices."""

import os
import time
from collections.abc import Callable, Sequence

from truehand.geometry import Box, Point
from truehand.platforms.wayland.keymap import CAPS_LOCK, MODIFIER_MASKS, Keymap, Stroke
from truehand.platforms.wayland.outputs import Outputs, output_at
from truehand.platforms.wayland.wire import WaylandConnection

POINTER_MANAGER = "zwlr_virtual_pointer_manager_v1"
KEYBOARD_MANAGER = "zwp_virtual_keyboard_manager_v1"

_STEPS_PER_PIXEL = 256
_APPROACH = 1 / 16  # Of a logical pixel, so still within the physical one.
_WHEEL = 0
_DEGREES_PER_NOTCH = 15
_XKB_TEXT = 1
_RUN_CHARACTERS = 32


def _now() -> int:
    return time.monotonic_ns() // 1_000_000 % 2**32


class VirtualPointer:
    def __init__(self, connection: WaylandConnection, outputs: Outputs) -> None:
        self._connection = connection
        self._outputs = outputs
        seat = connection.bind("wl_seat")
        manager = connection.bind(POINTER_MANAGER)
        self._device = manager.create("create_virtual_pointer", "zwlr_virtual_pointer_v1", seat.id, ...)

    def move(self, point: Point) -> None:
        outputs = self._outputs.list()
        x, y = output_at(outputs, point).to_logical(point)
        layout = Box.around(output.logical for output in outputs)
        # A jump onto another surface is told as an entry without a motion, and a GTK menu then ignores the click.
        for short_by in (_APPROACH, 0):
            share = (x - layout.x - short_by, y - layout.y, layout.width, layout.height)
            self._device.send("motion_absolute", _now(), *(round(length * _STEPS_PER_PIXEL) for length in share))
            self._finish()

    def button(self, code: int, down: bool) -> None:
        self._device.send("button", _now(), code, down)
        self._finish()

    def notch(self, axis: int, sign: int) -> None:
        self._device.send("axis_discrete", _now(), axis, sign * _DEGREES_PER_NOTCH, sign)
        self._device.send("axis_source", _WHEEL)
        self._finish()

    def _finish(self) -> None:
        self._device.send("frame")
        self._connection.roundtrip()


class VirtualKeyboard:
    """It has its own layout and its own Caps Lock, and the compositor works out no modifier for it."""

    def __init__(self, connection: WaylandConnection) -> None:
        self._connection = connection
        seat = connection.bind("wl_seat")
        manager = connection.bind(KEYBOARD_MANAGER)
        self._device = manager.create("create_virtual_keyboard", "zwp_virtual_keyboard_v1", seat.id, ...)
        self._keymap = Keymap()
        self._down: dict[str, Stroke] = {}
        self._locked = 0
        self._told = (0, 0)
        self._send_keymap()

    def key(self, key: str, down: bool) -> None:
        if down:
            self._make_room([key], lambda: None)
        with self._connection.together():
            if down:
                stroke = self._keymap.stroke(key)
                self._modifiers(self._held() | stroke.modifiers, self._locked)
                self._down[key] = stroke
                self._locked ^= CAPS_LOCK if key == "capslock" else 0
            else:
                stroke = self._down.pop(key)
            self._device.send("key", _now(), stroke.code, down)
            self._modifiers(self._held(), self._locked)
        self._connection.roundtrip()

    def check(self, text: str) -> None:
        """Any text can be typed."""

    def type_run(self, text: str, start: int, drain: Callable[[], None]) -> int:
        run = text[start : start + _RUN_CHARACTERS]
        self._make_room(run, drain)
        with self._connection.together():
            for stroke in map(self._keymap.stroke, run):
                self._modifiers(self._held() | stroke.modifiers, 0)
                self._device.send("key", _now(), stroke.code, True)
                self._device.send("key", _now(), stroke.code, False)
            self._modifiers(self._held(), self._locked)
        self._deliver()
        return len(run)

    def _held(self) -> int:
        mask = 0
        for key, stroke in self._down.items():
            mask |= MODIFIER_MASKS.get(key, stroke.modifiers)
        return mask

    def _modifiers(self, held: int, locked: int) -> None:
        if (held, locked) != self._told:
            self._told = (held, locked)
            self._device.send("modifiers", held, 0, locked, 0)

    def _make_room(self, keys: Sequence[str], drain: Callable[[], None]) -> None:
        if not (missing := self._keymap.missing(keys)):
            return
        if len(missing) > self._keymap.room:
            drain()  # An X11 app looks a key up when it gets to it, so its place must not be given away before.
            self._keymap = Keymap()
        self._keymap.lend(keys)
        self._send_keymap()
        self._deliver()
        drain()  # And it must have heard of the new places before they are pressed.

    def _deliver(self) -> None:
        self._connection.roundtrip()
        self._connection.roundtrip()  # The first answer may leave the compositor before the app's events do.

    def _send_keymap(self) -> None:
        with os.fdopen(os.memfd_create("truehand-keymap"), "w+b") as file:
            size = file.write(self._keymap.text().encode() + b"\0")
            file.flush()
            self._device.send("keymap", _XKB_TEXT, file.fileno(), size)
        self._told = (0, 0)
