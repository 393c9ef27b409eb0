"""A Wayland client, small because Truehand draws nothing. Any thread may send; one thread hears the events."""

from __future__ import annotations

import contextlib
import os
import socket
import struct
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from truehand.errors import TruehandError
from truehand.platforms.wayland.interfaces import INTERFACES

DEADLINE = 5.0
_HEADER = struct.Struct("=II")
_MOST_DESCRIPTORS = 28  # In one write, as libwayland has it.

Listener = Callable[..., None]
"""Gets an event's name, then its arguments. It runs on the connection's thread, so it must not wait."""


def encode(signature: str, arguments: Sequence[Any]) -> tuple[bytes, list[int]]:
    """A message's body, and the file descriptors that travel beside it."""
    body, descriptors = b"", []
    for kind, value in zip(signature, arguments, strict=True):
        if kind == "h":
            descriptors.append(value)
        elif kind in "sa":
            content = value.encode() + b"\0" if kind == "s" else value
            body += struct.pack("=I", len(content)) + content + bytes(-len(content) % 4)
        else:
            body += struct.pack("=I" if kind == "u" else "=i", round(value * 256) if kind == "f" else value)
    return body, descriptors


def decode(signature: str, body: bytes, descriptors: deque[int]) -> list[Any]:
    arguments: list[Any] = []
    offset = 0
    for kind in signature:
        if kind == "h":
            arguments.append(descriptors.popleft())
            continue
        (word,) = struct.unpack_from("=i" if kind in "if" else "=I", body, offset)
        offset += 4
        if kind in "sa":
            content = body[offset : offset + word]
            offset += word + -word % 4
            arguments.append(content[:-1].decode(errors="replace") if kind == "s" else content)
        else:
            arguments.append(word / 256 if kind == "f" else word)
    return arguments


class Proxy:
    """An object in the compositor. `heard` keeps the latest arguments of each of its events."""

    def __init__(self, connection: WaylandConnection, id: int, interface: str, listener: Listener | None) -> None:
        self.id = id
        self.interface = INTERFACES[interface]
        self.listener = listener
        self.heard: dict[str, list[Any]] = {}
        self._connection = connection

    def send(self, request: str, *arguments: Any) -> None:
        opcode = [message.name for message in self.interface.requests].index(request)
        body, descriptors = encode(self.interface.requests[opcode].signature, arguments)
        self._connection.write(_HEADER.pack(self.id, (_HEADER.size + len(body)) << 16 | opcode) + body, descriptors)

    def create(self, request: str, interface: str, *arguments: Any, listener: Listener | None = None) -> Proxy:
        """Send a request that makes an object. `...` among the arguments stands for the new id."""
        # The compositor refuses new ids that arrive out of order.
        with self._connection.together():
            made = self._connection.register(interface, listener)
            self.send(request, *(made.id if argument is ... else argument for argument in arguments))
        return made


def socket_path(environ: Mapping[str, str]) -> Path:
    path = Path(environ.get("XDG_RUNTIME_DIR", ""), environ.get("WAYLAND_DISPLAY") or "wayland-0")
    if not path.is_absolute():
        raise TruehandError(
            "unavailable", "This is a Wayland session, but XDG_RUNTIME_DIR is not set. Set it as the desktop has it."
        )
    return path


class WaylandConnection:
    def __init__(self, path: Path) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(DEADLINE)
        try:
            self._socket.connect(str(path))
        except OSError as error:
            self._socket.close()
            raise TruehandError(
                "unavailable",
                f"No Wayland compositor answers at {path} ({error.strerror or error}). "
                "Set WAYLAND_DISPLAY and XDG_RUNTIME_DIR as they are in the desktop's own terminal.",
            ) from error
        self.state = threading.Condition(threading.RLock())
        """Held while events are handled: hold it to read what listeners write."""
        self.globals: dict[int, tuple[str, int]] = {}
        self._objects: dict[int, Proxy] = {}
        self._free_ids: list[int] = []
        self._last_id = 0
        self._unsent: bytearray | None = None
        self._fault = ""
        self._display = self.register("wl_display", self._on_display)
        self._reader = threading.Thread(target=self._read, name="truehand-wayland", daemon=True)
        self._reader.start()
        try:
            self._registry = self._display.create("get_registry", "wl_registry", ..., listener=self._on_registry)
            self.roundtrip()
        except TruehandError:
            self.close()
            raise

    def peer(self) -> tuple[int, int]:
        """The compositor's process id and user id."""
        pid, uid, _ = struct.unpack("=iII", self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
        return pid, uid

    def names(self, interface: str) -> list[int]:
        """The globals that have this interface."""
        with self.state:
            return [name for name, (offered, _) in self.globals.items() if offered == interface]

    def bind(self, interface: str, version: int = 1, name: int = 0, listener: Listener | None = None) -> Proxy:
        """The named global, or the first with this interface, at `version` or the newest below it."""
        with self.state:
            if not (names := [name] if name else self.names(interface)):
                raise TruehandError("unavailable", f"This compositor lacks {interface}. Use --virtual instead.")
            version = min(version, self.globals[names[0]][1])
            return self._registry.create("bind", interface, names[0], interface, version, ..., listener=listener)

    def register(self, interface: str, listener: Listener | None = None, id: int = 0) -> Proxy:
        """An object with a free id, or with the `id` that the compositor gave it."""
        with self.state:
            if not id and self._free_ids:
                id = self._free_ids.pop()
            elif not id:
                id = self._last_id = self._last_id + 1
            proxy = self._objects[id] = Proxy(self, id, interface, listener)
            return proxy

    @contextlib.contextmanager
    def together(self) -> Iterator[None]:
        """Send the requests made inside in one write, so that no pause can fall between a key's press and release."""
        with self.state:
            if self._unsent is not None:
                yield
                return
            self._unsent = bytearray()
            try:
                yield
            finally:
                unsent, self._unsent = self._unsent, None
                self.write(bytes(unsent), [])

    def write(self, message: bytes, descriptors: list[int]) -> None:
        with self.state:
            if self._unsent is not None:
                self._unsent += message
                if not descriptors:  # The caller may close a descriptor as soon as this returns.
                    return
                message, self._unsent = bytes(self._unsent), bytearray()
            try:
                sent = socket.send_fds(self._socket, [message], descriptors) if descriptors else 0
                self._socket.sendall(message[sent:])
            except OSError as error:
                self._fault = self._fault or str(error)
            self._check()

    def wait(self, condition: Callable[[], object], what: str) -> None:
        with self.state:
            if not self.state.wait_for(lambda: self._fault or condition(), DEADLINE):
                raise TruehandError("timeout", f"The compositor did not {what} within {DEADLINE:g} s.")
            self._check()

    def roundtrip(self) -> None:
        """Wait until the compositor has handled every request so far, and its answers have been heard."""
        callback = self._display.create("sync", "wl_callback", ...)
        self.wait(lambda: callback.heard, "answer")

    def close(self) -> None:
        self._fault = self._fault or "it was closed"
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._reader.join(DEADLINE)
        self._socket.close()

    def _check(self) -> None:
        if self._fault:
            raise TruehandError(
                "unavailable", f"The connection to the Wayland compositor has ended: {self._fault}. Restart Truehand."
            )

    def _on_display(self, event: str, id: int, *details: Any) -> None:
        if event == "error":
            self._fault = details[-1]
        elif self._objects.pop(id, None):
            self._free_ids.append(id)

    def _on_registry(self, event: str, name: int, *offer: Any) -> None:
        if event == "global":
            self.globals[name] = offer
        else:
            self.globals.pop(name, None)

    def _read(self) -> None:
        unread = bytearray()
        descriptors: deque[int] = deque()
        with contextlib.suppress(OSError, TruehandError):
            while not self._fault:
                try:
                    data, received, _, _ = socket.recv_fds(self._socket, 1 << 16, _MOST_DESCRIPTORS)
                except TimeoutError:
                    continue
                if not data:
                    break
                for descriptor in received:
                    os.set_inheritable(descriptor, False)
                unread += data
                descriptors += received
                with self.state:
                    self._dispatch(unread, descriptors)
                    self.state.notify_all()
        with self.state:
            self._fault = self._fault or "the compositor has gone"
            self.state.notify_all()

    def _dispatch(self, unread: bytearray, descriptors: deque[int]) -> None:
        while len(unread) >= _HEADER.size:
            id, word = _HEADER.unpack_from(unread)
            size, opcode = divmod(word, 1 << 16)
            if len(unread) < size:
                return
            body = bytes(unread[_HEADER.size : size])
            del unread[: max(size, _HEADER.size)]
            proxy = self._objects.get(id)
            if proxy and opcode < len(proxy.interface.events):
                event, signature = proxy.interface.events[opcode]
                arguments = proxy.heard[event] = decode(signature, body, descriptors)
                if proxy.listener:
                    proxy.listener(event, *arguments)
