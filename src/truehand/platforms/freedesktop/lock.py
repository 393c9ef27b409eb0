"""Asks the screen locker and logind whether the session is locked, so that no text is typed at a password prompt."""

import asyncio
import contextlib
import threading
from collections.abc import Mapping

from dbus_fast import DBusFastError, Message, MessageFlag, MessageType, Variant
from dbus_fast.aio import MessageBus

from truehand.threads import LoopThread

_DEADLINE = 0.3
_SYSTEM_BUS = "unix:path=/var/run/dbus/system_bus_socket"
_LOCKERS = ("freedesktop", "gnome", "cinnamon", "mate", "xfce")


class SessionLock:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ
        self._guard = threading.Lock()
        self._buses: dict[str, MessageBus] = {}
        self._thread: LoopThread | None = LoopThread("The screen locker")

    def locked(self) -> bool:
        """False when nobody says so."""
        with self._guard:
            return self._thread is not None and self._thread.submit(self._ask()).result()

    def close(self) -> None:
        with self._guard:
            if self._thread:
                self._thread.submit(self._disconnect()).result()
                self._thread.close()
            self._thread = None

    async def _ask(self) -> bool:
        questions = []
        if address := self._environ.get("DBUS_SESSION_BUS_ADDRESS"):
            names = [f"org.{desktop}.ScreenSaver" for desktop in _LOCKERS]
            # Without the flag, asking would start a screen saver.
            calls = [
                Message(name, "/" + name.replace(".", "/"), name, "GetActive", flags=MessageFlag.NO_AUTOSTART)
                for name in names
            ]
            questions.append(self._any_true(address, calls))
        if session := self._environ.get("XDG_SESSION_ID"):
            call = Message(
                "org.freedesktop.login1",
                f"/org/freedesktop/login1/session/{_path_label(session)}",
                "org.freedesktop.DBus.Properties",
                "Get",
                signature="ss",
                body=["org.freedesktop.login1.Session", "LockedHint"],
            )
            questions.append(self._any_true(self._environ.get("DBUS_SYSTEM_BUS_ADDRESS", _SYSTEM_BUS), [call]))
        return any(await asyncio.gather(*questions))

    async def _any_true(self, address: str, calls: list[Message]) -> bool:
        try:
            async with asyncio.timeout(_DEADLINE):
                if address not in self._buses or not self._buses[address].connected:
                    self._buses[address] = await MessageBus(address).connect()
                replies = await asyncio.gather(*map(self._buses[address].call, calls))
        except (OSError, EOFError, ValueError, DBusFastError):
            return False
        answers = [reply.body for reply in replies if reply and reply.message_type is MessageType.METHOD_RETURN]
        return [True] in answers or [Variant("b", True)] in answers

    async def _disconnect(self) -> None:
        for bus in self._buses.values():
            bus.disconnect()
            with contextlib.suppress(OSError, EOFError):
                await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]


def _path_label(name: str) -> str:
    """As systemd writes a name in an object path: a leading digit and all punctuation become _XX."""
    return "".join(
        chr(byte) if bytes([byte]).isalpha() or (index and bytes([byte]).isdigit()) else f"_{byte:02x}"
        for index, byte in enumerate(name.encode())
    )
