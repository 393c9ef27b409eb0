"""A RemoteDesktop portal session: how GNOME and KDE let a program see and act, once a person has agreed.

The session opens at first use. Its restore token is kept, so the person is asked once. After a refusal or a withdrawal
this process does not ask again: a loop that polls the screen would otherwise bury them in prompts.
"""

import asyncio
import contextlib
import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbus_fast import Message, MessageType, Variant, unpack_variants

from truehand import storage
from truehand.errors import TruehandError
from truehand.platforms.dbus import DAEMON, Connection, session_address
from truehand.threads import LoopThread

REMOTE_DESKTOP = "org.freedesktop.portal.RemoteDesktop"
SCREEN_CAST = "org.freedesktop.portal.ScreenCast"
CLIPBOARD = "org.freedesktop.portal.Clipboard"
KEYBOARD, POINTER = 1, 2

PROMPT_SECONDS = 45.0  # Some MCP clients give up after 60.
_CALL_SECONDS = 5.0
_SERVICE, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_REQUEST, _SESSION = "org.freedesktop.portal.Request", "org.freedesktop.portal.Session"
_MONITORS = 1
_UNTIL_REVOKED = 2
_CANCELLED = 1
_FORMAT = 1
_ASK_AGAIN = "Restart Truehand to be asked again."
_INSTALL = (
    "Install xdg-desktop-portal, PipeWire and your desktop's portal (xdg-desktop-portal-gnome or -kde), "
    "or use --virtual."
)


@dataclass(frozen=True, slots=True)
class Stream:
    node: int
    position: tuple[int, int] | None
    """Of its monitor, in the compositor's logical layout. KDE tells none before 6.6."""
    size: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Grant:
    """What the person agreed to."""

    devices: int
    streams: tuple[Stream, ...]
    clipboard: bool
    kept: bool
    """Whether the next process will have it without asking."""


def _token_file() -> Path:
    return storage.folder() / "portal.json"


def _kept_token() -> str:
    try:
        token = storage.read_json(_token_file(), _FORMAT).get("restore_token")
    except TruehandError as error:
        if error.code == "unavailable":
            raise
        return ""  # A missing or damaged token costs only one more prompt.
    return token if isinstance(token, str) else ""


class Portal:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self.granted: Grant | None = None
        self.on_clipboard: Callable[[str, list[Any]], None] | None = None
        """Gets the name and the values of each clipboard signal, on the bus's thread."""
        self._environ = environ
        self._thread = LoopThread("The desktop portal")
        self._opening = threading.Lock()
        self._bus: Connection
        self._session = ""
        self._responses: dict[str, asyncio.Future[list[Any]]] = {}
        self._ended: TruehandError | None = None

    def grant(self) -> Grant:
        with self._opening:
            if self._ended:
                raise TruehandError(self._ended.code, self._ended.message)
            if self.granted is None:
                self.granted = self._thread.run(self._open(), PROMPT_SECONDS + 2 * _CALL_SECONDS)
            return self.granted

    def call(self, interface: str, member: str, signature: str, *arguments: Any) -> int | None:
        """Call a method of the session, whose handle comes before `arguments`. Gives the file descriptor, if any."""
        self.grant()
        try:
            return self._thread.run(self._call(interface, member, signature, *arguments), _CALL_SECONDS)
        except TruehandError:
            self.grant()  # A withdrawal is the better explanation.
            raise

    def close(self) -> None:
        self._ended = TruehandError("unavailable", "The portal session was closed.")
        self._thread.close()

    async def _call(self, interface: str, member: str, signature: str, *arguments: Any) -> int | None:
        reply = await self._bus.send(_SERVICE, _PATH, interface, member, f"o{signature}", [self._session, *arguments])
        if reply.message_type is MessageType.ERROR:
            raise TruehandError("failed", f"The portal refused {member}: {(reply.body or [reply.error_name])[0]}")
        return reply.unix_fds[reply.body[0]] if reply.unix_fds else None

    async def _open(self) -> Grant:
        self._bus = await Connection.open(session_address(self._environ), unix_fds=True)
        self._bus.on_signal = self._on_signal
        try:
            async with asyncio.timeout(PROMPT_SECONDS):
                results = await self._negotiate()
        except BaseException as error:
            self._bus.close()  # The portal then ends the session and takes its prompt away.
            if isinstance(error, TimeoutError):
                raise TruehandError(
                    "timeout",
                    f"Nobody answered the desktop's Remote Desktop prompt within {PROMPT_SECONDS:g} s. "
                    "Try again, allow remote interaction and choose Share.",
                ) from None
            if isinstance(error, TruehandError) and error.code == "failed":
                raise TruehandError("unavailable", f"The desktop portal does not work: {error} {_INSTALL}") from error
            raise
        streams = tuple(
            Stream(node, *(tuple(facts[name]) if name in facts else None for name in ("position", "size")))
            for node, facts in results.get("streams", ())
        )
        devices = results.get("devices", 0)
        # Half a grant is not kept, or the person would never be asked for the rest.
        if kept := bool(devices & KEYBOARD and devices & POINTER and streams and "restore_token" in results):
            storage.write_json(_token_file(), {"format": _FORMAT, "restore_token": results["restore_token"]})
        return Grant(devices, streams, results.get("clipboard_enabled", False), kept)

    async def _negotiate(self) -> dict[str, Any]:
        await self._bus.call(*DAEMON, "AddMatch", "s", [f"type='signal',sender='{_SERVICE}'"])
        created = await self._request(REMOTE_DESKTOP, "CreateSession", session_handle_token=Variant("s", "truehand"))
        self._session = created["session_handle"]
        # Portals from before version 2 ignore the options that they do not know.
        devices = {"types": Variant("u", KEYBOARD | POINTER), "persist_mode": Variant("u", _UNTIL_REVOKED)}
        if token := _kept_token():
            devices["restore_token"] = Variant("s", token)
            _token_file().unlink(missing_ok=True)  # It works once, and one that the portal rejects must not stay.
        await self._request(REMOTE_DESKTOP, "SelectDevices", "o", self._session, **devices)
        sources = {"types": Variant("u", _MONITORS), "multiple": Variant("b", True)}
        await self._request(SCREEN_CAST, "SelectSources", "o", self._session, **sources)
        with contextlib.suppress(TruehandError):  # It came with xdg-desktop-portal 1.18.
            await self._call(CLIPBOARD, "RequestClipboard", "a{sv}", {})
        results = await self._request(REMOTE_DESKTOP, "Start", "os", self._session, "")
        if results.get("devices", 0) & POINTER:
            # GNOME plugs the pointer in at its first use. With no other mouse, apps would miss the first click.
            await self._call(REMOTE_DESKTOP, "NotifyPointerMotion", "a{sv}dd", {}, 0.0, 0.0)
        return results

    async def _request(
        self, interface: str, member: str, signature: str = "", *arguments: str, **options: Variant
    ) -> dict[str, Any]:
        """Call a method that answers by a signal, which may come before the method returns."""
        token = f"truehand{secrets.token_hex(8)}"
        response = self._responses[token] = asyncio.get_running_loop().create_future()
        options["handle_token"] = Variant("s", token)
        await self._bus.call(_SERVICE, _PATH, interface, member, signature + "a{sv}", [*arguments, options])
        outcome, results = await response
        if outcome == _CANCELLED:
            self._ended = TruehandError(
                "denied", f"Permission to see and control this desktop was refused. {_ASK_AGAIN}"
            )
            raise self._ended
        if outcome:
            raise TruehandError("failed", f"{member} was ended by the desktop.")
        return dict(results)

    def _on_signal(self, signal: Message) -> None:
        values = unpack_variants(signal.body)
        if signal.interface == _REQUEST:
            response = self._responses.pop((signal.path or "").rpartition("/")[2], None)
            if response and not response.done():
                response.set_result(values)
        elif signal.interface == _SESSION and signal.path == self._session and self.granted and not self._ended:
            self._ended = TruehandError(
                "denied",
                "Permission to see and control this desktop was withdrawn: sharing was stopped, or the screen locked. "
                + _ASK_AGAIN,
            )
            _token_file().unlink(missing_ok=True)
        elif signal.interface == CLIPBOARD and self.on_clipboard and signal.member:
            self.on_clipboard(signal.member, values)
