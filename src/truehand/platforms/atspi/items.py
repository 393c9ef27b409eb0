"""What is known of one accessible object, between the walk that finds it and the node that describes it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from truehand.geometry import Box
from truehand.nodes import Node
from truehand.platforms.atspi.placement import Placement, Surface
from truehand.platforms.atspi.remote import NOWHERE, Remote, SheetLayout
from truehand.platforms.atspi.vocabulary import Is, Role
from truehand.platforms.base import TableRows

# GTK 4 calls a widget with no label by its class.
_CLASS_NAME = re.compile(r"(Gtk|Adw|Vte)[A-Z]\w+")
_ANY_CLASS_NAME = re.compile(r"\S+[A-Z]\w*")
# An entry becomes a password field and back, and a page may change any role, so only these are kept between reads.
_LASTING_ROLES = {Role.PUSH_BUTTON, Role.TOGGLE_BUTTON, Role.FILLER, Role.PANEL, Role.LABEL, Role.MENU, Role.FRAME}
_MOST_ROLES = 5000


@dataclass(eq=False, slots=True)
class KnownCells:
    """What a live tree remembers of a spreadsheet, by row and column. None is a blank cell that was not listed."""

    layout: SheetLayout | None = None
    placement: Placement = field(default_factory=Placement)
    cells: dict[tuple[int, int], Item | None] = field(default_factory=dict)
    size: tuple[object, TableRows] | None = None
    """How far it is filled, after what showed when that was found. An edit voids it."""


@dataclass(eq=False, slots=True)
class Item:
    remote: Remote
    role: int
    states: int
    extents: Box
    name: str = ""
    description: str = ""
    automation_id: str = ""
    child_count: int = 0
    widget_class: str = ""
    parent: Item | None = None
    children: list[Item] = field(default_factory=list)

    box: Box = NOWHERE
    """Desktop pixels, cut to what shows."""
    placement: Placement | None = None
    surface: Surface | None = None
    window: int = 0
    web: bool = False
    hidden: bool = False
    """Scrolled out of view. Only a walk for such things keeps them."""
    cell: tuple[int, int] | None = None
    """Row and column in a spreadsheet, whose cells are made anew at each request."""
    known_cells: KnownCells | None = None
    leads_row: bool = False
    read_in: tuple[int, Placement, Box] | None = None
    """The window, placement and clip in which its details and children were read, once a live tree has them all."""
    kept: Mapping[Remote, Item] | None = None
    """While a live tree lists its children: items of the last read, which hold unless they have moved."""
    described: tuple[object, Node | None] | None = field(default=None, init=False)
    """Its node, after what a walk may change of an item that it keeps."""

    text: str | None = None
    label: str = ""
    placeholder: str = ""
    masked: bool = False
    icon_name: str = ""
    """What its picture's file or class is called, if it has no name."""

    @property
    def toolkit(self) -> str:
        return self.remote.app.toolkit

    @property
    def showing(self) -> bool:
        # Before 4.12, GTK 4 says it only of windows.
        return bool(self.states & (Is.VISIBLE if self.toolkit == "gtk4" else Is.SHOWING))

    @property
    def is_menu_title(self) -> bool:
        """GTK 3 has one object for a submenu and for the item that opens it."""
        in_menu = self.parent is not None and self.parent.role in (Role.MENU_BAR, Role.MENU)
        return self.role == Role.MENU and in_menu and bool(self.name) and not self.web

    @property
    def is_icon_view(self) -> bool:
        """While anybody listens, a new icon's state is fixed before it has a place, and says that it does not show."""
        return self.role == Role.LAYERED_PANE and self.toolkit in ("gtk3", "gail")

    @property
    def is_rich_editor(self) -> bool:
        """The outermost element of editable content in a page."""
        return self.web and bool(self.states & Is.EDITABLE) and not (self.parent and self.parent.states & Is.EDITABLE)

    def ancestors(self) -> Iterator[Item]:
        item = self.parent
        while item:
            yield item
            item = item.parent

    def descendants(self) -> Iterator[Item]:
        # Nested generators would pass each item up through every level above it.
        waiting = self.children[::-1]
        while waiting:
            yield (item := waiting.pop())
            waiting += item.children[::-1]


async def fetch(remote: Remote, parent: Item | None = None) -> Item:
    return (await fetch_all([remote], parent))[0]


async def fetch_all(remotes: Iterable[Remote], parent: Item | None = None) -> list[Item]:
    """Every question is sent before the first answer is awaited."""
    if parent is None or not parent.kept:
        return await _fetch_new(remotes, parent)
    kept = {remote: parent.kept.get(remote) for remote in remotes}
    places = [(item, remote.extents()) for remote, item in kept.items() if item]
    items = {item.remote: item for item in await _fetch_new([r for r, item in kept.items() if not item], parent)}
    for item, extents in places:
        if await extents == item.extents and item.parent and item.parent.remote == parent.remote:
            item.parent, items[item.remote] = parent, item
    items |= {item.remote: item for item in await _fetch_new([r for r in kept if r not in items], parent)}
    return [items[remote] for remote in kept]


async def _fetch_new(remotes: Iterable[Remote], parent: Item | None) -> list[Item]:
    asked = [
        (remote, remote.app.roles.get(remote.path) or remote.role(), remote.states(), remote.extents(), remote.labels())
        for remote in remotes
    ]
    items = []
    for remote, role, states, extents, labels in asked:
        known = role if isinstance(role, int) else _remembered(remote, await role)
        items.append(_corrected(Item(remote, known, await states, await extents, *await labels, parent=parent)))
    return items


def _remembered(remote: Remote, role: int) -> int:
    roles = remote.app.roles
    if role in _LASTING_ROLES and remote.app.toolkit in ("gtk3", "gtk4"):
        if len(roles) > _MOST_ROLES:
            roles.clear()
        roles[remote.path] = role
    return role


def _corrected(item: Item) -> Item:
    parent = item.parent
    item.web = item.role == Role.DOCUMENT_WEB or (parent is not None and parent.web)
    if item.toolkit == "gtk4" and _is_class_name(item):
        item.name, item.widget_class = "", item.name
    elif item.toolkit == "gtk4" and item.role == Role.FILLER and item.name and not item.child_count:
        item.role = Role.LABEL
    elif item.toolkit == "gtk3" and item.role == Role.VIEWPORT and parent and not item.extents.area:
        # Scrolled by more than a page, a viewport believes that it has scrolled itself out of view.
        item.extents, item.states = parent.extents, item.states | parent.states & Is.SHOWING
    elif item.extents.area and Role.DOCUMENT_SPREADSHEET in (
        item.role,
        *(above.role for above in islice(item.ancestors(), 2)),
    ):
        # Calc says that its frozen rows and columns do not show.
        item.states |= Is.SHOWING
    elif item.extents.area and parent and parent.is_icon_view:
        item.states |= Is.SHOWING
    elif item.role == Role.PANEL and item.states == Is.DEFUNCT and item.extents.area and item.child_count:
        # And that its input line is gone, though the paragraphs in it are kept up to date.
        item.role, item.states = Role.EDITBAR, Is.SHOWING | Is.ENABLED | Is.EDITABLE
    return item


def outline(items: Iterable[Item]) -> Box:
    boxes = [item.extents for item in items if item.showing and item.extents.area]
    return Box.around(boxes) if boxes else NOWHERE


def _is_class_name(item: Item) -> bool:
    pattern = _ANY_CLASS_NAME if item.role == Role.FILLER else _CLASS_NAME
    return item.role != Role.LABEL and bool(pattern.fullmatch(item.name))
