"""What to send for each key, character, button and position."""

import struct

from truehand.geometry import Box, Point
from truehand.platforms.base import Button, Direction
from truehand.platforms.windows.api import Event, KeyInput, MouseInput

VIRTUAL_KEYS = {
    "backspace": 0x08, "tab": 0x09, "enter": 0x0D, "pause": 0x13, "capslock": 0x14, "escape": 0x1B, "space": 0x20,
    "pageup": 0x21, "pagedown": 0x22, "end": 0x23, "home": 0x24, "left": 0x25, "up": 0x26, "right": 0x27,
    "down": 0x28, "printscreen": 0x2C, "insert": 0x2D, "delete": 0x2E, "super": 0x5B, "menu": 0x5D, "sleep": 0x5F,
    "numlock": 0x90, "scrolllock": 0x91, "shift": 0xA0, "ctrl": 0xA2, "alt": 0xA4, "mute": 0xAD, "volumedown": 0xAE,
    "volumeup": 0xAF, "nexttrack": 0xB0, "previoustrack": 0xB1, "playpause": 0xB3,
    **{f"f{number}": 0x6F + number for number in range(1, 25)},
}  # fmt: skip
# Without the extended flag the arrows are the keypad's, and Shift+arrow selects nothing under Num Lock.
_EXTENDED_KEYS = {*range(0x21, 0x29), 0x2C, 0x2D, 0x2E, 0x5B, 0x5D, 0x5F, 0x90, *range(0xAD, 0xB4)}

_KEYBOARD = 1
EXTENDED, KEY_UP, UNICODE = 0x1, 0x2, 0x4
_MOVE_ON_DESKTOP = 0x0001 | 0x4000 | 0x8000
_NOTCH = 120
# The flag for down, and the data. The flag for up is the next bit.
_BUTTONS = {"left": (0x02, 0), "right": (0x08, 0), "middle": (0x20, 0), "back": (0x80, 1), "forward": (0x80, 2)}
_WHEELS = {"up": (0x0800, _NOTCH), "down": (0x0800, -_NOTCH), "right": (0x1000, _NOTCH), "left": (0x1000, -_NOTCH)}


def key(code: int, scan: int, down: bool) -> Event:
    flags = (EXTENDED if code in _EXTENDED_KEYS else 0) | (0 if down else KEY_UP)
    return Event(type=_KEYBOARD, keyboard=KeyInput(key=code, scan=scan, flags=flags))


def character(text: str) -> list[Event]:
    """Down and up for each UTF-16 unit. No layout or Caps Lock has a say in these."""
    return [
        Event(type=_KEYBOARD, keyboard=KeyInput(scan=unit, flags=UNICODE | up))
        for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le"))
        for up in (0, KEY_UP)
    ]


def move(point: Point, desktop: Box) -> Event:
    """Positions go as 65,536ths of all monitors together. Aiming at the pixel's middle survives the rounding."""
    dx = (2 * (point.x - desktop.x) + 1) * 32768 // desktop.width
    dy = (2 * (point.y - desktop.y) + 1) * 32768 // desktop.height
    return Event(mouse=MouseInput(dx=dx, dy=dy, flags=_MOVE_ON_DESKTOP))


def button(name: Button, down: bool, *, swapped: bool) -> Event:
    """Windows swaps injected buttons too for a left-handed mouse, so they are swapped beforehand."""
    other_hand = {"left": "right", "right": "left"} if swapped else {}
    flag, data = _BUTTONS[other_hand.get(name, name)]
    return Event(mouse=MouseInput(data=data, flags=flag if down else flag << 1))


def notch(direction: Direction) -> Event:
    flag, data = _WHEELS[direction]
    return Event(mouse=MouseInput(data=data, flags=flag))
