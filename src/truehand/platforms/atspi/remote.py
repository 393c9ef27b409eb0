"""An accessible object in another program, and the questions that can be put to it."""

from __future__ import annotations

import asyncio
import struct
from collections.abc import Awaitable, Callable, Generator
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from dbus_fast import Message, MessageType

from truehand.geometry import Box
from truehand.platforms.dbus import PROPERTIES, Connection
from truehand.platforms.dbus_peer import Peer

ROOT_PATH = "/org/a11y/atspi/accessible/root"
NOWHERE = Box(0, 0, 0, 0)
_NULL_PATH = "/org/a11y/atspi/null"
PREFIX = "org.a11y.atspi."
_HIDDEN_POSITION = -(2**31)
_SCREEN, _WINDOW = 0, 1

_Value = TypeVar("_Value")


class Answer(Generic[_Value]):
    """A question that is already on its way. Objects vanish and toolkits have gaps, so an error gives `default`."""

    __slots__ = ("_convert", "_default", "_reply")

    def __init__(self, reply: asyncio.Future[Message], convert: Callable[..., _Value], default: _Value) -> None:
        self._reply, self._convert, self._default = reply, convert, default

    def __await__(self) -> Generator[Any, None, _Value]:
        reply = yield from self._reply.__await__()
        if reply.message_type is MessageType.ERROR or not reply.body:
            return self._default
        return self._convert(*reply.body)


class SheetLayout(NamedTuple):
    """The rows and columns that show. It holds until the view changes or one of the landmarks moves."""

    rows: dict[int, Remote]
    """A cell in each."""
    columns: dict[int, Remote]
    landmarks: dict[Remote, Box]
    places: dict[Remote, tuple[int, int]]
    """The row and column of those that are cells."""
    view: Box


@dataclass(eq=False, slots=True)
class Application:
    """A program on the accessibility bus."""

    connection: Connection
    bus_name: str
    pid: int
    toolkit: str = ""
    """`gtk3`, `gtk4`, or the name that it gives, in lower case: `qt`, `chromium`, `gecko`."""
    greeting: asyncio.Future[Any] | None = None
    """The latest greeting. Until its answer comes, the program is not responding."""
    asked_at: float = 0.0
    peer: Peer | None = None
    """A connection of its own, which ATK offers."""
    connecting: asyncio.Future[None] | None = None
    sheet_layouts: dict[str, SheetLayout] = field(default_factory=dict, repr=False)
    cells: dict[tuple[str, int, int], Remote] = field(default_factory=dict, repr=False)
    """Spreadsheet cells by their sheet's path, row and column."""
    cells_made: int = 0
    plugs: dict[str, Application] = field(default_factory=dict, repr=False)
    roles: dict[str, int] = field(default_factory=dict, repr=False)
    """By path, where the role cannot change."""

    @property
    def root(self) -> Remote:
        return Remote(self, ROOT_PATH)

    @property
    def channel(self) -> Connection | Peer:
        return self.peer if self.peer and self.peer.connected else self.connection

    async def new_peer(self) -> Peer | None:
        address = await self.root.ask("Application.GetApplicationBusAddress", "") if self.uses_atk else ""
        return await Peer.open(address, self.pid)

    @property
    def uses_atk(self) -> bool:
        """Whether ATK's bridge speaks for it. Qt and GTK 4 have their own, which do less."""
        return self.toolkit in ("gtk3", "gail", "chromium", "gecko")


class Labels(NamedTuple):
    name: str = ""
    description: str = ""
    automation_id: str = ""
    child_count: int = 0


_LABEL_DEFAULTS: dict[str, Any] = {"Name": "", "Description": "", "AccessibleId": "", "ChildCount": 0}


class Remote(NamedTuple):
    app: Application
    path: str

    def ask(self, method: str, default: _Value, signature: str = "", *arguments: Any) -> Answer[_Value]:
        """Call a method such as `Text.GetText`."""
        return Answer(self.send(method, signature, *arguments), lambda value, *_: value, default)

    def get(self, name: str, default: _Value) -> Answer[_Value]:
        """Read a property such as `Value.CurrentValue`."""
        return Answer(self._property("Get", "ss", name), lambda variant: variant.value, default)

    def set(self, name: str, value: Any) -> asyncio.Future[Message]:
        return self._property("Set", "ssv", name, value)

    def send(self, method: str, signature: str = "", *arguments: Any) -> asyncio.Future[Message]:
        interface, member = method.split(".")
        return self.app.channel.send(self.app.bus_name, self.path, PREFIX + interface, member, signature, arguments)

    def role(self) -> Answer[int]:
        return self.ask("Accessible.GetRole", 0)

    def states(self) -> Answer[int]:
        """0 when the object is gone."""
        return Answer(self.send("Accessible.GetState"), lambda words: words[0] | words[1] << 32 if words else 0, 0)

    def extents(self) -> Answer[Box]:
        """In the toolkit's own units, which `Placement` turns into pixels."""
        return Answer(self.send("Component.GetExtents", "u", self._coordinates), _box, NOWHERE)

    def labels(self) -> Awaitable[Labels]:
        # Qt 5 reads past the end of GetAll's arguments, so it is asked for one property at a time.
        if self.app.uses_atk or self.app.toolkit == "gtk4":
            reply = self.app.channel.send(
                self.app.bus_name, self.path, PROPERTIES, "GetAll", "s", [PREFIX + "Accessible"]
            )
            return Answer(reply, _labels, Labels())
        return asyncio.ensure_future(self._labels_singly())

    async def _labels_singly(self) -> Labels:
        answers = [self.get(f"Accessible.{name}", empty) for name, empty in _LABEL_DEFAULTS.items()]
        values: list[Any] = [await answer for answer in answers]
        return Labels(*values)

    def interfaces(self) -> Answer[list[str]]:
        reply = self.send("Accessible.GetInterfaces")
        return Answer(reply, lambda names: [name.removeprefix(PREFIX) for name in names], [])

    def attributes(self) -> Answer[dict[str, str]]:
        return self.ask("Accessible.GetAttributes", {})

    def text_run(self, offset: int) -> Answer[tuple[dict[str, str], int]]:
        """The formats of the text at that offset, and where they end."""
        reply = self.send("Text.GetAttributeRun", "ib", offset, True)
        return Answer(reply, lambda attributes, _, end: (attributes, end), ({}, 0))

    async def actions(self) -> list[str]:
        """Their untranslated names, in lower case and in order."""
        count = await self.get("Action.NActions", 0)
        return [(await name).lower() for name in [self.ask("Action.GetName", "", "i", n) for n in range(count)]]

    def parent(self) -> Answer[Remote | None]:
        return Answer(self._property("Get", "ss", "Accessible.Parent"), lambda found: self._other(found.value), None)

    def children(self) -> Answer[list[Remote]]:
        """Check the count first: a spreadsheet would try to make a billion."""
        return Answer(self.send("Accessible.GetChildren"), self._others, [])

    def child(self, index: int) -> Answer[Remote | None]:
        return self.find("Accessible.GetChildAtIndex", "i", index)

    def child_at(self, x: int, y: int) -> Answer[Remote | None]:
        return self.find("Component.GetAccessibleAtPoint", "iiu", x, y, self._coordinates)

    def find(self, method: str, signature: str, *arguments: Any) -> Answer[Remote | None]:
        """Call a method that gives another object."""
        return Answer(self.send(method, signature, *arguments), self._other, None)

    def matching(self, states: int, *, deep: bool = False) -> Answer[list[Remote]]:
        """The children, or all descendants, that have `states`. ATK only. The program visits every one of them."""
        return self._matches([states, 0], [], deep)

    def with_roles(self, *roles: int) -> Answer[list[Remote]]:
        """All descendants that have one of `roles`. ATK only. The program visits every descendant."""
        words = struct.unpack("<5i", sum(1 << role for role in roles).to_bytes(20, "little"))
        return self._matches([], list(words), True)

    def _matches(self, states: list[int], roles: list[int], deep: bool) -> Answer[list[Remote]]:
        every, some, canonical_order, no_limit = 1, 2, 1, 0
        rule = [states, every, {}, every, roles, some if roles else every, [], every, False]
        reply = self.send("Collection.GetMatches", "(aiia{ss}iaiiasib)uib", rule, canonical_order, no_limit, deep)
        return Answer(reply, self._others, [])

    def related(self, relation: int) -> Answer[list[Remote]]:
        def targets(relations: list[Any]) -> list[Remote]:
            return [other for kind, found in relations if kind == relation for other in self._others(found)]

        return Answer(self.send("Accessible.GetRelationSet"), targets, [])

    @property
    def _coordinates(self) -> int:
        # GTK 4 answers 0, 0 for every screen position.
        return _WINDOW if self.app.toolkit == "gtk4" else _SCREEN

    def _property(self, member: str, signature: str, name: str, *value: Any) -> asyncio.Future[Message]:
        interface, name = name.split(".")
        arguments = (PREFIX + interface, name, *value)
        return self.app.channel.send(self.app.bus_name, self.path, PROPERTIES, member, signature, arguments)

    def _other(self, reference: tuple[str, str]) -> Remote | None:
        bus_name, path = reference
        if path == _NULL_PATH or not bus_name:
            return None
        app = self.app
        if bus_name != app.bus_name:  # Another process is plugged in here, as WebKit's pages are.
            app = app.plugs.setdefault(bus_name, Application(app.connection, bus_name, app.pid))
        return Remote(app, path)

    def _others(self, references: list[tuple[str, str]]) -> list[Remote]:
        return [other for reference in references if (other := self._other(reference))]


def _box(extents: tuple[int, int, int, int]) -> Box:
    x, y, width, height = extents
    return NOWHERE if x == _HIDDEN_POSITION or width <= 0 or height <= 0 else Box(x, y, width, height)


def _labels(found: dict[str, Any]) -> Labels:
    return Labels(*(found[name].value if name in found else empty for name, empty in _LABEL_DEFAULTS.items()))
