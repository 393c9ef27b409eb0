"""Hears which accessible objects have changed.

Programs do extra work for as long as anybody listens, and ATK stops only when the listener leaves the bus. So listening
has a connection of its own, which is closed when nobody has asked for a while, or when events come in a flood.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from dbus_fast import Message

from truehand.platforms.atspi.remote import PREFIX, ROOT_PATH, Application
from truehand.platforms.dbus import DAEMON, PROPERTIES, Connection

IDLE_SECONDS = 180.0
MOST_EVENTS = 2000
"""Between two questions. Past this, reading everything again is the cheaper way."""
_REGISTRY = ("org.a11y.atspi.Registry", "/org/a11y/atspi/registry", "org.a11y.atspi.Registry")
# Moves and scrolling are left to pixels: they would be most of the traffic.
_EVENTS = {
    "StateChanged": "object:state-changed",
    "ChildrenChanged": "object:children-changed",
    "PropertyChange": "object:property-change",
    "TextChanged": "object:text-changed",
    "SelectionChanged": "object:selection-changed",
    "ModelChanged": "object:model-changed",
    "ActiveDescendantChanged": "object:active-descendant-changed",
}
_APPEARANCES = ("showing", "visible")


@dataclass(slots=True)
class ChangedObjects:
    """Object paths in one program."""

    changed: set[str] = field(default_factory=set)
    appeared: set[str] = field(default_factory=set)
    """Those that began to show, of which their parents may say nothing."""
    refilled: set[str] = field(default_factory=set)
    """Tables in which any cell may hold something else."""
    cursors: dict[str, str] = field(default_factory=dict)
    """The cell or row that each table's cursor last went to."""


class Listener:
    """Use it only on the bus's thread."""

    def __init__(self, connect: Callable[[], Awaitable[Connection]], on_stop: Callable[[], None]) -> None:
        self._connect, self._on_stop = connect, on_stop
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()
        self._heard: dict[str, ChangedObjects] = {}
        self._count = 0
        self._idle: asyncio.TimerHandle | None = None

    async def take(self, app: Application) -> ChangedObjects | None:
        """All that the program has reported since the last call. None if it was not being listened to."""
        connection = await self._listening()
        self._count = 0
        if self._idle:
            self._idle.cancel()
        self._idle = asyncio.get_running_loop().call_later(IDLE_SECONDS, self.stop)
        is_new = app.bus_name not in self._heard
        if is_new:
            for member in _EVENTS:
                rule = f"type='signal',sender='{app.bus_name}',interface='{PREFIX}Event.Object',member='{member}'"
                connection.send(*DAEMON, "AddMatch", "s", [rule])
        # The answer comes after every event that the program sent before it.
        await connection.send(app.bus_name, ROOT_PATH, PROPERTIES, "Get", "ss", [PREFIX + "Accessible", "ChildCount"])
        if connection is not self._connection or not connection.connected:
            return None
        heard, self._heard[app.bus_name] = self._heard.get(app.bus_name), ChangedObjects()
        return heard

    def stop(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._heard = None, {}
        self._on_stop()

    async def _listening(self) -> Connection:
        async with self._connecting:
            if self._connection is None or not self._connection.connected:
                self._heard = {}
                connection = self._connection = await self._connect()
                connection.on_signal = self._on_signal
                await asyncio.gather(
                    *(connection.send(*_REGISTRY, "RegisterEvent", "s", [event]) for event in _EVENTS.values())
                )
                return connection
            return self._connection

    def _on_signal(self, message: Message) -> None:
        if heard := self._heard.get(message.sender or ""):
            heard.changed.add(message.path or "")
            if message.member == "StateChanged" and message.body[0] in _APPEARANCES and message.body[1]:
                heard.appeared.add(message.path or "")
            elif message.member == "ModelChanged":
                heard.refilled.add(message.path or "")
            elif message.member == "ActiveDescendantChanged" and message.body[3].signature == "(so)":
                heard.cursors[message.path or ""] = message.body[3].value[1]
            self._count += 1
            if self._count > MOST_EVENTS:
                self.stop()
