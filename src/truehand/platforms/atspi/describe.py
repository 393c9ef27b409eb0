"""Turns a walked tree into nodes, without its scaffolding."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from truehand.geometry import Box
from truehand.nodes import CONTROL_ROLES, FIELD_ROLES, Node
from truehand.platforms.atspi import naming, office, roles, tables
from truehand.platforms.atspi.items import Item
from truehand.platforms.atspi.placement import Placement
from truehand.platforms.atspi.remote import Remote
from truehand.platforms.atspi.vocabulary import Role
from truehand.platforms.base import Window

_GAP_HEIGHT = 100
_OWNERS = naming.NAMED_BY_CONTENT - {"alert"} | FIELD_ROLES


@dataclass(frozen=True, slots=True)
class Origin:
    """How a top level was found, so that it can be found again."""

    top: Item
    window: Window
    windows: tuple[Window, ...]
    scale: float


@dataclass(frozen=True, slots=True)
class Handle:
    """Equal for the same control. The rest is the way back to it."""

    remote: Remote
    cell: tuple[int, int] | None
    """If set, `remote` is the spreadsheet."""
    route: tuple[Remote, ...] = field(compare=False, repr=False)
    """From just below the top level down to the control."""
    origin: Origin = field(compare=False, repr=False)
    leads_row: bool = field(compare=False, repr=False)
    in_page: Placement | None = field(compare=False, repr=False)
    """How its web page is placed, if it is drawn in one."""
    gap: int = 0
    """If not 0, this is the page's nth undescribed band."""


def describe(origin: Origin, *, hidden: bool = False) -> list[Node]:
    """The nodes that show, or else those that are `hidden`."""
    found = [(item, node) for item, node in _nodes_below(origin.top, origin, None) if item.hidden == hidden]
    # A page goes on claiming the focus while the browser's address bar, or a bubble over the page, has it.
    is_outside = any("focused" in node.states and node.role in CONTROL_ROLES and not item.web for item, node in found)
    nodes = [
        replace(node, states=node.states - {"focused"}) if is_outside and item.web else node for item, node in found
    ]
    if any("focused" in node.states and node.role in FIELD_ROLES for node in nodes):
        # A spreadsheet goes on claiming the focus while one of its cells is edited.
        return [node for node in nodes if node.role != "grid"]
    if any(item.role == Role.EDITBAR and not node.value for item, node in found):
        # Its current cell has one object, which keeps its text when it is emptied. The input line tells the truth.
        return [replace(n, value="") if n.table and n.table.is_sheet and "focused" in n.states else n for n in nodes]
    return nodes


def _nodes_below(parent: Item, origin: Origin, owner: Node | None) -> list[tuple[Item, Node]]:
    """`owner` is the nearest control around these items."""
    found: list[tuple[Item, Node]] = []
    if not parent.children or _is_scrolling_select(parent):
        return found
    for item in _join_text_runs(_in_reading_order(parent)):
        node = _described(item, origin)
        if node and node.role == "option" and not node.name and "focused" not in node.states:
            found += _unwrapped(item, node, origin)
            continue
        if node and not _says_nothing(node, item, owner):
            found.append((item, node))
            if node.role == "document" and not (item.parent and item.parent.web):
                found += ((item, gap) for gap in _gaps(item, node))
            if item.role == Role.EDITBAR:
                continue
            if node.role in _OWNERS:
                found += _nodes_below(item, origin, node)
                continue
        found += _nodes_below(item, origin, owner if owner and owner.window == item.window else None)
    return found


def _is_scrolling_select(item: Item) -> bool:
    """Chromium does not move the options of a long list as that scrolls, so it is left to pixels."""
    if not (item.web and item.toolkit == "chromium" and item.parent and item.parent.role == Role.COMBO_BOX):
        return False
    return item.role == Role.MENU and any(len(each.children) < each.child_count for each in (item, *item.children))


def _unwrapped(item: Item, option: Node, origin: Origin) -> list[tuple[Item, Node]]:
    """A flow box wraps each tool or swatch in a list item with no name. One node is enough for the two."""
    inner = _nodes_below(item, origin, option)
    if len(inner) != 1:
        return [(item, option), *inner]
    content = inner[0][1]
    return inner if content.role in CONTROL_ROLES else [(item, replace(option, name=content.name))]


def _described(item: Item, origin: Origin) -> Node | None:
    """An item that a live tree keeps has the same node again, which later steps know by its identity."""
    facts = item.box, item.window, item.placement, item.text, item.leads_row
    if item.described is None or item.described[0] != facts:
        role = roles.role_of(item) if item.box.area or item.hidden else None
        item.described = facts, _node(item, role, origin) if role else None
    return item.described[1]


def _in_reading_order(parent: Item) -> list[Item]:
    """A GTK 3 grid lists its children from the last attached to the first."""
    if parent.toolkit == "gtk3" and parent.role == Role.PANEL:
        return sorted(parent.children, key=lambda child: (child.extents.y, child.extents.x))
    return parent.children


def _gaps(page: Item, document: Node) -> Iterator[Node]:
    """Chromium leaves out a canvas that has no label. All that shows of one is a band with nothing in it."""
    assert isinstance(document.handle, Handle)
    filled = [item.box for item in page.descendants() if item.box.area and (item.name or not item.child_count)]
    top, number = page.box.y, 0
    for box in (*sorted(filled, key=lambda box: box.y), page.box.moved(0, page.box.height)):
        if box.y - top >= _GAP_HEIGHT:
            number += 1
            band = Box.from_edges(page.box.x, top, page.box.right, box.y)
            handle = replace(document.handle, gap=number)
            yield Node(role="canvas", name="", box=band, source="accessibility", window=page.window, handle=handle)
        top = max(top, box.bottom)


def _says_nothing(node: Node, item: Item, owner: Node | None) -> bool:
    if "focused" in node.states and node.role in CONTROL_ROLES:
        return False
    if owner is None or owner.window != node.window:
        return node.role in ("text", "heading") and not node.name
    if node.role in ("text", "heading", "img", "cell"):
        # A GTK 3 tab is the parent of its whole page, so the repeat must also lie on the control.
        # A cell of Writer is named by its address, and the 2 in B2 is no repeat of that.
        repeats = not office.is_paragraph(item) and (node.name in owner.name or node.name in (owner.value or ""))
        return not node.name or node.name_guessed or (repeats and (item.hidden or node.box.overlaps(owner.box)))
    if owner.role in FIELD_ROLES:
        # The parts of a field: its viewport, its arrow, its inner entry.
        return (node.role == "canvas" and not item.widget_class) or (node.role == "button" and not node.name)
    return False


def _node(item: Item, role: str, origin: Origin) -> Node:
    route = tuple(reversed([each.remote for each in (item, *item.ancestors()) if each is not origin.top]))
    remote = item.parent.remote if item.cell and item.parent else item.remote
    value = naming.value_of(item, role)
    name, description = naming.name_of(item, role, value), naming.without_markup(item.description)
    guessed = "" if name or role in naming.VALUED else naming.icon_name(item, role)
    is_in_page = item.web and item.window == origin.window.id
    return Node(
        role=role,
        name=name or guessed,
        name_guessed=bool(guessed),
        box=office.box_of(item),
        source="accessibility",
        value=value,
        is_paragraph=office.is_paragraph(item),
        states=roles.states_of(item, role),
        description="" if description == name else description,
        automation_id=item.automation_id,
        window=item.window,
        table=tables.around(item),
        handle=Handle(remote, item.cell, route, origin, item.leads_row, item.placement if is_in_page else None),
    )


def _join_text_runs(items: list[Item]) -> list[Item]:
    """A page splits a sentence wherever its style changes."""
    joined: list[Item] = []
    for item in items:
        last = joined[-1] if joined else None
        if last and item.web and item.role == last.role == Role.STATIC and last.box.grown(2).overlaps(item.box):
            joined[-1] = replace(last, name=last.name + item.name, box=Box.around((last.box, item.box)))
        else:
            joined.append(item)
    return joined
