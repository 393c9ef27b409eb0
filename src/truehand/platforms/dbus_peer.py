"""D-Bus calls straight to a program's own socket, which dbus-fast cannot make.

With no daemon between, and many calls in one write, a call takes under half the processor time that it does on a bus.
"""

import asyncio
import contextlib
import itertools
import os
import socket
import struct
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from dbus_fast import InvalidMessageError, Message
from dbus_fast._private.unmarshaller import Unmarshaller

from truehand.platforms.dbus import Replies

_PREFIX = "unix:path="
_CREDENTIALS = struct.Struct("3i")
_WRITE_SIZE = 4096
"""Past this many bytes, the program can start on them while more are made."""


class Peer:
    """Use it only on a `LoopThread`, whose end closes it."""

    def __init__(self, link: socket.socket) -> None:
        self.replies = Replies()
        self._socket = link
        self._loop = asyncio.get_running_loop()
        self._serials = itertools.count()
        self._reader = Unmarshaller(None, link, False)
        self._unsent = bytearray()
        self._is_blocked = False
        self._loop.add_reader(link.fileno(), self._receive)
        self._keeper = asyncio.create_task(asyncio.Event().wait())
        self._keeper.add_done_callback(lambda _: self.close())

    @classmethod
    async def open(cls, address: str, pid: int) -> "Peer | None":
        """None if it cannot be reached, or if another process listens there: a confined program may name any path."""
        if not address.startswith(_PREFIX):
            return None
        loop = asyncio.get_running_loop()
        with contextlib.suppress(OSError, ValueError), contextlib.ExitStack() as undo:
            link = undo.enter_context(socket.socket(socket.AF_UNIX))
            link.setblocking(False)
            await loop.sock_connect(link, unquote(address.removeprefix(_PREFIX).partition(",")[0]))
            credentials = link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
            if _CREDENTIALS.unpack(credentials)[0] != pid:
                return None
            await loop.sock_sendall(link, b"\0AUTH EXTERNAL " + str(os.getuid()).encode().hex().encode() + b"\r\n")
            if (await loop.sock_recv(link, 512)).startswith(b"OK"):
                await loop.sock_sendall(link, b"BEGIN\r\n")
                undo.pop_all()
                return cls(link)
        return None

    @property
    def connected(self) -> bool:
        return self._socket.fileno() >= 0

    def send(
        self, destination: str, path: str, interface: str, member: str, signature: str = "", body: Sequence[Any] = ()
    ) -> asyncio.Future[Message]:
        """As `Connection.send`."""
        serial = next(self._serials) % (2**32 - 1) + 1
        message = Message(
            destination, path, interface, member, signature=signature, body=list(body), serial=serial, validate=False
        )
        encoded = message._marshall(False)
        reply = self.replies.expect(serial)
        if not self.connected:
            self.replies.abandon()
            return reply
        if not self._unsent:
            self._loop.call_soon(self._flush)
        self._unsent += encoded
        if len(self._unsent) > _WRITE_SIZE and not self._is_blocked:
            self._flush()
        return reply

    def close(self) -> None:
        if self.connected:
            self._loop.remove_reader(self._socket.fileno())
            self._loop.remove_writer(self._socket.fileno())
            self._socket.close()
        self._keeper.cancel()
        self._unsent.clear()
        self.replies.abandon()

    def _flush(self) -> None:
        if not self._unsent:
            return
        try:
            with contextlib.suppress(BlockingIOError):
                del self._unsent[: self._socket.send(self._unsent)]
        except OSError:
            self.close()
            return
        if self._unsent and not self._is_blocked:
            self._loop.add_writer(self._socket.fileno(), self._flush)
        elif self._is_blocked and not self._unsent:
            self._loop.remove_writer(self._socket.fileno())
        self._is_blocked = bool(self._unsent)

    def _receive(self) -> None:
        try:
            while message := self._reader.unmarshall():
                self.replies.deliver(message)
        except (OSError, EOFError, IndexError, ValueError, InvalidMessageError):
            self.close()
