"""Two narrower walks: back to one control, and on into what is scrolled out of view."""

from itertools import pairwise

from truehand.platforms.atspi import large_containers, sheets
from truehand.platforms.atspi.describe import Handle
from truehand.platforms.atspi.items import Item, fetch, fetch_all
from truehand.platforms.atspi.vocabulary import Is, Role
from truehand.platforms.atspi.walk import SCROLLERS, Surface, Walk, may_float
from truehand.platforms.base import Window

_MOST_OBJECTS = 2000
_MOST_CHILDREN = 500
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
        on_route = step in (None, item.remote) or item.cell is not None
        return super().admit(item, surface) and on_route

    async def children(self, item: Item, surface: Surface) -> list[Item]:
        step = self._next.get(item.remote)
        # Which popup a menu is in, and which page of a GTK 4 stack is in front, can be told only from all the children.
        if step is None or may_float(item) or item.toolkit == "gtk4":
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

    def __init__(self, windows: list[Window]) -> None:
        super().__init__(windows)
        self._allowance = _MOST_OBJECTS

    def admit(self, item: Item, surface: Surface) -> bool:
        shows = super().admit(item, surface)
        if shows and (item.web or not (item.parent and item.parent.hidden)):
            return True
        item.hidden = True
        item.box = surface.placement.place(item.extents)
        return self._could_scroll_in(item)

    async def children(self, item: Item, surface: Surface) -> list[Item]:
        if sheets.is_sheet(item) or self._allowance <= 0:
            return []
        count = min(item.child_count, _MOST_CHILDREN, self._allowance)
        self._allowance -= count
        return await fetch_all(await large_containers.children_at(item.remote, range(count)), item)

    def _could_scroll_in(self, item: Item) -> bool:
        parent = item.parent
        if parent is None or item.role in _UNSCROLLED or not item.states & Is.VISIBLE:
            return False
        on_other_tab = parent.role == Role.PAGE_TAB and not parent.states & Is.SELECTED
        folded = not item.web and parent.role == Role.TOGGLE_BUTTON and not parent.states & Is.EXPANDED
        scrolls = any(above.role in SCROLLERS or large_containers.is_table(above) for above in item.ancestors())
        return scrolls and not on_other_tab and not folded
