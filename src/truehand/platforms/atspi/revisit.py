"""Two narrower walks: back to one control, and on into what is scrolled out of view."""

import asyncio
from itertools import compress, pairwise

from truehand.names import plain
from truehand.platforms.atspi import large_containers, sheets
from truehand.platforms.atspi.describe import Handle
from truehand.platforms.atspi.items import Item, fetch, fetch_all
from truehand.platforms.atspi.placement import Surface
from truehand.platforms.atspi.remote import Remote
from truehand.platforms.atspi.vocabulary import Is, Role
from truehand.platforms.atspi.walk import SCROLLERS, Walk, may_float
from truehand.platforms.base import Window

_MOST_OBJECTS = 2000
_MOST_CHILDREN = 500
_MOST_NAMES = 12_000
_FEW_ENOUGH = 100
_ROW_DEPTH = 4
_UNSCROLLED = {Role.MENU, Role.POPUP_MENU, Role.SCROLL_BAR}


class Revisit(Walk):
    """Follows one route, so the control is cut and placed exactly as a whole read would have it."""

    value_characters = None

    def __init__(self, windows: list[Window], handle: Handle, *, with_siblings: bool) -> None:
        super().__init__(windows)
        self._handle = handle
        route = (handle.origin.top.remote, *handle.route[: -1 if with_siblings else None])
        self._next = dict(pairwise(route))

    def admit(self, item: Item, surface: Surface) -> bool:
        step = item.parent and self._next.get(item.parent.remote)
        on_route = step in (None, item.remote) or item.cell is not None or _is_in_select(item)
        return super().admit(item, surface) and on_route

    async def children(self, item: Item, surface: Surface) -> list[Item]:
        step = self._next.get(item.remote)
        # Which popup a menu is in, and which page of a GTK 4 stack is in front, can be told only from all the children.
        if step is None or may_float(item) or item.toolkit == "gtk4" or _is_in_select(item):
            return await super().children(item, surface)
        if self._handle.cell and item.remote == self._handle.remote:
            cell = await sheets.cell_at(item, self._handle.cell)
            return [cell] if cell else []
        child = await fetch(step, item)
        if not large_containers.is_table(item):
            return [child]
        child.leads_row = self._handle.leads_row
        headers = [header for header in await large_containers.column_headers(item) if header.remote != step]
        return [*headers, child]


class Offscreen(Walk):
    """Keeps what scrolling would reveal, up to a limit. A spreadsheet has no end, so it is left alone."""

    def __init__(self, windows: list[Window], sought: str = "") -> None:
        super().__init__(windows)
        self._sought = plain(sought)
        self._names_left = _MOST_NAMES
        self._allowance = _MOST_OBJECTS

    def admit(self, item: Item, surface: Surface) -> bool:
        shows = super().admit(item, surface)
        if shows and (item.web or not (item.parent and item.parent.hidden)):
            return True
        item.hidden = True
        item.box = surface.placement.place(item.extents)
        return self._could_scroll_in(item)

    async def children(self, item: Item, surface: Surface) -> list[Item]:
        if sheets.is_sheet(item):
            return []
        if self._sought and item.child_count > _FEW_ENOUGH:
            return await fetch_all(await self._holding_sought(item), item)
        if self._allowance <= 0:
            return []
        count = min(item.child_count, _MOST_CHILDREN, self._allowance)
        self._allowance -= count
        return await fetch_all(await large_containers.children_at(item.remote, range(count)), item)

    async def _holding_sought(self, item: Item) -> list[Remote]:
        """Asks only for names, which is far cheaper than describing each row."""
        found: list[Remote] = []
        for start in range(0, item.child_count, _MOST_CHILDREN):
            if self._names_left <= 0:
                break
            indices = range(start, min(start + _MOST_CHILDREN, item.child_count))
            children = await large_containers.children_at(item.remote, indices)
            holds = await asyncio.gather(*(self._holds_sought(child, _ROW_DEPTH) for child in children))
            found += compress(children, holds)
        return found[:_MOST_CHILDREN]

    async def _holds_sought(self, remote: Remote, depth: int) -> bool:
        self._names_left -= 1
        name, count = remote.get("Accessible.Name", ""), remote.get("Accessible.ChildCount", 0)
        # A row or a cell with a name has it from all that is inside.
        if await name or not depth or not 0 < await count <= _FEW_ENOUGH:
            return self._sought in plain(await name)
        return any(await asyncio.gather(*(self._holds_sought(child, depth - 1) for child in await remote.children())))

    def _could_scroll_in(self, item: Item) -> bool:
        parent = item.parent
        # Qt calls a cell that is scrolled away invisible. One in a hidden row or column has no size.
        is_visible = item.states & Is.VISIBLE or (
            item.toolkit == "qt" and item.role == Role.TABLE_CELL and item.extents.area
        )
        if parent is None or item.role in _UNSCROLLED or not is_visible:
            return False
        on_other_tab = parent.role == Role.PAGE_TAB and not parent.states & Is.SELECTED
        folded = not item.web and parent.role == Role.TOGGLE_BUTTON and not parent.states & Is.EXPANDED
        scrolls = any(above.role in SCROLLERS or large_containers.is_table(above) for above in item.ancestors())
        return scrolls and not on_other_tab and not folded


def _is_in_select(item: Item) -> bool:
    """Whether a page's list scrolls, and so whether its options are told at all, shows only by all of them."""
    return item.web and any(above.role == Role.COMBO_BOX for above in item.ancestors())
