"""The keymap of Truehand's own keyboard: a US layout, whose two AltGr levels are lent to any other character.

The person's layout is never consulted or changed. Every character sits on a key that prints on a real keyboard,
because browsers and virtual machines drop unknown key codes, and act on some others whatever their symbol.
"""

from collections.abc import Iterable
from typing import NamedTuple

SHIFT, CAPS_LOCK, ALT_GR = 1, 2, 128
MODIFIER_MASKS = {"shift": SHIFT, "ctrl": 4, "alt": 8, "super": 64}

# The Linux key code and the keysym of every named key.
NAMED = {
    "ctrl": (29, 0xFFE3), "alt": (56, 0xFFE9), "shift": (42, 0xFFE1), "super": (125, 0xFFEB),
    "enter": (28, 0xFF0D), "tab": (15, 0xFF09), "space": (57, 0x20), "backspace": (14, 0xFF08),
    "delete": (111, 0xFFFF), "insert": (110, 0xFF63), "escape": (1, 0xFF1B),
    "up": (103, 0xFF52), "down": (108, 0xFF54), "left": (105, 0xFF51), "right": (106, 0xFF53),
    "home": (102, 0xFF50), "end": (107, 0xFF57), "pageup": (104, 0xFF55), "pagedown": (109, 0xFF56),
    "capslock": (58, 0xFFE5), "numlock": (69, 0xFF7F), "scrolllock": (70, 0xFF14), "pause": (119, 0xFF13),
    "menu": (127, 0xFF67), "printscreen": (210, 0xFF61), "sysrq": (99, 0xFF15),
    "volumeup": (115, 0x1008FF13), "volumedown": (114, 0x1008FF11), "mute": (113, 0x1008FF12),
    "playpause": (164, 0x1008FF14), "nexttrack": (163, 0x1008FF17), "previoustrack": (165, 0x1008FF16),
    "power": (116, 0x1008FF2A), "sleep": (142, 0x1008FF2F),
    **{
        f"f{index + 1}": (code, 0xFFBE + index)
        for index, code in enumerate([*range(59, 69), 87, 88, *range(183, 195)])
    },
}  # fmt: skip
TYPED_AS_KEYS = {"\n": "enter", "\r": "enter", "\t": "tab", "\x7f": "delete", " ": "space"}

_ROWS = (
    (2, "1234567890-=", "!@#$%^&*()_+"),
    (16, "qwertyuiop[]", "QWERTYUIOP{}"),
    (30, "asdfghjkl;'`", 'ASDFGHJKL:"~'),
    (43, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
)
_PRINTING = {first + at: pair for first, *rows in _ROWS for at, pair in enumerate(zip(*rows, strict=True))}
_XKB_OFFSET = 8
_ALT_GR_CODE = 84

_TEMPLATE = """xkb_keymap {{
xkb_keycodes "truehand" {{ minimum = 8; maximum = 255; {codes} }};
xkb_types "truehand" {{ include "complete" }};
xkb_compatibility "truehand" {{ include "complete" }};
xkb_symbols "truehand" {{
name[Group1] = "Truehand";
{symbols}
modifier_map Shift {{ <K42> }}; modifier_map Lock {{ <K58> }}; modifier_map Control {{ <K29> }};
modifier_map Mod1 {{ <K56> }}; modifier_map Mod4 {{ <K125> }}; modifier_map Mod5 {{ <K84> }};
}};
}};
"""


class Stroke(NamedTuple):
    code: int
    modifiers: int = 0


_FIXED = {
    **{name: Stroke(code) for name, (code, _) in NAMED.items()},
    **{character: Stroke(NAMED[name][0]) for character, name in TYPED_AS_KEYS.items()},
    **{plain: Stroke(code) for code, (plain, _) in _PRINTING.items()},
    **{shifted: Stroke(code, SHIFT) for code, (_, shifted) in _PRINTING.items()},
}
_SPARE = [Stroke(code, modifiers) for modifiers in (ALT_GR, ALT_GR | SHIFT) for code in _PRINTING]


def keysym(key: str) -> int:
    """Of a named key or a character."""
    if named := NAMED.get(TYPED_AS_KEYS.get(key, key)):
        return named[1]
    point = ord(key)
    return point if 0x20 <= point < 0x7F or 0xA0 <= point <= 0xFF else 0x1000000 + point


class Keymap:
    def __init__(self) -> None:
        self._lent: dict[str, Stroke] = {}

    def stroke(self, key: str) -> Stroke:
        return _FIXED.get(key) or self._lent[key]

    def missing(self, keys: Iterable[str]) -> list[str]:
        return [key for key in dict.fromkeys(keys) if key not in _FIXED and key not in self._lent]

    @property
    def room(self) -> int:
        return len(_SPARE) - len(self._lent)

    def lend(self, characters: Iterable[str]) -> None:
        """Give places to as many as there is room for. Those that have a place keep it."""
        self._lent.update(zip(self.missing(characters), _SPARE[len(self._lent) :], strict=False))

    def text(self) -> str:
        """In XKB's language."""
        levels = {code: [symbol] for code, symbol in NAMED.values()} | {_ALT_GR_CODE: [0xFE03]}
        levels[NAMED["tab"][0]].append(0xFE20)  # Toolkits know Shift+Tab as ISO_Left_Tab.
        lines = [f"key <K{code}> {{ [ {_listed(symbols)} ] }};" for code, symbols in levels.items()]
        lent = {stroke: character for character, stroke in self._lent.items()}
        for code, (plain, shifted) in _PRINTING.items():
            extra = (lent.get(Stroke(code, ALT_GR), plain), lent.get(Stroke(code, ALT_GR | SHIFT), shifted))
            kind = "FOUR_LEVEL_SEMIALPHABETIC" if plain.isalpha() else "FOUR_LEVEL"
            symbols = _listed(map(keysym, (plain, shifted, *extra)))
            lines.append(f'key <K{code}> {{ type = "{kind}", [ {symbols} ] }};')
        codes = " ".join(f"<K{code}> = {code + _XKB_OFFSET};" for code in (*levels, *_PRINTING))
        return _TEMPLATE.format(codes=codes, symbols="\n".join(lines))


def _listed(symbols: Iterable[int]) -> str:
    return ", ".join(f"{symbol:#x}" for symbol in symbols)
