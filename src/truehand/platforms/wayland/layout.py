"""Which characters the person's keyboard layout can type. Through a portal, any other is dropped without a word."""

import ctypes
import os
from ctypes import POINTER, byref, c_char_p, c_int, c_uint32, c_void_p

from truehand.errors import TruehandError
from truehand.platforms.wayland.wire import WaylandConnection

_KEYBOARD = 2
_XKB_TEXT = 1
_KEY_CODES = range(8, 256)
_LEVELS = 3  # Plain, Shift and AltGr: GNOME presses the modifiers for no others.
_ASCII = {chr(point): point for point in range(0x20, 0x7F)}


class Layout:
    def __init__(self, connection: WaylandConnection) -> None:
        self._connection = connection
        self._seat = connection.bind("wl_seat")
        self._listening = False
        self._keymap = b""
        self._known: tuple[bytes, dict[str, int]] = (b"", _ASCII)

    def keysyms(self) -> dict[str, int]:
        """By character. A seat without a keyboard tells no layout, and is taken to type ASCII."""
        self._connection.roundtrip()
        if not self._listening and self._seat.heard["capabilities"][0] & _KEYBOARD:
            self._seat.create("get_keyboard", "wl_keyboard", ..., listener=self._on_keymap)
            self._listening = True
            self._connection.roundtrip()
        if (keymap := self._keymap) != self._known[0]:
            self._known = (keymap, typable(keymap))
        return self._known[1]

    def _on_keymap(self, _: str, format: int, descriptor: int, size: int) -> None:
        self._keymap = os.pread(descriptor, size, 0)
        os.close(descriptor)


def typable(keymap: bytes) -> dict[str, int]:
    """Only a focused window is told which of a keymap's layouts is on, so beyond ASCII a character must be in all."""
    layouts = _layouts(keymap)
    return {
        character: symbol
        for layout in layouts
        for character, symbol in layout.items()
        if character in _ASCII or all(other.get(character) == symbol for other in layouts)
    }


def _layouts(text: bytes) -> list[dict[str, int]]:
    try:
        xkb = ctypes.CDLL("libxkbcommon.so.0")
    except OSError as error:
        raise TruehandError("unavailable", "Typing on this desktop needs libxkbcommon. Install it.") from error
    xkb.xkb_context_new.restype = xkb.xkb_keymap_new_from_string.restype = c_void_p
    xkb.xkb_keymap_new_from_string.argtypes = (c_void_p, c_char_p, c_int, c_int)
    context = c_void_p(xkb.xkb_context_new(0))
    keymap = c_void_p(xkb.xkb_keymap_new_from_string(context, text, _XKB_TEXT, 0))
    xkb.xkb_context_unref(context)
    if not keymap:
        raise TruehandError("failed", "The compositor's keymap cannot be read.")
    layouts: list[dict[str, int]] = [{} for _ in range(xkb.xkb_keymap_num_layouts(keymap))]
    symbols = POINTER(c_uint32)()
    for index, layout in enumerate(layouts):
        for level in range(_LEVELS):
            for code in _KEY_CODES:
                if xkb.xkb_keymap_key_get_syms_by_level(keymap, code, index, level, byref(symbols)) == 1:
                    character = chr(xkb.xkb_keysym_to_utf32(symbols[0]))
                    if character.isprintable():
                        layout.setdefault(character, _ASCII.get(character, symbols[0]))
    xkb.xkb_keymap_unref(keymap)
    return layouts
