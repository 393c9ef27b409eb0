"""D-Bus calls that can be pipelined."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from dbus_fast import AuthError, ErrorType, InvalidAddressError, Message, MessageType
from dbus_fast.aio import MessageBus

from truehand.errors import TruehandError

DAEMON = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
"""The bus itself: destination, path and interface."""
PROPERTIES = "org.freedesktop.DBus.Properties"

# dbus-fast drops the connection when the socket's buffer is full, which takes under 300 small messages on Linux.
_BURST = 128


def session_address(environ: Mapping[str, str]) -> str:
    if address := environ.get("DBUS_SESSION_BUS_ADDRESS"):
        return address
    if (runtime := environ.get("XDG_RUNTIME_DIR")) and Path(runtime, "bus").is_socket():
        return f"unix:path={runtime}/bus"
    raise TruehandError("unavailable", "There is no session bus: set DBUS_SESSION_BUS_ADDRESS as the desktop has it.")


class Replies:
    """The calls that await an answer, by their serial numbers."""

    def __init__(self) -> None:
        self.count = 0
        """How many have come."""
        self._loop = asyncio.get_running_loop()
        self._awaited: dict[int, asyncio.Future[Message]] = {}

    def expect(self, serial: int) -> asyncio.Future[Message]:
        reply = self._awaited[serial] = self._loop.create_future()
        return reply

    def deliver(self, message: Message) -> bool:
        """Whether it is the answer to a call."""
        if (reply := self._awaited.pop(message.reply_serial, None)) is None:
            return False
        self.count += 1
        if not reply.done():
            reply.set_result(message)
        return True

    def abandon(self) -> None:
        for serial in list(self._awaited):
            self.deliver(
                Message(message_type=MessageType.ERROR, error_name=ErrorType.DISCONNECTED, reply_serial=serial)
            )


class Connection:
    """One bus. Use it only on a `LoopThread`, whose end closes it."""

    def __init__(self, bus: MessageBus) -> None:
        self.bus = bus
        self.on_signal: Callable[[Message], None] | None = None
        self.replies = Replies()
        self._unsent: deque[Message] = deque()
        self._allowance = _BURST
        bus.add_message_handler(self._receive)
        self._watcher = asyncio.create_task(self._watch())

    @classmethod
    async def open(cls, address: str, *, unix_fds: bool = False) -> "Connection":
        try:
            return cls(await MessageBus(address, negotiate_unix_fd=unix_fds).connect())
        except (OSError, EOFError, AuthError, InvalidAddressError) as error:
            raise TruehandError("unavailable", f"The D-Bus at {address} cannot be reached: {error}.") from None

    @property
    def connected(self) -> bool:
        return self.bus.connected

    def send(
        self, destination: str, path: str, interface: str, member: str, signature: str = "", body: Sequence[Any] = ()
    ) -> asyncio.Future[Message]:
        """Starts a call at once. The future never raises: a fault, or a lost bus, is an error message."""
        message = Message(destination, path, interface, member, signature=signature, body=list(body), validate=False)
        reply = self._expect(message)
        if self.connected:
            self._unsent.append(message)
            self._flush()
        else:
            self._abandon()
        return reply

    async def call(
        self, destination: str, path: str, interface: str, member: str, signature: str = "", body: Sequence[Any] = ()
    ) -> list[Any]:
        """The reply's values. An error reply raises `failed`, with the error's name as `data["dbus_error"]`."""
        reply = await self.send(destination, path, interface, member, signature, body)
        if reply.message_type is MessageType.ERROR:
            detail = reply.body[0] if reply.body else reply.error_name
            raise TruehandError("failed", f"{interface}.{member} failed: {detail}", {"dbus_error": reply.error_name})
        return reply.body

    def close(self) -> None:
        if self.connected:
            self.bus.disconnect()

    def _expect(self, message: Message) -> asyncio.Future[Message]:
        message.serial = self.bus.next_serial()
        return self.replies.expect(message.serial)

    def _flush(self) -> None:
        while self._unsent and self._allowance and self.connected:
            self._write(self._unsent.popleft())
            self._allowance -= 1
            if not self._allowance and self.connected:
                # The daemon reads in order, so its answer to this means that the buffer is empty.
                marker = Message(*DAEMON, "GetId")
                self._expect(marker).add_done_callback(self._resume)
                self._write(marker)

    def _write(self, message: Message) -> None:
        # A write to a lost bus fails in either of two ways. `_watch` then answers every call.
        with contextlib.suppress(OSError):
            written = self.bus.send(message)
            if written.done():
                written.exception()

    def _resume(self, _: object) -> None:
        self._allowance = _BURST
        self._flush()

    def _receive(self, message: Message) -> bool:
        if self.replies.deliver(message):
            return True
        if message.message_type is MessageType.SIGNAL and self.on_signal:
            self.on_signal(message)
        return False

    async def _watch(self) -> None:
        try:
            with contextlib.suppress(Exception):
                await asyncio.shield(self.bus.wait_for_disconnect())  # type: ignore[no-untyped-call]
        finally:
            self.close()
            self._abandon()

    def _abandon(self) -> None:
        self._unsent.clear()
        self.replies.abandon()
