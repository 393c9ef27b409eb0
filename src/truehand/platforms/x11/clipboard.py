"""The clipboard. In X11 its owner must answer every paste, so what we write lasts as long as this process."""

import contextlib
import queue
import struct
import threading
import time
from typing import Any

from xcffib import xfixes
from xcffib.xproto import (
    EventMask,
    Property,
    PropertyNotifyEvent,
    SelectionClearEvent,
    SelectionNotifyEvent,
    SelectionRequestEvent,
)

from truehand import limits
from truehand.errors import TruehandError
from truehand.platforms.x11.address import Address
from truehand.platforms.x11.link import Connection, Link, as_numbers

_OWNER_SECONDS = 1.5
_ABANDONED_SECONDS = 30.0
_SLICE_SECONDS = 0.05
# Below the 256 KiB that every server takes in one request. Longer text goes in pieces (INCR).
_PIECE_BYTES = 200_000
_MOST_BYTES = 4 * limits.CLIPBOARD_CHARACTERS
_SELECTION_NOTIFY = 31
_ENCODINGS = {"UTF8_STRING": "utf-8", "text/plain;charset=utf-8": "utf-8", "STRING": "latin-1"}
_INBOX = "_TRUEHAND_CLIPBOARD"


class X11Clipboard:
    def __init__(self, address: Address) -> None:
        self._reader = _Reader(address)
        self._owner = _Owner(address)

    def read(self) -> str | None:
        return self._reader.read()

    def write(self, text: str) -> None:
        limits.check_text("The clipboard text", text, limits.CLIPBOARD_CHARACTERS)
        self._owner.offer(text)

    def version(self) -> int:
        return self._reader.copies()

    def close(self) -> None:
        self._reader.link.close()
        self._owner.link.close()


class _Reader:
    def __init__(self, address: Address) -> None:
        self._events: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.link = Link(address, self._on_event)
        self._copies = 0
        self._listening: Connection | None = None
        self._one_at_a_time = threading.Lock()

    def read(self) -> str | None:
        with self._one_at_a_time:
            # A window for each reading, so that a late answer to an earlier one cannot be taken for this one's.
            with self.link.use() as x:
                window = x.new_window(EventMask.PropertyChange)
            try:
                offered = as_numbers(self._convert(window, "TARGETS") or b"")
                with self.link.use() as x:
                    # Some owners answer any request with their image, so ask only for what is offered.
                    targets = [name for name in _ENCODINGS if not offered or x.atom(name) in offered]
                for target in targets:
                    if (value := self._convert(window, target)) is not None:
                        return value.decode(_ENCODINGS[target], "replace")
                return None
            finally:
                with self.link.use() as x:
                    x.core.DestroyWindow(window)

    def copies(self) -> int:
        with self.link.use() as x:
            if self._listening is not x and (fixes := x.extension("xfixes")):
                fixes.QueryVersion(5, 0).reply()
                fixes.SelectSelectionInput(x.root, x.atom("CLIPBOARD"), xfixes.SelectionEventMask.SetSelectionOwner)
                self._listening = x
            x.sync()
            self.link.dispatch()
        return self._copies

    def _on_event(self, _: Connection, event: Any) -> None:
        if isinstance(event, xfixes.SelectionNotifyEvent):
            self._copies += 1
        elif isinstance(event, SelectionNotifyEvent | PropertyNotifyEvent):
            self._events.put(event)

    def _convert(self, window: int, target: str) -> bytes | None:
        with self.link.use() as x:
            x.core.ConvertSelection(window, x.atom("CLIPBOARD"), x.atom(target), x.atom(_INBOX), 0)
            in_pieces = x.atom("INCR")
        if not self._next(window, SelectionNotifyEvent).property:
            return None
        kind, value = self._take(window)
        if kind != in_pieces:
            return _within_limit(value)
        whole = bytearray()
        while True:
            if self._next(window, PropertyNotifyEvent).state == Property.NewValue:
                kind, piece = self._take(window)
                if kind and not piece:
                    return bytes(whole)
                whole += piece
                _within_limit(whole)

    def _take(self, window: int) -> tuple[int, bytes]:
        with self.link.use() as x:
            return x.property_value(x.ask_property(window, _INBOX, limit=_MOST_BYTES + 4, delete=True))

    def _next(self, window: int, kind: type) -> Any:
        deadline = time.monotonic() + _OWNER_SECONDS
        while time.monotonic() < deadline:
            self.link.dispatch()
            while not self._events.empty():
                event = self._events.get()
                if type(event) is kind and window == getattr(event, "requestor", getattr(event, "window", None)):
                    return event
            self.link.wait(_SLICE_SECONDS)
        raise TruehandError("timeout", "The app that holds the clipboard does not answer. Copy the text again.")


class _Owner:
    def __init__(self, address: Address) -> None:
        self.link = Link(address, self._on_event, lasting=True)
        self._window: tuple[Connection, int] | None = None
        self._text: str | None = None
        self._since = 0
        self._serving = False
        # For each requestor and property: the type, what is still to send, and when it was last heard from.
        self._transfers: dict[tuple[int, int], tuple[int, memoryview, float]] = {}

    def offer(self, text: str) -> None:
        with self.link.use() as x:
            if self._window is None or self._window[0] is not x:
                self._window = (x, x.new_window(EventMask.PropertyChange))
            window = self._window[1]
            # Owners must name the server's time, which is learnt from the event for a change of property.
            x.set_property(window, x.atom(_INBOX), x.atom("STRING"), b"")
            x.sync()
            self.link.dispatch()
            x.core.SetSelectionOwner(window, x.atom("CLIPBOARD"), self._since)
            if x.core.GetSelectionOwner(x.atom("CLIPBOARD")).reply().owner != window:
                raise TruehandError("failed", "Another app took the clipboard at the same moment. Try again.")
            self._text = text
            self.link.dispatch()
            if not self._serving:
                self._serving = True
                threading.Thread(target=self._serve, name="truehand-x11-clipboard", daemon=True).start()

    def _serve(self) -> None:
        with contextlib.suppress(TruehandError):
            while True:
                self.link.dispatch()
                self.link.wait(10 * _SLICE_SECONDS)
        self._serving = False

    def _on_event(self, x: Connection, event: Any) -> None:
        if isinstance(event, SelectionRequestEvent):
            place = event.property or event.target
            answered = self._answer(x, event.requestor, place, event.target)
            fields = (event.time, event.requestor, event.selection, event.target, place if answered else 0)
            x.core.SendEvent(False, event.requestor, 0, struct.pack("=B3x5I8x", _SELECTION_NOTIFY, *fields))
        elif isinstance(event, PropertyNotifyEvent):
            if self._window and event.window == self._window[1]:
                self._since = event.time
            elif event.state == Property.Delete and (event.window, event.atom) in self._transfers:
                kind, rest, _ = self._transfers.pop((event.window, event.atom))
                x.set_property(event.window, event.atom, kind, bytes(rest[:_PIECE_BYTES]))
                if rest:
                    self._transfers[event.window, event.atom] = (kind, rest[_PIECE_BYTES:], time.monotonic())
        elif isinstance(event, SelectionClearEvent):
            self._text = None

    def _answer(self, x: Connection, requestor: int, place: int, target: int) -> bool:
        encodings = {x.atom(name): encoding for name, encoding in _ENCODINGS.items()}
        if self._text is None:
            return False
        if target == x.atom("TARGETS"):
            targets = (target, x.atom("TIMESTAMP"), *encodings)
            x.set_property(requestor, place, x.atom("ATOM"), struct.pack(f"={len(targets)}I", *targets), 32)
        elif target == x.atom("TIMESTAMP"):
            x.set_property(requestor, place, x.atom("INTEGER"), struct.pack("=I", self._since), 32)
        elif target not in encodings:
            return False
        elif len(value := self._text.encode(encodings[target], "replace")) <= _PIECE_BYTES:
            x.set_property(requestor, place, target, value)
        else:
            now = time.monotonic()
            self._transfers = {key: each for key, each in self._transfers.items() if now - each[2] < _ABANDONED_SECONDS}
            self._transfers[requestor, place] = (target, memoryview(value), now)
            x.watch(requestor, EventMask.PropertyChange)
            x.set_property(requestor, place, x.atom("INCR"), struct.pack("=I", len(value)), 32)
        return True


def _within_limit(value: bytes | bytearray) -> bytes:
    if len(value) > _MOST_BYTES:
        raise TruehandError(
            "failed", f"The clipboard holds more than {limits.CLIPBOARD_CHARACTERS:,} characters. Copy less."
        )
    return bytes(value)
