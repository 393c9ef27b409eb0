"""Keeps the trees of the windows that are looked at, and hands each one its events and its changed pixels."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Sequence
from weakref import WeakValueDictionary

from truehand.geometry import Box
from truehand.nodes import Node
from truehand.platforms.atspi import toplevels
from truehand.platforms.atspi.describe import Origin
from truehand.platforms.atspi.events import ChangedObjects, Listener
from truehand.platforms.atspi.items import Item
from truehand.platforms.atspi.kept_tree import KeptTree, few_boxes
from truehand.platforms.atspi.placement import Placement
from truehand.platforms.atspi.remote import Application, Remote
from truehand.platforms.base import Window
from truehand.platforms.dbus import Connection

Described = list[tuple[Origin, list[Node]]]

_MOST_APPEARED = 200
_MOST_WINDOWS = 32


class KeptTrees:
    """Any thread may call `invalidate` and `lagging_tree`. The rest runs on the bus's thread."""

    def __init__(self, connect: Callable[[], Awaitable[Connection]]) -> None:
        self._trees: dict[int, KeptTree] = {}
        self._listener = Listener(connect, self._trees.clear)
        self._reading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._redrawn: dict[int, set[Box]] = {}
        self._redrawn_lock = threading.Lock()

    def invalidate(self, window: int, boxes: Sequence[Box]) -> None:
        with self._redrawn_lock:
            if (redrawn := self._redrawn.get(window)) is not None:
                self._redrawn[window] = few_boxes({*redrawn, *boxes})

    def lagging_tree(self, window: int) -> KeptTree | None:
        tree = self._trees.get(window)
        return tree if tree and tree.app.toolkit == "chromium" else None

    async def read(self, app: Application, windows: list[Window], found: Described) -> None:
        """Adds to `found` even when it is cut short. The next read then goes on from where this one got to."""
        async with self._reading.setdefault(app.bus_name, asyncio.Lock()):
            pairs, _ = await asyncio.gather(toplevels.match(app, windows), self._discard_reported(app))
            trees = [self._tree_of(*pair) for pair in pairs]
            for tree, (_, window, _) in zip(trees, pairs, strict=True):
                tree.discard_redrawn(self._take_redrawn(window.id), windows)
            try:
                await asyncio.gather(*(tree.update(*pair, windows) for tree, pair in zip(trees, pairs, strict=True)))
            finally:
                found += [described for tree in trees if (described := tree.described())]

    def _tree_of(self, top: Item, window: Window, placement: Placement) -> KeptTree:
        tree = self._trees.pop(window.id, None)
        if tree is None or tree.place != (top.remote, window.box, placement):
            tree = KeptTree(top, window, placement)
        if window.kind != "popup":
            self._trees[window.id] = tree
        if len(self._trees) > _MOST_WINDOWS:
            del self._trees[next(iter(self._trees))]
        return tree

    def _take_redrawn(self, window: int) -> set[Box]:
        with self._redrawn_lock:
            redrawn = self._redrawn.get(window, set())
            self._redrawn = {kept: set() if kept == window else self._redrawn.get(kept, set()) for kept in self._trees}
            return redrawn

    async def _discard_reported(self, app: Application) -> None:
        reported: ChangedObjects | None = None
        cursors: dict[str, str] = {}
        try:
            heard = await self._listener.take(app)
            if heard and len(heard.appeared) <= _MOST_APPEARED:
                parents = [Remote(app, path).parent() for path in heard.appeared]
                heard.changed |= {parent.path for answer in parents if (parent := await answer)}
                names = {table: Remote(app, cell).get("Accessible.Name", "") for table, cell in heard.cursors.items()}
                cursors = {table: await name for table, name in names.items()}
                heard.changed.update(heard.cursors.values())
                reported = heard
        finally:
            for tree in self._trees.values():
                if tree.app.bus_name == app.bus_name:
                    tree.discard_reported(reported, cursors)
