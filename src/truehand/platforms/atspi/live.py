"""Keeps each window's tree between reads, and asks again only about what has gone stale.

No toolkit reports every change, and not every change shows. So an object is stale if an event names it, or if pixels
changed where it lies. Its ancestors are read again with it, and each of their other children is asked where it is: that
finds what slid along under pixels that look the same.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from weakref import WeakValueDictionary

from truehand.geometry import Box
from truehand.nodes import Node
from truehand.platforms.atspi import toplevels
from truehand.platforms.atspi.describe import Origin, describe
from truehand.platforms.atspi.details import add_details, has_details
from truehand.platforms.atspi.events import Listener
from truehand.platforms.atspi.items import Item, fetch
from truehand.platforms.atspi.placement import Placement
from truehand.platforms.atspi.remote import Application, Remote
from truehand.platforms.atspi.vocabulary import Is, Role
from truehand.platforms.atspi.walk import Surface, Walk, may_float, needs_visit
from truehand.platforms.base import Window
from truehand.platforms.dbus import Connection

Described = list[tuple[Origin, list[Node]]]

PAGE_LAG_SECONDS = 1.0
"""A browser's tree follows its pixels by up to half a second, and sends no event for a move."""
_LINE_HEIGHT, _OVERHANG = 64, 16
"""A change in and around something as low as a line of text is taken to be that thing's own."""
_MOST_BOXES = 64
_MOST_APPEARED = 200
_MOST_WINDOWS = 32
_POPUP_OWNERS = {Role.MENU_BAR, Role.MENU_ITEM, Role.COMBO_BOX}


class KeptTrees:
    """Any thread may call `invalidate`. The rest runs on the bus's thread."""

    def __init__(self, connect: Callable[[], Awaitable[Connection]]) -> None:
        self._trees: dict[int, _KeptTree] = {}
        self._listener = Listener(connect, self._trees.clear)
        self._reading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._redrawn: dict[int, set[Box]] = {}
        self._redrawn_lock = threading.Lock()

    def invalidate(self, window: int, boxes: Sequence[Box]) -> None:
        with self._redrawn_lock:
            if (redrawn := self._redrawn.get(window)) is not None:
                self._redrawn[window] = _merged({*redrawn, *boxes})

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

    def _tree_of(self, top: Item, window: Window, placement: Placement) -> "_KeptTree":
        tree = self._trees.pop(window.id, None)
        if tree is None or tree.place != (top.remote, window.box, placement):
            tree = _KeptTree(top, window, placement)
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
        reported: set[str] | None = None
        try:
            heard = await self._listener.take(app)
            if heard and len(heard.appeared) <= _MOST_APPEARED:
                parents = [Remote(app, path).parent() for path in heard.appeared]
                reported = heard.changed | {parent.path for answer in parents if (parent := await answer)}
        finally:
            for tree in self._trees.values():
                if tree.app.bus_name == app.bus_name:
                    tree.discard(
                        item for item in tree.items.values() if reported is None or item.remote.path in reported
                    )


class _KeptTree:
    """One window's."""

    def __init__(self, top: Item, window: Window, placement: Placement) -> None:
        self.place = (top.remote, window.box, placement)
        self.app = top.remote.app
        self.items: dict[Remote, Item] = {}
        """Those that still hold, each with everything below it."""
        self._window = window
        self._origin: Origin | None = None
        self._nodes: list[Node] | None = None
        self._had_popups = False
        self._lagging = {window.box: time.monotonic()}
        """Where a page's tree may still be behind its pixels, and since when."""

    def discard(self, stale: Iterable[Item]) -> None:
        stale = list(stale)
        # A control is named by a label that lies elsewhere.
        if names := [item.name for item in stale if item.role == Role.LABEL]:
            stale += [item for item in self.items.values() if item.label and any(n in item.label for n in names)]
        for item in stale:
            if self.items.pop(item.remote, None):
                for above in item.ancestors():
                    self.items.pop(above.remote, None)

    def discard_redrawn(self, redrawn: set[Box], windows: Sequence[Window]) -> None:
        now = time.monotonic()
        in_pages = _merged({*redrawn, *self._lagging})
        recent = {box: since for box, since in self._lagging.items() if now - since < PAGE_LAG_SECONDS}
        self._lagging = recent | dict.fromkeys(redrawn, now)
        if len(self._lagging) > _MOST_BOXES:
            self._lagging = {Box.around(self._lagging): now}
        under = [item for item in self.items.values() if _touches(_extent(item), in_pages if item.web else redrawn)]
        # A page draws children outside their parent, so one that was out of view can slide in anywhere.
        lines = [item.box.grown(_OVERHANG) for item in under if not item.children and item.box.height <= _LINE_HEIGHT]
        if loose := {box for box in in_pages if not any(line.encloses(box) for line in lines)}:
            under += [item for item in self.items.values() if _has_unlisted(item) and _touches(_clip(item), loose)]
        self.discard(under)
        # Nobody watches the pixels of a menu, so whatever may lead to one is read each time that one is open.
        has_popups = any(window.kind == "popup" for window in windows)
        if has_popups or self._had_popups:
            self.discard(item for item in self.items.values() if item.window != self._window.id or _may_open(item))
        self._had_popups = has_popups

    async def update(self, top: Item, window: Window, placement: Placement, windows: Sequence[Window]) -> None:
        focused = [item for item in self.items.values() if item.states & Is.FOCUSED]
        # Keys go there, so it is always read afresh.
        for item, now in zip(focused, await asyncio.gather(*map(_read_again, focused)), strict=True):
            if not now.states & Is.FOCUSED:
                # Neither an event nor a pixel told of this, so nothing tells where the focus went.
                self.items.clear()
            elif _facts(now) != _facts(item):
                self.discard([item])
        if (old := self.items.pop(top.remote, None)) and _facts(old) == _facts(top):
            self.items[top.remote] = old
            return
        walk = _PartialWalk(windows, self.items)
        self._origin, surface = toplevels.begin(top, window, placement, walk)
        self._nodes = None
        try:
            await walk.descend(top, surface)
        except asyncio.CancelledError:
            self.items |= {item.remote: item for item in top.descendants() if item.read_in or not needs_visit(item)}
            raise
        self.items = {item.remote: item for item in (top, *top.descendants())}

    def described(self) -> tuple[Origin, list[Node]] | None:
        if self._origin is None:
            return None
        if self._nodes is None:
            self._nodes = describe(self._origin)
        return self._origin, self._nodes


class _PartialWalk(Walk):
    """Turns back at each item that was kept."""

    def __init__(self, windows: Sequence[Window], kept: dict[Remote, Item]) -> None:
        super().__init__(windows)
        self._kept = kept

    async def children(self, item: Item, surface: Surface) -> list[Item]:
        item.kept = self._kept
        try:
            return await super().children(item, surface)
        finally:
            item.kept = None

    async def _visit(self, item: Item, surface: Surface, depth: int) -> None:
        place = (surface.window.id, surface.placement, surface.clip)
        if item.read_in != place:
            item.read_in, item.children = None, []
            await super()._visit(item, surface, depth)
            item.read_in = place


def _extent(item: Item) -> Box:
    """Where the item or its children are drawn. Some containers have no size of their own."""
    return item.box if item.box.area else _clip(item)


def _clip(item: Item) -> Box:
    return item.read_in[2] if item.read_in else item.box


def _has_unlisted(item: Item) -> bool:
    return item.web and len(item.children) < item.child_count


def _touches(box: Box, others: Iterable[Box]) -> bool:
    # Asked of every item at every read, for which `Box.overlaps` is too slow.
    left, top, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
    return any(x < right and y < bottom and x + width > left and y + height > top for x, y, width, height in others)


def _may_open(item: Item) -> bool:
    # GTK 4 hangs a popover under whichever widget it points at.
    return item.role in _POPUP_OWNERS or may_float(item) or item.toolkit == "gtk4"


async def _read_again(item: Item) -> Item:
    now = await fetch(item.remote, item.parent)
    if item.cell:
        now.text = item.text
    elif has_details(now):
        await add_details(now, Walk.value_characters)
    return now


def _facts(item: Item) -> object:
    return item.role, item.states, item.extents, item.name, item.description, item.child_count, item.text


def _merged(boxes: set[Box]) -> set[Box]:
    return boxes if len(boxes) <= _MOST_BOXES else {Box.around(boxes)}
