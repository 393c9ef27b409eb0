"""The pointer and the keyboard, through SendInput."""

import time
from collections.abc import Callable
from contextlib import suppress
from ctypes import byref, sizeof
from ctypes.wintypes import POINT

from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.platforms.base import Button, Direction
from truehand.platforms.windows import events, session
from truehand.platforms.windows.api import Event, last_error, user32
from truehand.platforms.windows.events import VIRTUAL_KEYS

_SM_SWAPBUTTON = 23
_SM_VIRTUAL_SCREEN = (76, 77, 78, 79)
_KEY_TO_SCAN, _KEY_TO_CHARACTER = 0, 2
_DEAD_KEY = 0x80000000
_WM_NULL = 0
_ERROR_TIMEOUT = 1460
_LAYOUT_MODIFIERS = {0x100: "shift", 0x200: "ctrl", 0x400: "alt"}
_TYPED_AS_KEYS = {"\n": "enter", "\r": "enter", "\t": "tab", "\x7f": "delete"}
STALL_SECONDS = 5.0


def send(*batch: Event) -> None:
    if batch and user32.SendInput(len(batch), (Event * len(batch))(*batch), sizeof(Event)) != len(batch):
        error = last_error()
        session.require_own_desktop()
        raise TruehandError("failed", f"Windows refused the input (error {error}). Another program may block it.")


def answers(window: int | None, seconds: float) -> bool:
    """Whether the window's thread comes back to its messages in time. True if there is no such window."""
    milliseconds = max(1, round(seconds * 1000))
    if not window or user32.SendMessageTimeoutW(window, _WM_NULL, 0, 0, 0, milliseconds, None):
        return True
    return last_error() != _ERROR_TIMEOUT


class WindowsInput:
    def __init__(self) -> None:
        self._keys: dict[str, list[Event]] = {}
        """For each key that is down, the events that let it go."""
        self._buttons: set[Button] = set()

    def pointer(self) -> Point | None:
        position = POINT()
        return Point(position.x, position.y) if user32.GetCursorPos(byref(position)) else None

    def move(self, point: Point) -> None:
        _require_active_window()
        send(events.move(point, Box(*map(user32.GetSystemMetrics, _SM_VIRTUAL_SCREEN))))
        # Among monitors of different scales the event can land a pixel off.
        if self.pointer() != point:
            user32.SetCursorPos(*point)

    def button(self, button: Button, down: bool) -> None:
        if down:
            self._require_pointed_window()
            self._buttons.add(button)
        send(events.button(button, down, swapped=bool(user32.GetSystemMetrics(_SM_SWAPBUTTON))))
        if not down:
            self._buttons.discard(button)

    def scroll(self, direction: Direction, notches: int) -> None:
        self._require_pointed_window()
        send(*[events.notch(direction)] * notches)

    def key(self, key: str, down: bool) -> None:
        if not down:
            send(*self._keys.get(key, ()))
            self._keys.pop(key, None)
            return
        layout = _layout(_require_active_window())
        if codes := self._codes(key, layout):
            self._keys[key] = [_key_event(code, layout, down=False) for code in reversed(codes)]
            send(*(_key_event(code, layout, down=True) for code in codes))
        else:
            send(*events.character(key.upper() if "shift" in self._keys else key))

    def type(self, text: str, checkpoint: Callable[[], None]) -> None:
        for count, character in enumerate(text.replace("\r\n", "\n")):
            checkpoint()
            window = _require_active_window()
            # At the app's own pace: its queue is finite, and some editors garble characters that arrive in a burst.
            deadline = time.monotonic() + STALL_SECONDS
            while not answers(window, 0.04):
                checkpoint()
                if time.monotonic() > deadline:
                    raise TruehandError("timeout", f"The active window stopped answering after {count} characters.")
            if name := _TYPED_AS_KEYS.get(character):
                send(*(_key_event(VIRTUAL_KEYS[name], _layout(window), down) for down in (True, False)))
            else:
                send(*events.character(character))

    def release_all(self) -> None:
        # What the secure desktop refuses now stays on the list for next time.
        for key in reversed(list(self._keys)):
            with suppress(TruehandError):
                self.key(key, False)
        for button in list(self._buttons):
            with suppress(TruehandError):
                self.button(button, False)

    def _codes(self, key: str, layout: int) -> list[int]:
        """The virtual keys to press, in order. None at all for a character that is better sent as text."""
        if key in VIRTUAL_KEYS:
            return [VIRTUAL_KEYS[key]]
        shortcut = not self._keys.keys().isdisjoint(("ctrl", "alt", "super"))
        # Shortcuts go by virtual key, which is S even under a layout that types no Latin letters.
        if shortcut and key.isascii() and key.isalnum() and len(key) == 1:
            return [ord(key.upper())]
        found = user32.VkKeyScanExW(ord(key), layout) if len(key) == 1 and ord(key) <= 0xFFFF else -1
        if found == -1:
            if shortcut or len(key) > 1:
                raise TruehandError("unavailable", f"This keyboard layout has no {key!r} key. Use another shortcut.")
            return []
        if not shortcut and user32.MapVirtualKeyExW(found & 0xFF, _KEY_TO_CHARACTER, layout) & _DEAD_KEY:
            return []
        extra = [name for bit, name in _LAYOUT_MODIFIERS.items() if found & bit and name not in self._keys]
        return [*(VIRTUAL_KEYS[name] for name in extra), found & 0xFF]

    def _require_pointed_window(self) -> None:
        _require_active_window()
        if point := self.pointer():
            session.require_reach(user32.WindowFromPoint(POINT(*point)))


def _require_active_window() -> int | None:
    session.require_own_desktop()
    window: int | None = user32.GetForegroundWindow()
    session.require_reach(window)
    return window


def _layout(window: int | None) -> int:
    """Each thread has its own; the one that counts is the receiver's."""
    return user32.GetKeyboardLayout(user32.GetWindowThreadProcessId(window, None)) or 0


def _key_event(code: int, layout: int, down: bool) -> Event:
    return events.key(code, user32.MapVirtualKeyExW(code, _KEY_TO_SCAN, layout), down)
