"""A connection to the X server on which no call can hang.

libxcb has no deadlines. A watchdog therefore shuts the socket under a call that takes too long, which makes libxcb
return, and the next call connects afresh.
"""

import contextlib
import io
import os
import select
import socket
import struct
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import xcffib
import xcffib.damage
import xcffib.randr
import xcffib.record
import xcffib.res
import xcffib.shape
import xcffib.shm
import xcffib.xfixes
import xcffib.xkb
import xcffib.xproto
import xcffib.xtest

from truehand.errors import TruehandError
from truehand.platforms.x11.address import COOKIE_KIND, Address

_TICK_SECONDS = 0.5
_TIMEOUT_TICKS = 6
_UNUSED_TICKS = 120
_CHANGE_PROPERTY = 18
_CLIENT_MESSAGE = 33
_LOCAL_CLIENT_PID = 2
_INPUT_ONLY = 2
_EXTENSIONS = {
    "damage": xcffib.damage, "randr": xcffib.randr, "res": xcffib.res, "shape": xcffib.shape,
    "shm": xcffib.shm, "xfixes": xcffib.xfixes, "xkb": xcffib.xkb, "xtest": xcffib.xtest, "record": xcffib.record,
}  # fmt: skip


class Connection:
    """One live connection. Requests return cookies, so that many can be sent before the first reply is read."""

    def __init__(self, descriptor: int, secret: bytes | None, address: Address) -> None:
        connect: Any = xcffib.Connection
        self.xcb: Any = connect(fd=descriptor, auth=COOKIE_KIND + b":" + secret if secret else None)
        self.core: Any = self.xcb.core
        roots = self.xcb.setup.roots
        self.root: int = roots[min(address.screen, len(roots) - 1)].root
        self._host_pid = address.host_pid
        self._atoms: dict[str, int] = {}
        self._extensions: dict[str, Any] = {}

    def extension(self, name: str) -> Any:
        """None when the server lacks it."""
        if name not in self._extensions:
            key = _EXTENSIONS[name].key
            present = self.core.QueryExtension(len(key.name), key.name).reply().present
            self._extensions[name] = self.xcb(key) if present else None
        return self._extensions[name]

    def atom(self, name: str) -> int:
        if name not in self._atoms:
            self._atoms[name] = self.core.InternAtom(False, len(name), name).reply().atom
        return self._atoms[name]

    def sync(self) -> None:
        """Return once the server has done everything sent so far."""
        self.raw(self.core.GetInputFocus())

    def raw(self, cookie: Any) -> bytes:
        """The reply's bytes, which is far quicker than xcffib's lists. Empty when the request failed."""
        try:
            reply = self.xcb.wait_for_reply(cookie.sequence)
        except xcffib.Error:
            return b""
        return bytes(reply.buf)

    def ask_property(self, window: int, name: str, *, limit: int = 65536, delete: bool = False) -> Any:
        return self.core.GetProperty(delete, window, self.atom(name), 0, 0, limit // 4)

    def property_value(self, cookie: Any) -> tuple[int, bytes]:
        """Its type and bytes: 0 and none when the property or its window is missing."""
        reply = self.raw(cookie)
        if not reply:
            return 0, b""
        bits, kind, count = struct.unpack_from("=xB6xI4xI", reply)
        return kind, reply[32 : 32 + count * bits // 8]

    def numbers(self, cookie: Any) -> tuple[int, ...]:
        return as_numbers(self.property_value(cookie)[1])

    def set_property(self, window: int, name: int, kind: int, value: bytes, bits: int = 8) -> None:
        header = struct.pack("=4xIIIB3xI", window, name, kind, bits, len(value) * 8 // bits)
        self.core.send_request(_CHANGE_PROPERTY, io.BytesIO(header + value))

    def new_window(self, events: int = 0) -> int:
        """One that never shows, to own selections and receive events."""
        window: int = self.xcb.generate_id()
        self.core.CreateWindow(
            0, window, self.root, 0, 0, 1, 1, 0, _INPUT_ONLY, 0, xcffib.xproto.CW.EventMask, [events]
        )
        return window

    def watch(self, window: int, mask: int) -> None:
        self.core.ChangeWindowAttributes(window, xcffib.xproto.CW.EventMask, [mask])

    def send_message(self, to: int, mask: int, about: int, name: str, *values: int) -> None:
        event = struct.pack("=BB2xII5I", _CLIENT_MESSAGE, 32, about, self.atom(name), *(*values, 0, 0, 0, 0, 0)[:5])
        self.core.SendEvent(False, to, mask, event)

    def ask_owner(self, window: int) -> Any:
        res = self.extension("res")
        return res and res.QueryClientIds(1, [struct.pack("=II", window, _LOCAL_CLIENT_PID)])

    def owner_pid(self, cookie: Any) -> int:
        """The process that made the window, as the server knows it; 0 for one on another machine."""
        reply = self.raw(cookie) if cookie else b""
        pid = as_numbers(reply[44:48])[0] if len(reply) >= 48 else 0
        return self._host_pid(pid) if pid and self._host_pid else pid

    def events(self) -> Iterator[Any]:
        while True:
            try:
                event = self.xcb.poll_for_event()
            except xcffib.Error:
                continue  # A request about a window that had just gone.
            if event is None:
                return
            yield event


class Link:
    def __init__(
        self, address: Address, on_event: Callable[[Connection, Any], None] | None = None, *, lasting: bool = False
    ) -> None:
        """Unless `lasting`, an unused connection is dropped, or the server would hoard events for it without end."""
        self.address = address
        self._on_event = on_event
        self._lasting = lasting
        self._lock = threading.RLock()
        self._socket: socket.socket | None = None
        self._connection: Connection | None = None
        self._depth = 0
        # Since the last use began. Counted in ticks, not seconds, so that being suspended ourselves does not count.
        self._ticks = 0
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="truehand-x11-watchdog", daemon=True).start()

    @contextlib.contextmanager
    def use(self) -> Iterator[Connection]:
        """Hold the connection for one short exchange. A signal handler may enter while its thread is inside."""
        with self._lock:
            self._ticks = 0
            self._depth += 1
            try:
                if self._closed.is_set():
                    raise TruehandError("unavailable", "This desktop has been closed.")
                connection = self._connection or self._connect()
                yield connection
                connection.xcb.flush()
                if self._on_event is None:
                    # Every client is sent keymap changes and errors, and libxcb keeps them until they are read.
                    list(connection.events())
            except xcffib.Error as error:
                raise TruehandError("failed", f"The X server refused a request ({type(error).__name__}).") from None
            except (xcffib.XcffibException, OSError):
                fault = self._fault()
                self._disconnect()
                raise fault from None
            finally:
                self._depth -= 1

    def dispatch(self) -> None:
        """Hand over the events that have arrived."""
        with self.use() as connection:
            for event in connection.events():
                self._ticks = 0
                if self._on_event:
                    self._on_event(connection, event)
                # Sending may also read, and what it reads would not wake `wait`.
                connection.xcb.flush()

    def wait(self, seconds: float) -> None:
        """Sleep until the server sends something. Another thread may read it first, so keep `seconds` short."""
        with contextlib.suppress(OSError, ValueError):
            poller = select.poll()
            if connected := self._socket:
                poller.register(connected, select.POLLIN)
            poller.poll(max(0.0, seconds) * 1000)

    def pin_server(self) -> Address:
        """An address that leads only to the server that answers now. This link then serves for nothing else.

        A connection cannot outlive its server, so one that is kept open tells that server from any later one.
        """
        self._lasting = True
        with self.use() as connection:
            # Or the server would queue an event on it for each change of keymap.
            if xkb := connection.extension("xkb"):
                xkb.UseExtension(1, 0).reply()
        return replace(self.address, is_same_server=self._is_unbroken)

    def close(self) -> None:
        self._closed.set()
        self._cut()
        with self._lock:
            self._disconnect()

    def _connect(self) -> Connection:
        self._socket = self.address.dial()
        # Asked after dialling, so that no server can come between, and before it is sent anything.
        if not self.address.is_same_server():
            raise ConnectionResetError
        secret = self.address.cookie(self._socket)
        self._connection = Connection(os.dup(self._socket.fileno()), secret, self.address)
        return self._connection

    def _is_unbroken(self) -> bool:
        with self._lock:
            try:
                while self._socket and os.read(self._socket.fileno(), 4096):
                    pass
            except OSError as error:
                return isinstance(error, BlockingIOError)
            return False

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        connected, self._socket = self._socket, None
        if connection:
            connection.xcb.disconnect()
        if connected:
            connected.close()

    def _cut(self) -> None:
        if connected := self._socket:
            with contextlib.suppress(OSError):
                connected.shutdown(socket.SHUT_RDWR)

    def _fault(self) -> TruehandError:
        server = f"The X server at {self.address}"
        if self._ticks > _TIMEOUT_TICKS:
            return TruehandError("timeout", f"{server} does not answer. It is frozen, or an app has grabbed it.")
        if self._connection or not self.address.is_same_server():
            return TruehandError("unavailable", f"{server} has gone. Start the desktop again.")
        if self._socket:
            return TruehandError("unavailable", f"{server} did not let us in. Set XAUTHORITY to its cookie file.")
        return TruehandError("unavailable", f"{server} is not running. Correct DISPLAY, or use --virtual.")

    def _watch(self) -> None:
        while not self._closed.wait(_TICK_SECONDS):
            self._ticks += 1
            if self._depth and self._ticks > _TIMEOUT_TICKS:
                self._cut()
            elif self._ticks > _UNUSED_TICKS and not self._lasting and self._lock.acquire(blocking=False):
                self._disconnect()
                self._lock.release()


def as_numbers(value: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"={len(value) // 4}I", value)
