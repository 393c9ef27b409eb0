"""Reaches an X server from a given environment. libxcb would read only this process's own."""

import re
import socket
import struct
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from truehand.errors import TruehandError

COOKIE_KIND = b"MIT-MAGIC-COOKIE-1"
_INTERNET, _INTERNET6, _LOCAL, _WILD = 0, 6, 256, 65535
_CONNECT_SECONDS = 3


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    """Empty for this machine's own socket."""
    number: int
    screen: int
    authority: Path
    path: str = ""
    """The server's socket, if DISPLAY names that instead of a number."""
    host_pid: Callable[[int], int] | None = None
    """For a server in a sandbox, which knows its clients by other pids than we do."""
    is_same_server: Callable[[], bool] = field(default=lambda: True, compare=False, repr=False)
    """False once the server that first answered here has gone. Another may have taken its number."""

    @classmethod
    def of(cls, environ: Mapping[str, str], host_pid: Callable[[int], int] | None = None) -> "Address":
        display = environ.get("DISPLAY", "")
        authority = Path(environ.get("XAUTHORITY") or Path(environ.get("HOME") or Path.home(), ".Xauthority"))
        if display.startswith("/"):
            return cls("", 0, 0, authority, display, host_pid)
        parts = re.fullmatch(r"(?:unix|\[?(.*?)\]?):(\d{1,4})(?:\.(\d{1,3}))?", display)
        if not parts:
            raise TruehandError("unavailable", f"DISPLAY is {display!r}; it should look like :0. Or use --virtual.")
        return cls(parts[1] or "", int(parts[2]), int(parts[3] or 0), authority)

    def __str__(self) -> str:
        return self.path or f"{self.host}:{self.number}"

    def dial(self) -> socket.socket:
        if self.host:
            remote = socket.create_connection((self.host, 6000 + self.number), _CONNECT_SECONDS)
            remote.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return remote
        path = self.path or f"/tmp/.X11-unix/X{self.number}"
        local = socket.socket(socket.AF_UNIX)
        local.settimeout(_CONNECT_SECONDS)
        if (self.path or local.connect_ex("\0" + path)) and local.connect_ex(path):
            local.close()
            raise ConnectionRefusedError
        return local

    def cookie(self, connected: socket.socket) -> bytes | None:
        """The secret for this display alone: another server must never be shown it."""
        peer = connected.getpeername()[0] if self.host else ""
        if peer in ("", "127.0.0.1", "::1"):
            place = (_LOCAL, socket.gethostname().encode())
        else:
            family = _INTERNET if connected.family == socket.AF_INET else _INTERNET6
            place = (family, socket.inet_pton(connected.family, peer))
        for family, host, number, kind, secret in _records(self.authority):
            this_display = (family == _WILD or (family, host) == place) and number in (b"", b"%d" % self.number)
            if this_display and kind == COOKIE_KIND:
                return secret
        return None


def authority_record(secret: bytes) -> bytes:
    """An Xauthority file that gives `secret` for any display."""
    fields = (b"", b"", COOKIE_KIND, secret)
    return struct.pack(">H", _WILD) + b"".join(struct.pack(">H", len(part)) + part for part in fields)


def _records(path: Path) -> Iterator[tuple[int, bytes, bytes, bytes, bytes]]:
    try:
        with path.open("rb") as file:
            while family := file.read(2):
                host, number, kind, secret = (file.read(int.from_bytes(file.read(2))) for _ in range(4))
                yield int.from_bytes(family), host, number, kind, secret
    except OSError:
        return  # Many servers let local users in without one.
