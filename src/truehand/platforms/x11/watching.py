"""Hears all keys and buttons through the RECORD extension, and says so on the screen."""

import ctypes
import io
import math
import os
import socket
import struct
import time
import unicodedata
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from typing import Literal

import xcffib
from xcffib import keysymdef
from xcffib.xproto import CW, GC

from truehand import threads
from truehand.errors import TruehandError
from truehand.geometry import Point
from truehand.keys import Modifier
from truehand.platforms.watching import ButtonEvent, Keystroke
from truehand.platforms.x11.address import Address
from truehand.platforms.x11.keymap import KEYSYMS, Keymap, read_keymap
from truehand.platforms.x11.link import Connection, Link

_KEY_PRESS, _BUTTON_PRESS, _BUTTON_RELEASE, _MOTION = 2, 4, 5, 6
_CREATE_CONTEXT, _ALL_CLIENTS = 1, 3
_FROM_SERVER, _END_OF_DATA = 0, 5
_SHAPE_INPUT, _ATOM = 2, 4
_MODIFIERS: dict[Modifier, int] = {"ctrl": 4, "alt": 8, "shift": 1, "super": 64}
_BUTTONS: dict[int, Literal["left", "middle", "right"]] = {1: "left", 2: "middle", 3: "right"}
_NAMES = {keysym: name for name, keysym in KEYSYMS.items() if len(name) > 1} | {
    keysymdef.XK_space: " ", keysymdef.XK_KP_Enter: "enter", keysymdef.XK_ISO_Left_Tab: "tab",
}  # fmt: skip
# The combining marks of the dead keys, from dead_grave on.
_DEAD_KEYS = dict(enumerate("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", 0xFE50))
_ONLY_MODIFY = {*range(0xFFE1, 0xFFEF), *range(0xFE01, 0xFE14), keysymdef.XK_Mode_switch, keysymdef.XK_Num_Lock}
_KEYPAD = range(keysymdef.XK_KP_Multiply, keysymdef.XK_KP_9 + 1)
_UNICODE = 0x1000000
_NOTICE_HEIGHT, _RED, _WHITE = 18, 0xC01020, 0xFFFFFF


@contextmanager
def watch(address: Address, listener: Callable[[Keystroke | ButtonEvent], None], notice: str) -> Iterator[None]:
    with ExitStack() as stack:
        control = stack.enter_context(closing(Link(address, lasting=True)))
        with control.use() as x:
            if (record := x.extension("record")) is None:
                raise TruehandError(
                    "unavailable", "This X server lacks the RECORD extension. Start it with +extension RECORD."
                )
            context = x.xcb.generate_id()
            devices = struct.pack("=18xBB4x", _KEY_PRESS, _MOTION)
            record.send_request(
                _CREATE_CONTEXT, io.BytesIO(struct.pack("=4xI4xIII", context, 1, 1, _ALL_CLIENTS) + devices)
            )
            _show_notice(x, notice)
            x.sync()
        # The answers to one request never end, so they need a connection that has no deadline.
        dialled = stack.enter_context(address.dial())
        data = Connection(os.dup(dialled.fileno()), address.cookie(dialled), address)
        stack.callback(data.xcb.disconnect)
        cookie = data.extension("record").EnableContext(context)
        data.raw(cookie)  # The start of the data.
        listening = threads.start(lambda: _Decoder(control, listener).read(data, cookie), "x11-record")
        try:
            yield
        finally:
            with suppress(TruehandError), control.use() as x:
                x.extension("record").DisableContext(context)
            if not wait([listening], 2).done:
                dialled.shutdown(socket.SHUT_RDWR)
                wait([listening])
        listening.result()


class _Decoder:
    def __init__(self, control: Link, listener: Callable[[Keystroke | ButtonEvent], None]) -> None:
        self._control, self._listener = control, listener
        self._keymap: Keymap | None = None
        self._accent = ""
        self._clock_offset = math.inf

    def read(self, data: Connection, cookie: object) -> None:
        with suppress(xcffib.XcffibException):
            while (reply := data.raw(cookie)) and reply[1] != _END_OF_DATA:
                for start in range(32, len(reply), 32) if reply[1] == _FROM_SERVER else ():
                    self._decode(*struct.unpack_from("=BB2xI12xhh4xH", reply, start))

    def _decode(self, kind: int, detail: int, milliseconds: int, x: int, y: int, state: int) -> None:
        # The event that reached us soonest tells best how the server's clock stands to ours.
        self._clock_offset = min(self._clock_offset, time.monotonic() - milliseconds / 1000)
        moment = milliseconds / 1000 + self._clock_offset
        held = tuple(name for name, bit in _MODIFIERS.items() if state & bit)
        if kind in (_BUTTON_PRESS, _BUTTON_RELEASE) and detail in _BUTTONS:
            self._listener(ButtonEvent(moment, _BUTTONS[detail], kind == _BUTTON_PRESS, Point(x, y), held))
        elif kind == _KEY_PRESS and (key := self._key(detail, state)) is not None:
            self._listener(Keystroke(moment, key, held))

    def _key(self, keycode: int, state: int) -> str | None:
        """The map is read for each key, since programs that type give a spare key its meaning for a moment."""
        with self._control.use() as x:
            if self._keymap is None:
                x.extension("xkb").UseExtension(1, 0).reply()
            reply = read_keymap(x)
        if self._keymap is None or reply != self._keymap.reply:
            self._keymap = Keymap(reply)
        keysym = self._keymap.keysym(keycode, state >> 13 & 3, state & 0xFF)
        if keysym in _ONLY_MODIFY or keysym in _DEAD_KEYS:
            self._accent = _DEAD_KEYS.get(keysym, self._accent)
            return None
        key, accent, self._accent = _NAMES.get(keysym) or _character(keysym), self._accent, ""
        return unicodedata.normalize("NFC", key + accent)[0] if len(key) == 1 else key


def _character(keysym: int) -> str:
    if keysym in _KEYPAD:
        return chr(keysym & 0x7F)
    if 0x20 <= keysym < 0x100 or _UNICODE < keysym <= _UNICODE + 0x10FFFF:
        return chr(keysym % _UNICODE)
    library = _xkbcommon()
    return chr(library.xkb_keysym_to_utf32(keysym)).strip("\0") if library else ""


@cache
def _xkbcommon() -> ctypes.CDLL | None:
    """It has the table of the older keysyms, such as the Cyrillic ones."""
    with suppress(OSError):
        return ctypes.CDLL("libxkbcommon.so.0")
    return None


def _show_notice(x: Connection, text: str) -> None:
    """A red strip at the top. It takes no clicks, is listed as a tooltip, and ends with the connection."""
    screen = next(each for each in x.xcb.setup.roots if each.root == x.root)
    window, picture, pen = (x.xcb.generate_id() for _ in range(3))
    width = 6 * len(text) + 16
    x.core.CreatePixmap(screen.root_depth, picture, x.root, width, _NOTICE_HEIGHT)
    x.core.CreateGC(pen, picture, GC.Foreground | GC.Background, [_RED, _RED])
    x.core.PolyFillRectangle(picture, pen, 1, [struct.pack("=hhHH", 0, 0, width, _NOTICE_HEIGHT)])
    x.core.ChangeGC(pen, GC.Foreground, [_WHITE])
    x.core.ImageText8(len(text), picture, pen, 8, 13, text)
    place = (screen.width_in_pixels - width) // 2, 0, width, _NOTICE_HEIGHT
    x.core.CreateWindow(0, window, x.root, *place, 0, 0, 0, CW.BackPixmap | CW.OverrideRedirect, [picture, 1])
    tooltip = struct.pack("=I", x.atom("_NET_WM_WINDOW_TYPE_TOOLTIP"))
    x.set_property(window, x.atom("_NET_WM_WINDOW_TYPE"), _ATOM, tooltip, 32)
    if shape := x.extension("shape"):
        shape.Rectangles(0, _SHAPE_INPUT, 0, window, 0, 0, 0, [])
    x.core.MapWindow(window)
