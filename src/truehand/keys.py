"""One spelling for every key and chord, so that no alias slips past the safety tiers."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from truehand.errors import TruehandError

Modifier = Literal["ctrl", "alt", "shift", "super"]
"""`super` is the Windows key, and Command on macOS."""

MODIFIERS: tuple[Modifier, ...] = get_args(Modifier)

# Each named key, with the other ways that people and models write it.
_SPELLINGS = {
    "ctrl": "control ctl strg ctrll ctrlr controll controlr lctrl rctrl leftctrl rightctrl "
    "ctrlleft ctrlright controlleft controlright ⌃",
    "alt": "option opt altl altr lalt ralt leftalt rightalt altleft altright ⌥",
    "shift": "shiftl shiftr lshift rshift leftshift rightshift shiftleft shiftright ⇧",
    "super": "win windows meta cmd command logo superl superr metal metar lwin rwin winleft winright "
    "metaleft metaright leftmeta rightmeta leftwin rightwin leftcmd rightcmd os ⌘",
    "enter": "return ret kpenter numpadenter ↵ ⏎",
    "tab": "",
    "space": "spacebar",
    "backspace": "bksp bs ⌫",
    "delete": "del kpdelete forwarddelete entf ⌦",
    "insert": "ins kpinsert",
    "escape": "esc",
    "up": "kpup arrowup uparrow ↑",
    "down": "kpdown arrowdown downarrow ↓",
    "left": "kpleft arrowleft leftarrow ←",
    "right": "kpright arrowright rightarrow →",
    "home": "kphome",
    "end": "kpend",
    "pageup": "pgup prior kppageup kpprior",
    "pagedown": "pgdn pgdown next kppagedown kpnext",
    "capslock": "caps",
    "numlock": "",
    "scrolllock": "",
    "pause": "break",
    "menu": "contextmenu apps",
    "printscreen": "print prtsc prtscn prtscr",
    "sysrq": "sysreq",
    "volumeup": "audiovolumeup xf86audioraisevolume",
    "volumedown": "audiovolumedown xf86audiolowervolume",
    "mute": "volumemute audiovolumemute xf86audiomute",
    "playpause": "mediaplaypause xf86audioplay",
    "nexttrack": "mediatracknext xf86audionext",
    "previoustrack": "prevtrack mediatrackprevious xf86audioprev",
    "power": "poweroff xf86poweroff",
    "sleep": "suspend hibernate xf86sleep xf86suspend",
    **{f"f{number}": "" for number in range(1, 25)},
}
_CHARACTER_NAMES = {
    "plus": "+", "add": "+", "minus": "-", "hyphen": "-", "dash": "-", "subtract": "-", "equal": "=",
    "equals": "=", "comma": ",", "period": ".", "dot": ".", "slash": "/", "divide": "/", "backslash": "\\",
    "semicolon": ";", "colon": ":", "apostrophe": "'", "quote": "'", "grave": "`", "backquote": "`",
    "bracketleft": "[", "bracketright": "]", "asterisk": "*", "multiply": "*", "underscore": "_",
    "question": "?", "exclam": "!", "quotedbl": '"', "numbersign": "#", "dollar": "$", "percent": "%",
    "ampersand": "&", "parenleft": "(", "parenright": ")", "less": "<", "greater": ">", "at": "@",
    "asciicircum": "^", "braceleft": "{", "braceright": "}", "bar": "|", "asciitilde": "~", "decimal": ".",
}  # fmt: skip
_CANONICAL = _CHARACTER_NAMES | {
    spelling: name for name, others in _SPELLINGS.items() for spelling in (name, *others.split())
}

NAMED_KEYS = frozenset(_SPELLINGS)
"""A key is one of these, or one printable character in lower case."""
CURSOR_KEYS = frozenset({"up", "down", "left", "right", "home", "end", "pageup", "pagedown"})


@dataclass(frozen=True, slots=True)
class Chord:
    """`key` is pressed while `modifiers` are held. It is itself a modifier only when nothing else is pressed."""

    modifiers: tuple[Modifier, ...]
    key: str

    def __str__(self) -> str:
        return "+".join((*self.modifiers, self.key))

    @property
    def is_paste(self) -> bool:
        held = set(self.modifiers)
        return (self.key == "v" and bool(held & {"ctrl", "super"})) or (self.key == "insert" and "shift" in held)


def parse_chord(text: str, mod: Modifier = "ctrl") -> Chord:
    """Read `Ctrl + S`, `control-s` or `mod+s`. `mod` is this platform's shortcut modifier."""
    if text == " ":
        return Chord((), "space")
    text = text.strip()
    if len(text) == 1 and text.isupper() and len(text.lower()) == 1:
        return Chord(("shift",), text.lower())
    names = _names(text, mod)
    held = tuple(modifier for modifier in MODIFIERS if modifier in names)
    others = list(dict.fromkeys(name for name in names if name not in MODIFIERS))
    if len(others) > 1 or not names:
        raise TruehandError(
            "bad_arguments",
            f"{text[:60]!r} is not one chord. Give modifiers and one key, such as ctrl+s; type text instead.",
        )
    return Chord(held, others[0]) if others else Chord(held[:-1], held[-1])


def parse_modifiers(names: list[str] | tuple[str, ...], mod: Modifier = "ctrl") -> tuple[Modifier, ...]:
    found = [name for text in names for name in _names(text, mod)]
    if wrong := [name for name in found if name not in MODIFIERS]:
        raise TruehandError("bad_arguments", f"{wrong[0]!r} is not a modifier. Use ctrl, alt, shift, super or mod.")
    return tuple(modifier for modifier in MODIFIERS if modifier in found)


def _names(text: str, mod: Modifier) -> list[str]:
    if len(text) > 200:
        raise TruehandError("bad_arguments", "A key or chord has at most 200 characters.")
    text = re.sub(r"([⌃⌥⇧⌘])(?=[^\s+-])", r"\1+", text.lower().strip())
    # A last + or - is the key itself when it stands alone or follows a separator.
    last = re.search(r"(?:^|[\s+-])([+-])$", text)
    body = text[: last.start(1)] if last else text
    names = [_name(spelling, mod) for part in body.split("+") for spelling in _spellings(part)]
    return [*names, last[1]] if last else names


def _spellings(part: str) -> Iterator[str]:
    """`page down` and `left ctrl` are one key each; `ctrl left` is two."""
    words = [word if len(word) == 1 else word.replace("_", "") for word in re.split(r"[\s-]+", part) if word]
    while words:
        joinable = (3, 2) if _CANONICAL.get(words[0]) not in MODIFIERS else ()
        count = next((n for n in joinable if "".join(words[:n]) in _CANONICAL and len(words[0]) > 1), 1)
        yield "".join(words[:count])
        del words[:count]


def _name(spelling: str, mod: Modifier) -> str:
    if spelling in ("mod", "cmdorctrl", "commandorcontrol"):
        return mod
    if spelling in _CANONICAL:
        return _CANONICAL[spelling]
    if dom_code := re.fullmatch(r"key([a-z])|(?:digit|numpad|num|kp)(\d)", spelling):
        return dom_code[1] or dom_code[2]
    if (keypad := re.fullmatch(r"(?:numpad|kp)(\w+)", spelling)) and keypad[1] in _CHARACTER_NAMES:
        return _CHARACTER_NAMES[keypad[1]]
    if len(spelling) == 1 and spelling.isprintable():
        return spelling
    near = difflib.get_close_matches(spelling, _CANONICAL, n=1, cutoff=0.75)
    hint = f"Did you mean {_CANONICAL[near[0]]}?" if near else "Use a character or a name such as enter, tab or f5."
    raise TruehandError("bad_arguments", f"{spelling!r} is not a key. {hint}")
