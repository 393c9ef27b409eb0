"""Which key and modifiers give a character under the layout that is in force."""

import io
import struct
from dataclasses import dataclass
from typing import NamedTuple

from xcffib import keysymdef

from truehand.errors import TruehandError
from truehand.platforms.x11.link import Connection

CORE_KEYBOARD = 0x100
SHIFT, CAPS_LOCK = 1, 2
_TYPES_SYMBOLS_MODIFIERS = 0b111
# Shortcuts often go by the key's place, so a bracket is taken from the main block before the keypad.
_LAST_MAIN_KEY = 62
_SET_MAP, _SYMBOLS = 9, 0b10
LATIN_PLACES = {
    letter: first + index
    for first, row in ((24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm"))
    for index, letter in enumerate(row)
}
"""The keycode that has each letter on a US keyboard."""
_UNICODE = 0x1000000

_X_NAMES = {
    "ctrl": "Control_L", "alt": "Alt_L", "shift": "Shift_L", "super": "Super_L", "enter": "Return", "\n": "Return",
    "tab": "Tab", "\t": "Tab", "space": "space", "backspace": "BackSpace", "delete": "Delete", "insert": "Insert",
    "\x7f": "Delete",
    "escape": "Escape", "up": "Up", "down": "Down", "left": "Left", "right": "Right", "home": "Home", "end": "End",
    "pageup": "Prior", "pagedown": "Next", "capslock": "Caps_Lock", "numlock": "Num_Lock", "scrolllock": "Scroll_Lock",
    "pause": "Pause", "menu": "Menu", "printscreen": "Print", "sysrq": "Sys_Req",
    **{f"f{number}": f"F{number}" for number in range(1, 25)},
}  # fmt: skip
KEYSYMS: dict[str, int] = {key: getattr(keysymdef, f"XK_{name}") for key, name in _X_NAMES.items()} | {
    "volumedown": 0x1008FF11, "mute": 0x1008FF12, "volumeup": 0x1008FF13, "playpause": 0x1008FF14,
    "previoustrack": 0x1008FF16, "nexttrack": 0x1008FF17, "power": 0x1008FF2A, "sleep": 0x1008FF2F,
}  # fmt: skip


def keysym_of(key: str) -> int:
    if key in KEYSYMS:
        return KEYSYMS[key]
    if len(key) != 1:
        raise TruehandError("bad_arguments", f"{key[:40]!r} is not a key. Use a character or a name such as enter.")
    code = ord(key)
    if code < 0x20 or 0x7F <= code < 0xA0:
        raise TruehandError(
            "bad_arguments", f"The control character U+{code:04X} cannot be typed. Press a key instead."
        )
    return code if code < 0x100 else _UNICODE + code


class Stroke(NamedTuple):
    keycode: int
    modifiers: tuple[int, ...] = ()
    """The keycodes to hold for it."""


class _KeyType(NamedTuple):
    mask: int
    levels: dict[int, int]
    """The level for each state of the modifiers in `mask`."""


@dataclass(frozen=True, slots=True)
class _Key:
    types: tuple[_KeyType, ...]
    """One for each group."""
    width: int
    keysyms: tuple[int, ...]
    record: bytes
    """As the server sent it, and will take it back."""

    def keysym(self, group: int, modifiers: int) -> int:
        if not self.types:
            return 0
        group %= len(self.types)
        level = self.types[group].levels.get(modifiers & self.types[group].mask, 0)
        return self.keysyms[group * self.width + level]


class Keymap:
    def __init__(self, reply: bytes) -> None:
        """From the reply to `read_keymap`."""
        self.reply = reply
        type_count, first_key, key_count, modifier_count = struct.unpack_from("=15xBxB2xB11xB", reply)
        offset = 40
        types = []
        for _ in range(type_count):
            mask, count, preserves = struct.unpack_from("=B4xB?", reply, offset)
            entries = struct.iter_unpack("=?BB5x", reply[offset + 8 : offset + 8 + count * 8])
            types.append(_KeyType(mask, {state: level for active, state, level in entries if active}))
            offset += 8 + count * (12 if preserves else 8)
        self._keys = {}
        for keycode in range(first_key, first_key + key_count):
            *indexes, groups, width, count = struct.unpack_from("=4BBBH", reply, offset)
            keysyms = struct.unpack_from(f"={count}I", reply, offset + 8)
            record = reply[offset : offset + 8 + count * 4]
            self._keys[keycode] = _Key(tuple(types[index] for index in indexes[: groups & 0xF]), width, keysyms, record)
            offset += len(record)
        self._modifier_bits = dict(struct.iter_unpack("=BB", reply[offset : offset + modifier_count * 2]))
        self.groups = max(len(key.types) for key in self._keys.values())
        self.spare = [
            code for code, key in self._keys.items() if not any(key.keysyms) and code not in self._modifier_bits
        ]
        """Keycodes that mean nothing, and so can be given any character for a moment."""
        self.shift = self._modifier_key(keysymdef.XK_Shift_L)
        self._strokes: dict[tuple[int, int], dict[int, Stroke]] = {}

    def strokes(self, group: int, locks: int) -> dict[int, Stroke]:
        """The simplest stroke for each keysym of `group`, while the modifiers in `locks` are locked."""
        if (group, locks) not in self._strokes:
            third = self._modifier_key(keysymdef.XK_ISO_Level3_Shift)
            choices = [held for held in ((), (self.shift,), (third,), (self.shift, third)) if all(held)]
            candidates = [Stroke(keycode, held) for held in choices for keycode in self._keys]
            found: dict[int, Stroke] = {}
            for stroke in sorted(candidates, key=lambda stroke: stroke.keycode > _LAST_MAIN_KEY):
                state = locks | sum(self._modifier_bits[keycode] for keycode in stroke.modifiers)
                found.setdefault(self._keys[stroke.keycode].keysym(group, state), stroke)
            self._strokes[group, locks] = found
        return self._strokes[group, locks]

    def keysym(self, keycode: int, group: int = 0, modifiers: int = 0) -> int:
        """What the key gives: by default in the first group, with no modifier."""
        return self._keys[keycode].keysym(group, modifiers)

    def record(self, keycode: int, letter: str = "") -> bytes:
        """The key's definition for `write_key`: as it is, or with `letter` in place of its own in every group."""
        key = self._keys[keycode]
        keysyms = list(key.keysyms)
        for level, character in enumerate((letter + letter.upper())[: key.width]):
            keysyms[level :: key.width] = [ord(character)] * len(key.types)
        return key.record[:8] + struct.pack(f"={len(keysyms)}I", *keysyms)

    def _modifier_key(self, keysym: int) -> int:
        return next((keycode for keycode in self._modifier_bits if self.keysym(keycode) == keysym), 0)


def read_keymap(x: Connection) -> bytes:
    return x.raw(x.extension("xkb").GetMap(CORE_KEYBOARD, _TYPES_SYMBOLS_MODIFIERS, *[0] * 16))


def write_key(x: Connection, keycode: int, record: bytes) -> None:
    """Through XKB, because the core protocol would lose the key's groups and levels."""
    lowest, highest = x.xcb.setup.min_keycode, x.xcb.setup.max_keycode
    header = struct.pack(
        "=4xHH2xBB2xBBH18x", CORE_KEYBOARD, _SYMBOLS, lowest, highest, keycode, 1, len(record) // 4 - 2
    )
    x.extension("xkb").send_request(_SET_MAP, io.BytesIO(header + record))
