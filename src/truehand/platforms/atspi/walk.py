"""Goes down a window's tree, many branches at once, and turns back wherever nothing shows."""

import asyncio
from collections.abc import Sequence

from truehand.geometry import Box
from truehand.platforms.atspi import large_containers, sheets
from truehand.platforms.atspi.details import add_details, has_details
from truehand.platforms.atspi.items import Item, fetch, fetch_all, outline
from truehand.platforms.atspi.placement import Placement, Surface, find_popup
from truehand.platforms.atspi.remote import Remote
from truehand.platforms.atspi.vocabulary import Is, Role
from truehand.platforms.base import Window

_DEEPEST = 120
_FEW = 3
_THIN_BAR = 10
_SCROLL_BAR = 16
"""Logical pixels: the width of a classic one."""
_LAST_SIBLINGS = 6

SCROLLERS = {Role.SCROLL_PANE, Role.VIEWPORT, Role.DOCUMENT_WEB, Role.DOCUMENT_FRAME, Role.DOCUMENT_TEXT}
_FLOATING = {Role.MENU, Role.POPUP_MENU, Role.WINDOW, Role.DIALOG, Role.ALERT}
_LEAVES = {Role.SCROLL_BAR, Role.SLIDER, Role.SEPARATOR, Role.PROGRESS_BAR, Role.PASSWORD_TEXT, Role.TERMINAL}


class Walk:
    """Fills in `children` as it goes, so a walk that is cut short still leaves what it found."""

    value_characters: int | None = 2000

    def __init__(self, windows: Sequence[Window]) -> None:
        self.windows = windows

    async def descend(self, item: Item, surface: Surface, depth: int = 0) -> None:
        if item.role in _LEAVES or not item.child_count or depth > _DEEPEST or self._is_shut(item):
            return
        if item.role in SCROLLERS or large_containers.is_table(item):
            surface = surface._replace(clip=item.box, is_web_pane=item.web)
        children = await self.children(item, surface)
        if may_float(item):
            surface = self._popup_surface(item, children, surface)
        elif await _cuts_off(item, children):
            surface = surface._replace(clip=item.box, is_web_pane=item.web)
        whole, surface = surface, _inside_scroll_bars(item, children, surface)
        below_headers = _below_headers(item, children, surface)
        visits = []
        for child in children:
            own = below_headers if child.role == Role.TABLE_CELL else _surface_of(child, surface)
            own = whole if child.role == Role.SCROLL_BAR else own
            if self.admit(child, own):
                item.children.append(child)
                if self._is_unread(child, own):
                    visits.append(self._visit(child, own, depth + 1))
        await asyncio.gather(*visits)
        if item.toolkit == "gtk4" and item.role == Role.PANEL:
            # Only now: a hit test finds nothing that has not been visited.
            behind = await _pages_behind(children)
            item.children = [child for child in item.children if child not in behind]

    def _is_unread(self, item: Item, surface: Surface) -> bool:
        return needs_visit(item)

    def _is_shut(self, item: Item) -> bool:
        """Menus hold most of an app's objects."""
        no_popup = not any(window.kind == "popup" for window in self.windows)
        return item.is_menu_title and item.toolkit in ("gtk3", "gail") and no_popup and not item.states & Is.SELECTED

    def admit(self, item: Item, surface: Surface) -> bool:
        """Places the item, and says whether it or anything in it may show."""
        item.window, item.placement, item.surface = surface.window.id, surface.placement, surface
        whole = surface.placement.place(item.extents)
        item.box = whole.intersect(_clip_for(item, whole, surface))
        if not item.showing:
            return False
        if item.extents.area:
            return bool(item.box.area) or may_float(item)
        # Some containers have no size of their own. LibreOffice keeps a second menu bar, which is never drawn.
        return item.child_count > 0 and item.role in (Role.PANEL, Role.FILLER, Role.SECTION, Role.MENU, Role.PAGE_TAB)

    async def children(self, item: Item, surface: Surface) -> list[Item]:
        if sheets.is_sheet(item):
            return await sheets.cells_in_view(item, surface.placement, surface.clip)
        if large_containers.is_table(item):
            view = surface.placement.place(item.extents) if may_float(item) else surface.clip
            headers, cells = await asyncio.gather(
                large_containers.column_headers(item), large_containers.cells_in_view(item, surface.placement, view)
            )
            return headers + cells
        if item.is_menu_title and item.toolkit == "gail":
            return await self._gtk2_menu_items(item, surface)
        if item.child_count > large_containers.CROWD:
            view = surface.window.box if may_float(item) else surface.clip.intersect(item.box)
            remotes = await large_containers.children_in_view(item, surface.placement, view)
        elif item.remote.app.uses_atk and item.child_count > _FEW and not (item.web or _asks_each(item)):
            return await fetch_all(await item.remote.matching(Is.SHOWING), item)
        else:
            remotes = await item.remote.children()
        return await self._showing(item, remotes, surface)

    async def _gtk2_menu_items(self, title: Item, surface: Surface) -> list[Item]:
        """In GIMP no menu item says that it shows, and each keeps its place after its menu has closed."""
        assert title.parent
        if await title.parent.remote.find("Selection.GetSelectedChild", "i", 0) != title.remote:
            return []
        title.states |= Is.SELECTED
        items = [item for item in await fetch_all(await title.remote.children(), title) if item.extents.area]
        for item in items:
            item.states |= Is.SHOWING
        return items if self._popup_surface(title, items, surface).window != surface.window else []

    async def _showing(self, item: Item, remotes: list[Remote], surface: Surface) -> list[Item]:
        if (len(remotes) <= _FEW or _asks_each(item)) and not item.web:
            return await fetch_all(remotes, item)
        states = [remote.states() for remote in remotes]
        wanted = Is.VISIBLE if item.toolkit == "gtk4" else Is.SHOWING
        showing = {remote: bool(await answer & wanted) for remote, answer in zip(remotes, states, strict=True)}
        # A shut list says that its chosen option shows.
        searched = remotes[-_LAST_SIBLINGS:] if item.web and item.role != Role.COMBO_BOX else []
        away = [remote for remote in searched if not showing[remote]]
        children, *pinned = await asyncio.gather(
            fetch_all(filter(showing.get, remotes), item), *(_pinned_inside(remote, item, surface) for remote in away)
        )
        return children + [found for some in pinned for found in some]

    async def _visit(self, item: Item, surface: Surface, depth: int) -> None:
        await add_details(item, self.value_characters)
        await self.descend(item, surface, depth)

    def _popup_surface(self, item: Item, children: list[Item], surface: Surface) -> Surface:
        outlines = [
            box for box in (outline(children), None if item.is_menu_title else item.extents) if box and box.area
        ]
        others = [window for window in self.windows if window.kind == "popup" and window != surface.window]
        if found := find_popup(outlines, surface.placement, others, positioned=item.toolkit != "gtk4"):
            popup, placement = found
            return Surface(popup, placement, popup.box)
        return surface if item.web else surface._replace(clip=surface.window.box)


def needs_visit(item: Item) -> bool:
    return bool(item.child_count) or has_details(item)


def may_float(item: Item) -> bool:
    """Whether its children may be drawn in a window of their own."""
    in_combo_box = item.parent is not None and item.parent.role == Role.COMBO_BOX
    if item.web:
        return in_combo_box and item.role in (Role.MENU, Role.LIST_BOX)
    return item.role in _FLOATING or (in_combo_box and item.role == Role.LIST) or "Popover" in item.widget_class


def _asks_each(item: Item) -> bool:
    """Whether a child may show though it says that it does not."""
    return item.role == Role.SCROLL_PANE or item.is_icon_view


def _inside_scroll_bars(item: Item, children: list[Item], surface: Surface) -> Surface:
    """What is scrolled behind a classic bar does not show. A thin one only floats over the content."""
    clip = surface.clip
    bars = [child for child in children if child.role == Role.SCROLL_BAR and child.showing and item.role in SCROLLERS]
    for bar in (surface.placement.place(bar.extents) for bar in bars if min(bar.extents[2:]) >= _THIN_BAR):
        clip = max(clip.minus(bar), key=lambda part: part.area, default=clip)
    return surface._replace(clip=clip)


def _clip_for(item: Item, whole: Box, surface: Surface) -> Box:
    """A page does not tell of its panes' scroll bars, so a control that sticks out of one is cut as if by them."""
    clip = surface.clip
    is_control = item.states & Is.FOCUSABLE and item.role != Role.TABLE_CELL and whole.area < clip.area // 2
    if not (surface.is_web_pane and is_control):
        return clip
    bar = round(_SCROLL_BAR * surface.placement.scale)
    return clip._replace(
        width=max(0, clip.width - bar * (whole.right > clip.right + 1 and whole.x > clip.x)),
        height=max(0, clip.height - bar * (whole.bottom > clip.bottom + 1 and whole.y > clip.y)),
    )


def _surface_of(child: Item, surface: Surface) -> Surface:
    if child.role == Role.DOCUMENT_WEB and child.toolkit == "chromium":
        # Chromium measures its own controls in logical pixels, but its pages in physical ones.
        return surface._replace(placement=surface.placement._replace(scale=1.0))
    parent = child.parent
    if child.toolkit == "gtk3" and parent and parent.role == Role.PANEL and child.extents[2:] == parent.extents[2:]:
        # A child as large as its panel lies exactly on it. LibreOffice's own widgets can be off by its menu bar.
        box = surface.placement.place(parent.extents)
        return surface._replace(placement=Placement.centering(child.extents, box, surface.placement.scale))
    return surface


def _below_headers(item: Item, children: list[Item], surface: Surface) -> Surface:
    """Rows slide under a table's headers."""
    if not large_containers.is_table(item):
        return surface
    headers = outline(child for child in children if child.role == Role.TABLE_COLUMN_HEADER)
    clip = surface.clip
    top = max(clip.y, surface.placement.place(headers).bottom) if headers.area else clip.y
    return surface._replace(clip=Box.from_edges(clip.x, top, clip.right, clip.bottom))


async def _pages_behind(children: list[Item]) -> list[Item]:
    """GTK 4.8 reports a stack's pages as they were when they last showed. Only a hit test tells which is in front."""

    def is_under(child: Item, others: list[Item]) -> bool:
        return any(other is not child and other.extents.overlaps(child.extents) for other in others)

    piled = [child for child in children if child.states & Is.SENSITIVE and is_under(child, children)]
    hits = {child: child.remote.child_at(*child.extents.center) for child in piled}
    in_front = [child for child, hit in hits.items() if await hit]
    return [child for child in piled if child not in in_front and is_under(child, in_front)]


async def _cuts_off(item: Item, children: list[Item]) -> bool:
    """Whether children that stick out are hidden. In a page, only its actions tell that an element scrolls."""
    if not item.extents.area or item.extents.grown(1).encloses(outline(children)) or not outline(children).area:
        return False
    if item.web:
        return any(name.startswith("scroll") for name in await item.remote.actions())
    # Qt's scroll areas have no role of their own, and it cuts every widget to its parent.
    return item.toolkit == "qt" and item.role in (Role.FILLER, Role.PANEL)


async def _pinned_inside(remote: Remote, parent: Item, surface: Surface) -> list[Item]:
    """A banner that is fixed to the view may belong to a footer far below. Only short branches are searched."""
    if not remote.app.uses_atk or (await remote.extents()).height > surface.clip.height * 2:
        return []
    found = await remote.matching(Is.SHOWING, deep=True)
    parents = [await answer for answer in [inner.parent() for inner in found]]
    return [await fetch(inner, parent) for inner, above in zip(found, parents, strict=True) if above not in found]
