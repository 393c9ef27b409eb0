"""The `Accessibility` protocol over AT-SPI: synchronous, with a deadline on everything."""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.nodes import Node, State
from truehand.platforms.atspi.remote import Remote
from truehand.platforms.atspi.session import Session, responds
from truehand.platforms.atspi.vocabulary import ARIA, Is, Role
from truehand.platforms.base import MenuEntry, NodeAction, Tree, Window
from truehand.platforms.dbus import BusThread


class AtSpi:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._thread = BusThread("Accessibility")
        self._session = Session(environ)

    def enable(self) -> None:
        with contextlib.suppress(TruehandError):
            self._thread.run(self._session.enable(), 5)

    def close(self) -> None:
        self._thread.close()

    def read(self, windows: Sequence[Window]) -> Tree:
        try:
            return self._thread.run(self._read(windows), 1.45)
        except TruehandError as error:
            return Tree(notes=(f"{error} Accessibility needs the at-spi2-core package.",))

    async def _read(self, windows: Sequence[Window]) -> Tree:
        nodes: list[Node] = []
        for app in await self._session.applications():
            own = [window for window in windows if window.pid == app.pid]
            if own and await responds(app):
                for top in await app.root.children():
                    title = await top.get("Accessible.Name", "")
                    if window := next((w for w in own if w.title == title), None):
                        nodes += await self._walk(top, window, [w for w in own if w.kind == "popup"], window.box)
        return Tree(tuple(nodes))

    async def _walk(self, remote: Remote, window: Window, popups: list[Window], clip: Box) -> list[Node]:
        bits = await remote.states()
        if not bits & Is.SHOWING:
            return []
        role, box, labels = await asyncio.gather(remote.role(), remote.extents(), remote.labels())
        nodes = []
        if role in ARIA and box.overlaps(clip):
            flags: dict[State, int] = {
                "focused": Is.FOCUSED, "checked": Is.CHECKED, "selected": Is.SELECTED, "editable": Is.EDITABLE,
                "multiline": Is.MULTI_LINE,
            }  # fmt: skip
            states = {name for name, bit in flags.items() if bits & bit}
            if role == Role.PASSWORD_TEXT:
                states.add("password")
            value = await remote.ask("Text.GetText", "", "ii", 0, -1) if role in (Role.TEXT, Role.ENTRY) else None
            nodes.append(
                Node(role=ARIA[role], name=labels.name.strip(), box=box.intersect(clip), source="accessibility",
                     value=value, states=frozenset(states), window=window.id, handle=remote)
            )  # fmt: skip
        if 0 < labels.child_count < 500:
            if role == Role.MENU:
                if not popups:
                    return nodes
                window, clip = popups[0], popups[0].box
            below = await asyncio.gather(*(self._walk(c, window, popups, clip) for c in await remote.children()))
            nodes += [node for found in below for node in found]
        return nodes

    def refresh(self, node: Node) -> Node | None:
        remote = node.handle
        assert isinstance(remote, Remote)
        whole = Window(id=node.window, title="", app="", pid=0, box=node.box, frame=node.box)
        found = self._thread.run(self._walk(remote, whole, [], Box(-(10**5), -(10**5), 10**6, 10**6)), 1.5)
        return found[0] if found else None

    def offscreen(self, window: Window) -> list[Node]:
        raise TruehandError("unavailable", "Listing what is out of view is not built yet.")

    def menus(self, window: Window) -> list[MenuEntry]:
        raise TruehandError("unavailable", "Listing menus is not built yet.")

    def perform(self, node: Node, action: NodeAction, value: str = "") -> None:
        raise TruehandError("unavailable", "Accessibility actions are not built yet.")
