"""The accessibility bus and the programs on it. A frozen program is waited for once, not at every read."""

import asyncio
import contextlib
from collections.abc import Callable, Mapping

from dbus_fast import Variant

from truehand.errors import TruehandError
from truehand.platforms.atspi.remote import ROOT_PATH, Application
from truehand.platforms.dbus import DAEMON, PROPERTIES, Connection, session_address

_LAUNCHER = ("org.a11y.Bus", "/org/a11y/bus")
_REGISTRY = ("org.a11y.atspi.Registry", ROOT_PATH, "org.a11y.atspi.Accessible")
_GREETING_TIMEOUT = 0.9
_FROZEN_TIMEOUT = 0.02


class Session:
    def __init__(self, environ: Mapping[str, str], host_pid: Callable[[int], int] | None = None) -> None:
        self._environ = environ
        self._host_pid = host_pid
        self._connecting = asyncio.Lock()
        self._connection: Connection | None = None
        self._applications: dict[str, Application] = {}

    async def enable(self) -> None:
        # Never ScreenReaderEnabled: that starts Orca, and the computer begins to speak.
        with contextlib.closing(await Connection.open(session_address(self._environ))) as session:
            setting = ["org.a11y.Status", "IsEnabled", Variant("b", True)]
            await session.call(*_LAUNCHER, PROPERTIES, "Set", "ssv", setting)
        # This starts the registry. Qt 5 looks for it once, and has no tree for good if it was not yet running.
        await self.applications()

    async def applications(self) -> list[Application]:
        """Asks only the registry and the bus, so no frozen program can hold it up."""
        connection = await self._connect()
        (roots,) = await connection.call(*_REGISTRY, "GetChildren")
        names = [name for name, _ in roots]
        for name in names:
            if name not in self._applications:
                with contextlib.suppress(TruehandError):  # It has just quit.
                    (pid,) = await connection.call(*DAEMON, "GetConnectionUnixProcessID", "s", [name])
                    pid = self._host_pid(pid) if self._host_pid else pid
                    self._applications.setdefault(name, Application(connection, name, pid))
        self._applications = {name: self._applications[name] for name in names if name in self._applications}
        return list(self._applications.values())

    async def new_connection(self) -> Connection:
        return await Connection.open(await self._address())

    async def _connect(self) -> Connection:
        async with self._connecting:
            if self._connection is None or not self._connection.connected:
                self._applications = {}
                self._connection = await self.new_connection()
            return self._connection

    async def _address(self) -> str:
        if address := self._environ.get("AT_SPI_BUS_ADDRESS"):
            return address
        with contextlib.closing(await Connection.open(session_address(self._environ))) as session:
            (found,) = await session.call(*_LAUNCHER, "org.a11y.Bus", "GetAddress")
            return str(found)


async def responds(app: Application) -> bool:
    """Whether the program's main loop is turning. Ask before anything else: this also learns its toolkit."""
    if app.greeting is None or app.greeting.done():
        app.greeting = asyncio.ensure_future(_greet(app))
        app.asked_at = asyncio.get_running_loop().time()
    waited = asyncio.get_running_loop().time() - app.asked_at
    answered, _ = await asyncio.wait([app.greeting], timeout=max(_FROZEN_TIMEOUT, _GREETING_TIMEOUT - waited))
    return bool(answered)


async def _greet(app: Application) -> None:
    name, version = app.root.get("Application.ToolkitName", ""), app.root.get("Application.Version", "")
    toolkit = (await name).lower()
    if toolkit == "gtk":
        toolkit = "gtk3" if (await version).startswith("3.") else "gtk4"
    app.toolkit = toolkit or app.toolkit
    if app.uses_atk and app.connecting is None:
        app.connecting = asyncio.ensure_future(_connect_directly(app))


async def _connect_directly(app: Application) -> None:
    """Until this is done, and if it fails, questions go over the bus."""
    app.peer = await app.new_peer()
