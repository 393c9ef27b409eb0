"""One window's tree between reads. Only what has gone stale is asked about again.

No toolkit reports every change, and not every change shows. So an object is stale if an event names it, or if pixels
changed where it lies. Each of its children is then asked where it is, and if it has moved itself, its parent is stale
too: that finds what slid along under pixels that look the same. The containers further up are not asked anything.
"""

import asyncio
import operator
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields

from truehand import cell_addresses
from truehand.geometry import Box
from truehand.nodes import Node
from truehand.platforms.atspi import large_containers, sheets, toplevels
from truehand.platforms.atspi.describe import Origin, describe
from truehand.platforms.atspi.details import add_details, has_details
from truehand.platforms.atspi.events import ChangedObjects
from truehand.platforms.atspi.items import Item, KnownCells, fetch
from truehand.platforms.atspi.placement import Placement, Surface
from truehand.platforms.atspi.remote import Remote
from truehand.platforms.atspi.vocabulary import ARIA, Is, Role
from truehand.platforms.atspi.walk import Walk, may_float, needs_visit
from truehand.platforms.base import Window

_PAGE_LAG_SECONDS = 1.0
"""A browser's tree follows its pixels by up to half a second, and sends no event for a move."""
_LINE_HEIGHT, _OVERHANG = 64, 16
"""A change in and around something as low as a line of text is taken to be that thing's own."""
_SLIVER = 6
_MOST_BOXES = 64
_MANY = 20
_POPUP_OWNERS = {Role.MENU_BAR, Role.MENU_ITEM, Role.COMBO_BOX}
_PAGE_HOLDERS = {Role.INTERNAL_FRAME, Role.DOCUMENT_WEB}
_FIELDS = [field.name for field in fields(Item)]
_own_facts = operator.attrgetter("role", "states", "extents", "name", "description", "child_count", "text")
_way_back = operator.attrgetter("route", "leads_row", "in_page")


class KeptTree:
    def __init__(self, top: Item, window: Window, placement: Placement) -> None:
        self.place = (top.remote, window.box, placement)
        self.app = top.remote.app
        self._window = window
        self._last: dict[Remote, Item] = {}
        """Every item of the last walk."""
        self._valid: dict[Remote, Item] = {}
        """Those that still hold, each with everything below it."""
        self._passed: dict[Remote, Item] = {}
        """Containers that still hold, with the list of their children, though something below them is stale."""
        self._sheets: dict[Remote, KnownCells] = {}
        self._origin: Origin | None = None
        self._nodes: list[Node] = []
        self._is_described = False
        self._had_popups = False
        self._lagging = {window.box: time.monotonic()}
        """Where a page's tree may still be behind its pixels, and since when."""
        self._doubted: list[Item] = []
        """What lies in a large such place that was read since it changed."""

    def discard_reported(self, reported: ChangedObjects | None, cursors: Mapping[str, str]) -> None:
        """None if events may have been missed. `cursors` names the cell that each table's cursor went to."""
        if reported is None:
            self._discard_all()
            return
        self._discard(item for path in reported.changed if (item := self._last.get(Remote(self.app, path))))
        for path, name in cursors.items():
            # Calc tells of the move before it draws it.
            table = Remote(self.app, path)
            if (known := self._sheets.get(table)) and (place := cell_addresses.position(name)):
                sheets.forget_one(table, known, place)
                # A cell that the sheet has forgotten stays listed until the next walk.
                listed = self._last[table].children if table in self._last else []
                self._discard(cell for cell in (*listed, *known.cells.values()) if cell and cell.states & sheets.MARKED)
        for table in (Remote(self.app, path) for path in reported.refilled):
            if known := self._sheets.get(table):
                sheets.forget_filled(table, known)
            elif table in self._last:
                self._discard(self._last[table].descendants())

    def discard_redrawn(self, redrawn: set[Box], windows: Sequence[Window]) -> None:
        items, self._doubted = self._last.values(), []
        for known in self._sheets.values():
            sheets.forget_under(known, redrawn)
        if in_pages := self._with_lagging(redrawn):
            extents = {item: _extent(item) for item in items}
            has_page = any(item.web for item in items)
            under: list[Item] = []
            lines: list[Box] = []
            for box in {*redrawn, *(in_pages if has_page else ())}:
                found = [item for item in _under(box, extents) if box in (in_pages if item.web else redrawn)]
                lines += [item.box.grown(_OVERHANG) for item in found if _is_line(item)]
                is_read_again_later = box in self._lagging and box not in redrawn
                (self._doubted if is_read_again_later and len(found) > _MANY else under).extend(found)
            # A page draws children outside their parent, so one that was out of view can slide in anywhere.
            if loose := [box for box in in_pages if not _is_within(box, lines)]:
                under += [item for item in items if _has_unlisted(item) and any(map(_clip(item).overlaps, loose))]
            self._discard(under)
        # A browser describes a page some time after it shows it, and sends no event.
        self._discard(item for item in items if not item.children and _may_hold_page(item))
        # Nobody watches the pixels of a menu, so whatever may lead to one is read each time that one is open.
        has_popups = any(window.kind == "popup" for window in windows)
        if has_popups or self._had_popups:
            self._discard(item for item in items if item.window != self._window.id or _may_open(item))
        self._had_popups = has_popups

    async def update(self, top: Item, window: Window, placement: Placement, windows: Sequence[Window]) -> None:
        await asyncio.gather(self._check_focus(), self._check_pages(), self._check_doubted())
        if (old := self._last.get(top.remote)) and _own_facts(old) != _own_facts(top):
            self._discard([old])
        if top.remote in self._valid:
            return
        renewed = await self._read_stale_roots()
        passed, self._passed = self._passed, {}
        walk = _PartialWalk(windows, self._valid, passed, renewed, self._sheets)
        top = passed.get(top.remote, top)
        origin, surface = toplevels.begin(top, window, placement, walk)
        self._origin, self._is_described = self._origin or origin, False
        try:
            await (walk.pass_through(top, 0) if top.remote in passed else walk.descend(top, surface))
        except BaseException:
            # What was finished is kept, so that a slow app is read whole over several looks.
            reached = [item for item in self._merged(top).descendants() if item.remote in walk.reached]
            self._valid |= {item.remote: item for item in reached if item.read_in or not needs_visit(item)}
            self._last |= {item.remote: item for item in (self._origin.top, *self._origin.top.descendants())}
            raise
        top = self._merged(top)
        self._last = {item.remote: item for item in (top, *top.descendants())}
        self._valid = dict(self._last)
        self._sheets = {remote: known for remote, known in self._sheets.items() if remote in self._last}

    async def catch_up(self) -> None:
        """Chromium holds a page's changes back for 150 ms or more, but hands them over at once for a hit test."""
        pages = [item for item in self._last.values() if item.role == Role.DOCUMENT_WEB]
        for answer in [page.remote.child_at(*page.extents.center) for page in pages]:
            await answer

    def described(self) -> tuple[Origin, list[Node]] | None:
        if self._origin is None:
            return None
        if not self._is_described:
            nodes, self._is_described = describe(self._origin), True
            # Sight skips its own work when it is given the same objects again.
            if len(nodes) != len(self._nodes) or not all(map(_is_same, nodes, self._nodes)):
                self._nodes = nodes
        return self._origin, self._nodes

    def _discard(self, stale: Iterable[Item]) -> None:
        stale = list(stale)
        # A control is named by a label that lies elsewhere.
        if names := [item.name for item in stale if item.role == Role.LABEL]:
            stale += [item for item in self._last.values() if item.label and any(n in item.label for n in names)]
        for item in stale:
            if item.cell and item.parent and (known := self._sheets.get(item.parent.remote)):
                known.cells.pop(item.cell, None)
            self._passed.pop(item.remote, None)
            if self._valid.pop(item.remote, None):
                for above in item.ancestors():
                    if self._valid.pop(above.remote, None) and _is_container(above):
                        self._passed[above.remote] = above

    async def _read_stale_roots(self) -> dict[Remote, Item]:
        """The stale children of containers that hold. The container of one that has moved holds no longer."""
        renewed: dict[Remote, Item] = {}
        shaken: set[Remote] = set()
        while stale := [
            child
            for container in self._passed.values()
            for child in container.children
            if not any(child.remote in known for known in (self._valid, self._passed, renewed))
        ]:
            fresh = await asyncio.gather(*(fetch(item.remote, item.parent) for item in stale))
            for old, new in zip(stale, fresh, strict=True):
                renewed[old.remote] = new
                # One with no size of its own cannot tell whether it has moved with its children.
                if old.parent and (_place(old) != _place(new) or (old.remote in shaken and not new.extents.area)):
                    self._passed.pop(old.parent.remote, None)
                    shaken.add(old.parent.remote)
        return renewed

    def _discard_all(self) -> None:
        self._valid.clear()
        self._passed.clear()
        self._sheets.clear()

    def _with_lagging(self, redrawn: set[Box]) -> set[Box]:
        """A place stays stale in a page until a read has begun a whole lag after it changed."""
        now = time.monotonic()
        stale = few_boxes({*redrawn, *self._lagging})
        recent = {box: since for box, since in self._lagging.items() if now - since < _PAGE_LAG_SECONDS}
        self._lagging = recent | dict.fromkeys(redrawn, now)
        if len(self._lagging) > _MOST_BOXES:
            self._lagging = {Box.around(self._lagging): now}
        return stale

    async def _check_focus(self) -> None:
        """Keys go to the focused control, so it is always read afresh."""
        focused = [item for item in (*self._valid.values(), *self._passed.values()) if item.states & Is.FOCUSED]
        for item, now in zip(focused, await asyncio.gather(*map(_read_again, focused)), strict=True):
            if not now.states & Is.FOCUSED:
                # Neither an event nor a pixel told of this, so nothing tells where the focus went.
                self._discard_all()
            elif _own_facts(now) != _own_facts(item):
                self._discard([item])

    async def _check_pages(self) -> None:
        """Chromium may put another page in a page's place with no event, while the old one goes on answering.

        So it puts a page's question in the place of all that is in the window.
        """
        pages = [item for item in self._last.values() if item.role == Role.DOCUMENT_WEB]
        pages += self._origin.top.children if self._origin and self.app.toolkit == "chromium" else []
        for page, holder, inside in [(p, p.parent, p.parent.remote.children()) for p in pages if p.parent]:
            if page.remote not in await inside:
                self._discard([holder, page])

    async def _check_doubted(self) -> None:
        """Asking whether the tree has caught up since takes a fraction of the time that reading it again does."""
        doubted = [item for item in dict.fromkeys(self._doubted) if item.remote in self._valid]
        asked = [(item.remote.extents(), item.remote.get("Accessible.ChildCount", 0)) for item in doubted]
        now = [(await extents, await count) for extents, count in asked]
        has_moved = [extents for extents, _ in now] != [item.extents for item in doubted]
        self._discard(
            item for item, (_, count) in zip(doubted, now, strict=True) if has_moved or count != item.child_count
        )

    def _merged(self, new: Item) -> Item:
        """Moves what was read into the containers of the last walk, to which the nodes that are kept refer."""
        old = self._last.get(new.remote)
        if old and old is not new and not new.cell:
            if _own_facts(old) != _own_facts(new) or old.label != new.label or _above(old) != _above(new):
                for below in old.descendants():
                    below.described = None
            for name in _FIELDS:
                setattr(old, name, getattr(new, name))
            new = old
        new.children = [self._merged(child) for child in new.children]
        for child in new.children:
            child.parent = new
        return new


class _PartialWalk(Walk):
    """Turns back at each item that was kept."""

    def __init__(
        self,
        windows: Sequence[Window],
        valid: dict[Remote, Item],
        passed: dict[Remote, Item],
        renewed: dict[Remote, Item],
        cells: dict[Remote, KnownCells],
    ) -> None:
        super().__init__(windows)
        self.reached: set[Remote] = set()
        self._kept, self._renewed, self._cells = valid | passed, renewed, cells
        self._passed = {item: item.read_in for item in passed.values()}
        for item in self._passed:
            item.read_in = item.described = None

    def admit(self, item: Item, surface: Surface) -> bool:
        self.reached.add(item.remote)
        return super().admit(item, surface)

    async def pass_through(self, container: Item, depth: int) -> None:
        """Goes on to its stale children, which lie where they did."""
        visits = []
        for index, child in enumerate(container.children):
            assert child.surface
            if child.remote not in self._kept:
                container.children[index] = new = self._renewed[child.remote]
                self.admit(new, child.surface)
                visits += [self._visit(new, child.surface, depth + 1)] if needs_visit(new) else []
            elif child in self._passed:
                visits.append(self._visit(child, child.surface, depth + 1))
        if container.role == Role.DOCUMENT_WEB:  # A page may change its address and report nothing.
            visits.append(add_details(container, self.value_characters))
        await (visits[0] if len(visits) == 1 else asyncio.gather(*visits))

    async def children(self, item: Item, surface: Surface) -> list[Item]:
        item.kept = self._kept
        try:
            if sheets.is_sheet(item):
                known = self._cells.setdefault(item.remote, KnownCells())
                return await sheets.cells_in_view(item, surface.placement, surface.clip, known)
            return await super().children(item, surface)
        finally:
            item.kept = None

    def _is_unread(self, item: Item, surface: Surface) -> bool:
        return item.read_in != (surface.window.id, surface.placement, surface.clip) and needs_visit(item)

    async def _visit(self, item: Item, surface: Surface, depth: int) -> None:
        place = (surface.window.id, surface.placement, surface.clip)
        if self._passed.get(item) == place:
            await self.pass_through(item, depth)
        elif item.read_in != place:
            item.read_in, item.described, item.children = None, None, []
            await super()._visit(item, surface, depth)
        item.read_in = place


def few_boxes(boxes: set[Box]) -> set[Box]:
    return boxes if len(boxes) <= _MOST_BOXES else {Box.around(boxes)}


def _is_same(new: Node, old: Node) -> bool:
    return new is old or (new == old and _way_back(new.handle) == _way_back(old.handle))


def _above(item: Item) -> Remote | None:
    return item.parent.remote if item.parent else None


def _under(box: Box, extents: Mapping[Item, Box]) -> list[Item]:
    """What lies there, but for the containers around something that holds all of it."""
    top, bottom = box.y, box.bottom
    under = [item for item, own in extents.items() if own.y < bottom and own.y + own.height > top and own.overlaps(box)]
    around: set[Item] = set()
    for item in under:
        parent = item.parent if item.box.encloses(box) else None
        while parent and parent not in around:
            around.add(parent)
            parent = parent.parent
    return [item for item in under if not (item in around and _is_container(item))]


def _is_container(item: Item) -> bool:
    """Whether nothing that is told of it depends on what is inside, and its children can be read one by one."""
    # GTK 4 shows which page of a stack is in front only to a hit test.
    if item.toolkit == "gtk4" or may_float(item) or large_containers.is_table(item) or sheets.is_sheet(item):
        return False
    return item.role == Role.DOCUMENT_WEB or (ARIA.get(item.role) in (None, "document") and item.text is None)


def _place(item: Item) -> object:
    return item.role, item.showing, item.extents, bool(item.child_count)


def _extent(item: Item) -> Box:
    """Where the item or its children are drawn. Some containers have no size of their own."""
    if not (item.box.width and item.box.height):
        return _clip(item)
    # Of a bar that is sliding in, the first sliver may keep its colour, so that only the pixels beside it change.
    return item.box.grown(2) if min(item.box[2:]) <= _SLIVER else item.box


def _clip(item: Item) -> Box:
    return item.read_in[2] if item.read_in else item.box


def _is_line(item: Item) -> bool:
    return item.box.height <= _LINE_HEIGHT and bool(item.states & Is.FOCUSABLE or not item.children)


def _is_within(box: Box, lines: Sequence[Box]) -> bool:
    """Whether it lies in one of them, or in several side by side."""
    level = sorted(line for line in lines if line.y <= box.y and box.bottom <= line.bottom)
    reached = box.x
    for line in level:
        reached = max(reached, line.right) if line.x <= reached else reached
    return reached >= box.right


def _has_unlisted(item: Item) -> bool:
    return item.web and len(item.children) < item.child_count


def _may_hold_page(item: Item) -> bool:
    """In Chromium, an empty panel is all there is between one page and the next."""
    is_pane = item.toolkit == "chromium" and not item.web and min(item.box[2:]) > _LINE_HEIGHT
    return is_pane or item.role in _PAGE_HOLDERS


def _may_open(item: Item) -> bool:
    # GTK 4 hangs a popover under whichever widget it points at.
    return item.role in _POPUP_OWNERS or may_float(item) or item.toolkit == "gtk4"


async def _read_again(item: Item) -> Item:
    now = await fetch(item.remote, item.parent)
    if item.cell:
        if not now.states and item.parent:  # Its object has lapsed.
            now = await sheets.cell_at(item.parent, item.cell) or now
        now.text = item.text
    elif has_details(now):
        await add_details(now, Walk.value_characters)
    return now
