"""The pointer and the keyboard, as Quartz events.

macOS works nothing out for a posted event: each must say itself which modifiers are held, that it is part of a
drag, or that it is the second click of two.
"""

import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from AppKit import NSEvent, NSEventTypeSystemDefined
from objc import autorelease_pool
from Quartz import (
    CGEventCreate,
    CGEventCreateKeyboardEvent,
    CGEventCreateMouseEvent,
    CGEventCreateScrollWheelEvent2,
    CGEventGetLocation,
    CGEventGetType,
    CGEventKeyboardGetUnicodeString,
    CGEventKeyboardSetUnicodeString,
    CGEventPost,
    CGEventSetFlags,
    CGEventSetIntegerValueField,
    CGEventSourceCounterForEventType,
    kCGEventLeftMouseDown,
    kCGEventLeftMouseDragged,
    kCGEventLeftMouseUp,
    kCGEventMouseMoved,
    kCGEventOtherMouseDown,
    kCGEventOtherMouseDragged,
    kCGEventOtherMouseUp,
    kCGEventRightMouseDown,
    kCGEventRightMouseDragged,
    kCGEventRightMouseUp,
    kCGEventSourceStateCombinedSessionState,
    kCGHIDEventTap,
    kCGMouseEventButtonNumber,
    kCGMouseEventClickState,
    kCGMouseEventDeltaX,
    kCGMouseEventDeltaY,
    kCGScrollEventUnitLine,
)  # fmt: skip

from truehand.errors import TruehandError
from truehand.geometry import Point
from truehand.platforms.base import Button, Direction
from truehand.platforms.macos import keycodes, privacy
from truehand.platforms.macos.keycodes import MODIFIER_FLAGS, SHIFT
from truehand.platforms.macos.layout import Position
from truehand.platforms.macos.screen import current_layout


class _Kinds(NamedTuple):
    down: int
    up: int
    drag: int
    number: int


_OTHER = (kCGEventOtherMouseDown, kCGEventOtherMouseUp, kCGEventOtherMouseDragged)
_BUTTONS = {
    "left": _Kinds(kCGEventLeftMouseDown, kCGEventLeftMouseUp, kCGEventLeftMouseDragged, 0),
    "right": _Kinds(kCGEventRightMouseDown, kCGEventRightMouseUp, kCGEventRightMouseDragged, 1),
    "middle": _Kinds(*_OTHER, 2),
    "back": _Kinds(*_OTHER, 3),
    "forward": _Kinds(*_OTHER, 4),
}
_WHEELS = {"up": (1, 0), "down": (-1, 0), "left": (0, 1), "right": (0, -1)}
_LINES_A_NOTCH = 3
_CLICK_SLOP = 4
_TYPED_AS_KEYS = {"\n": "enter", "\r": "enter", "\t": "tab", "\x7f": "delete", " ": "space"}
_MEDIA_SUBTYPE, _MEDIA_DOWN, _MEDIA_UP = 8, 0xA00, 0xB00
_TAKEN_SECONDS, _ARRIVED_SECONDS = 0.01, 0.1


class _Click(NamedTuple):
    button: Button
    position: Position
    time: float
    nth: int


class MacInput:
    def __init__(self) -> None:
        self._keys: dict[str, tuple[int, int]] = {}
        """For each key that is down, its code and the flags that it needs."""
        self._buttons: dict[Button, int] = {}
        """For each button that is down, which click of a series it is."""
        self._last_click: _Click | None = None

    def pointer(self) -> Point:
        return current_layout().to_pixels(_position())

    def move(self, point: Point) -> None:
        privacy.require_accessibility()
        start, end = _position(), current_layout().to_points(point)
        if held := next(iter(self._buttons), None):
            event = _mouse_event(_BUTTONS[held].drag, end, _BUTTONS[held].number, self._buttons[held])
        else:
            event = _mouse_event(kCGEventMouseMoved, end, 0, 0)
        CGEventSetIntegerValueField(event, kCGMouseEventDeltaX, round(end[0] - start[0]))
        CGEventSetIntegerValueField(event, kCGMouseEventDeltaY, round(end[1] - start[1]))
        _post(event, self._flags())
        # A click goes where the pointer is, and it gets there a moment after the event is posted.
        _wait(lambda: math.dist(_position(), end) < 0.25, _ARRIVED_SECONDS)
        if self._last_click and math.dist(self._last_click.position, end) > _CLICK_SLOP:
            self._last_click = None

    def button(self, button: Button, down: bool) -> None:
        kinds, position = _BUTTONS[button], _position()
        if down:
            privacy.require_accessibility()
            nth = self._buttons[button] = self._count_click(button, position)
        else:
            nth = self._buttons.pop(button, 1)
        _post(_mouse_event(kinds.down if down else kinds.up, position, kinds.number, nth), self._flags())

    def scroll(self, direction: Direction, notches: int) -> None:
        privacy.require_accessibility()
        vertical, horizontal = (sign * _LINES_A_NOTCH for sign in _WHEELS[direction])
        for _ in range(notches):
            _post(
                CGEventCreateScrollWheelEvent2(None, kCGScrollEventUnitLine, 2, vertical, horizontal, 0), self._flags()
            )

    def key(self, key: str, down: bool) -> None:
        if down:
            privacy.require_accessibility()
        if key not in MODIFIER_FLAGS:
            self._last_click = None
        if key in keycodes.MEDIA:
            _post_media_key(keycodes.MEDIA[key], down)
            return
        stroke = self._stroke(key) if down else self._keys.pop(key, None)
        if stroke is None:
            if down:
                _post_text(key.upper() if "shift" in self._keys else key)
            return
        if down:
            self._keys[key] = stroke
        _post(CGEventCreateKeyboardEvent(None, stroke[0], down), self._flags() | stroke[1])

    def type(self, text: str, checkpoint: Callable[[], None]) -> None:
        self._last_click = None
        for character in text.replace("\r\n", "\n"):
            checkpoint()
            privacy.require_accessibility()
            if name := _TYPED_AS_KEYS.get(character):
                for down in (True, False):
                    _post(CGEventCreateKeyboardEvent(None, keycodes.NAMED[name], down), 0)
            else:
                _post_text(character)

    def release_all(self) -> None:
        for key in reversed(list(self._keys)):
            self.key(key, False)
        for button in list(self._buttons):
            self.button(button, False)

    def _flags(self) -> int:
        return sum(flag for name, flag in MODIFIER_FLAGS.items() if name in self._keys)

    def _count_click(self, button: Button, position: Position) -> int:
        last, now = self._last_click, time.monotonic()
        nth = 1
        if last and last.button == button and now - last.time <= NSEvent.doubleClickInterval():
            nth = last.nth + 1 if math.dist(last.position, position) <= _CLICK_SLOP else 1
        self._last_click = _Click(button, position, now, nth)
        return nth

    def _stroke(self, key: str) -> tuple[int, int] | None:
        """The code and flags that give `key`; None for a character that is better sent as text."""
        if key in keycodes.NAMED:
            code = keycodes.NAMED[key]
            return code, keycodes.OWN_FLAGS.get(code, 0)
        if len(key) > 1:
            raise TruehandError("unavailable", f"A Mac keyboard has no {key} key.")
        if (plain := _code_under_layout(key, 0)) is not None:
            return plain, 0
        if not self._flags() & ~SHIFT:
            return None
        if key.isalnum() and key in keycodes.US_CODES:
            return keycodes.US_CODES[key], 0
        if (shifted := _code_under_layout(key, SHIFT)) is not None:
            return shifted, SHIFT
        if key in keycodes.KEYPAD_CODES:
            return keycodes.KEYPAD_CODES[key], 0
        raise TruehandError("unavailable", f"This keyboard layout has no {key!r} key. Use another shortcut.")


def _code_under_layout(character: str, flags: int) -> int | None:
    """Asks events that are never posted what they would type. Carbon's way of asking needs the main thread."""
    for code in keycodes.CHARACTER_CODES:
        event = CGEventCreateKeyboardEvent(None, code, True)
        CGEventSetFlags(event, flags)
        _, typed = CGEventKeyboardGetUnicodeString(event, 4, None, None)
        # With Caps Lock on, it may be the capital.
        if "".join(typed or ()).lower() == character:
            return code
    return None


def _position() -> Position:
    x, y = CGEventGetLocation(CGEventCreate(None))
    return x, y


def _mouse_event(kind: int, position: Position, number: int, nth_click: int) -> Any:
    event = CGEventCreateMouseEvent(None, kind, position, number)
    CGEventSetIntegerValueField(event, kCGMouseEventButtonNumber, number)
    CGEventSetIntegerValueField(event, kCGMouseEventClickState, nth_click)
    return event


def _post_text(text: str) -> None:
    for down in (True, False):
        event = CGEventCreateKeyboardEvent(None, 0, down)
        CGEventKeyboardSetUnicodeString(event, len(text.encode("utf-16-le")) // 2, text)
        _post(event, 0)


def _post_media_key(number: int, down: bool) -> None:
    state = _MEDIA_DOWN if down else _MEDIA_UP
    create = NSEvent.otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2_
    with autorelease_pool():
        event = create(NSEventTypeSystemDefined, (0, 0), state, 0, 0, None, _MEDIA_SUBTYPE, number << 16 | state, -1)
        CGEventPost(kCGHIDEventTap, event.CGEvent())


def _post(event: Any, flags: int) -> None:
    """Waits until the window server has counted the event: it drops some of a burst."""
    CGEventSetFlags(event, flags)
    counter = (kCGEventSourceStateCombinedSessionState, CGEventGetType(event))
    before = CGEventSourceCounterForEventType(*counter)
    CGEventPost(kCGHIDEventTap, event)
    _wait(lambda: CGEventSourceCounterForEventType(*counter) != before, _TAKEN_SECONDS)


def _wait(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.0005)
