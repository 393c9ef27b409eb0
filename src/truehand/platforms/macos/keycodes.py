"""macOS key codes, which name places on the keyboard and not characters."""

SHIFT, CONTROL, OPTION, COMMAND = 0x20000, 0x40000, 0x80000, 0x100000
_KEYPAD, _FUNCTION = 0x200000, 0x800000

MODIFIER_FLAGS = {"shift": SHIFT, "ctrl": CONTROL, "alt": OPTION, "super": COMMAND}

_F_KEYS = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106, 64, 79, 80, 90)
_ARROWS = {"left": 123, "right": 124, "down": 125, "up": 126}
_FUNCTION_KEYS = {
    "insert": 114, "home": 115, "pageup": 116, "delete": 117, "end": 119, "pagedown": 121,
    **{f"f{number}": code for number, code in enumerate(_F_KEYS, 1)},
}  # fmt: skip
NAMED = {
    "enter": 36, "tab": 48, "space": 49, "backspace": 51, "escape": 53, "super": 55, "shift": 56, "capslock": 57,
    "alt": 58, "ctrl": 59, "menu": 110, **_ARROWS, **_FUNCTION_KEYS,
}  # fmt: skip

OWN_FLAGS = {NAMED[key]: _FUNCTION for key in _FUNCTION_KEYS} | dict.fromkeys(_ARROWS.values(), _FUNCTION | _KEYPAD)
"""A real keyboard sets these, and system shortcuts such as Ctrl+Left do not match without them."""

MEDIA = {"volumeup": 0, "volumedown": 1, "mute": 7, "playpause": 16, "nexttrack": 17, "previoustrack": 18}
"""These are system events, with numbers of their own."""

CHARACTER_CODES = tuple(code for code in range(51) if code not in NAMED.values())
KEYPAD_CODES = {"*": 67, "+": 69, "/": 75, "-": 78, "=": 81}

US_CODES = {key: code for code, key in enumerate("asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm.  `") if key != " "}
"""Where a shortcut's key is under a layout that does not type it, such as Russian."""
