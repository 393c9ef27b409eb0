"""Turns a walked tree into nodes: ARIA's roles, the names that a person reads, and no scaffolding."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from truehand import cell_addresses
from truehand.geometry import Box
from truehand.nodes import CONTROL_ROLES, FIELD_ROLES, MENU_ROLES, Node, State
from truehand.platforms.atspi import icon_names, tables
from truehand.platforms.atspi.details import EMBEDDED_OBJECT
from truehand.platforms.atspi.items import Item
from truehand.platforms.atspi.placement import Placement
from truehand.platforms.atspi.remote import Remote
from truehand.platforms.atspi.vocabulary import ARIA, Is, Role
from truehand.platforms.base import Window

_CANVAS_SIZE = 64, 56
_BLANK_PAGE_SIZE = 200, 150
_GAP_HEIGHT = 100
_COMBO_PARTS, _TALLEST_COMBO = 3, 48
_THUMBNAIL_SIZE = 320
_PLAIN = {Role.PANEL, Role.FILLER, Role.UNKNOWN, Role.EMBEDDED, Role.DOCUMENT_FRAME, Role.LAYERED_PANE}
_GTK4_WIDGETS = {
    "GtkSpinner": "progressbar",
    **dict.fromkeys(("GtkTreeView", "GtkIconView", "GtkCellView", "GtkDrawingArea", "GtkGLArea"), "canvas"),
}
_FOCUSED_CONTAINERS: dict[int, str] = {
    Role.TABLE: "grid", Role.TREE_TABLE: "tree", Role.TREE: "tree", Role.PAGE_TAB_LIST: "tablist",
    Role.LIST: "listbox", Role.LIST_BOX: "listbox", Role.LAYERED_PANE: "listbox",
}  # fmt: skip
_NAMED_BY_CONTENT = (CONTROL_ROLES - FIELD_ROLES - {"slider"}) | {"cell", "heading", "rowheader", "alert"}
_OWNERS = _NAMED_BY_CONTENT - {"alert"} | FIELD_ROLES
_VALUED = FIELD_ROLES | {"slider", "progressbar", "document"}
_MEMORY_USE = re.compile(r" - [^-]+ - [\d.,]+\s[KMG]i?B$")
"""Chromium appends it to a tab's name, and keeps changing it."""
_ACCELERATOR = re.compile(r" (?:(?:(?:Ctrl|Strg|Alt|Shift|Maj)\+)+\S+(?: Arrow)?|F\d\d?)$")
"""Chromium appends it to the name of a menu item of its own."""
_TAG = re.compile(r"<[^<>]*>")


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
        role = _role(item) if item.box.area or item.hidden else None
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
        repeats = not _is_paragraph(item) and (node.name in owner.name or node.name in (owner.value or ""))
        return not node.name or node.name_guessed or (repeats and (item.hidden or node.box.overlaps(owner.box)))
    if owner.role in FIELD_ROLES:
        # The parts of a field: its viewport, its arrow, its inner entry.
        return (node.role == "canvas" and not item.widget_class) or (node.role == "button" and not node.name)
    return False


def _role(item: Item) -> str | None:
    role = _own_role(item)
    if role is None and _has_focus(item):
        return (
            "textbox"
            if item.states & Is.EDITABLE and item.text is not None
            else _FOCUSED_CONTAINERS.get(item.role, "group")
        )
    return role


def _own_role(item: Item) -> str | None:
    role = ARIA.get(item.role) or _GTK4_WIDGETS.get(item.widget_class)
    parent_role = item.parent and item.parent.role
    match item.role:
        case _ if item.is_rich_editor and role not in FIELD_ROLES:
            return "textbox"
        case Role.HEADING if _is_paragraph(item) and item.states & Is.EDITABLE and item.states & Is.FOCUSED:
            return "textbox"
        case Role.MENU:
            return "menuitem" if item.is_menu_title else None
        case Role.MENU_ITEM if any(above.role == Role.COMBO_BOX for above in item.ancestors()):
            return "option"
        case Role.TOGGLE_BUTTON if not (item.name or item.child_count) and _is_whole_office_combo_box(item):
            return "combobox"  # One that takes no typing is all button, and does not tell its choice.
        case Role.TABLE_CELL if item.leads_row and parent_role in (Role.TREE_TABLE, Role.TREE):
            return "treeitem"
        case Role.ICON if parent_role == Role.LAYERED_PANE:
            return "option"
        case Role.LIST_ITEM if item.web and not item.states & (Is.SELECTABLE | Is.FOCUSABLE):
            role = None
        case Role.DIALOG if not item.name:
            return None
        case Role.PAGE if not (item.children or item.web or item.hidden):
            return "canvas"  # Evince draws pages that it does not describe.
        case Role.INTERNAL_FRAME if not (item.children or item.web or item.hidden):
            return "canvas"  # Firefox shows a page before it describes it.
        case Role.LABEL if item.web:
            role = None
        case Role.ICON | Role.IMAGE if _at_least(item.box, _CANVAS_SIZE) and not item.name:
            return "canvas"
    if role is None and item.text and item.text.strip():
        return "textbox" if item.states & Is.EDITABLE and item.states & Is.FOCUSED else "text"
    if item.icon_name and role in (None, "text") and not item.child_count:
        return "img"
    if role is None and item.role == Role.STATUS_BAR and item.name:
        return None if any(inner.name == item.name for inner in item.descendants()) else "text"
    if role is None and item.role in _PLAIN and not item.child_count and not item.web:
        if item.name and item.states & Is.SELECTABLE and max(item.extents[2:]) <= _THUMBNAIL_SIZE:
            return "option"
        return (
            "canvas" if _at_least(item.box, _BLANK_PAGE_SIZE if item.toolkit == "chromium" else _CANVAS_SIZE) else None
        )
    return "canvas" if role == "document" and not item.child_count else role


def _node(item: Item, role: str, origin: Origin) -> Node:
    route = tuple(reversed([each.remote for each in (item, *item.ancestors()) if each is not origin.top]))
    remote = item.parent.remote if item.cell and item.parent else item.remote
    value = _value(item, role)
    name, description = _name(item, role, value), _plain(item.description)
    guessed = "" if name or role in _VALUED else _icon_name(item, role)
    is_in_page = item.web and item.window == origin.window.id
    return Node(
        role=role,
        name=name or guessed,
        name_guessed=bool(guessed),
        box=_box(item),
        source="accessibility",
        value=value,
        is_paragraph=_is_paragraph(item),
        states=_states(item, role),
        description="" if description == name else description,
        automation_id=item.automation_id,
        window=item.window,
        table=tables.around(item),
        handle=Handle(remote, item.cell, route, origin, item.leads_row, item.placement if is_in_page else None),
    )


def _is_paragraph(item: Item) -> bool:
    return item.role in (Role.PARAGRAPH, Role.HEADING) and _is_in_office_text(item)


def _is_in_office_text(item: Item) -> bool:
    return not item.web and any(
        above.role in (Role.DOCUMENT_TEXT, Role.DOCUMENT_PRESENTATION) for above in item.ancestors()
    )


def _box(item: Item) -> Box:
    """Impress places a centred paragraph as if it were flush left. It lies somewhere across its shape."""
    shape = item.parent
    if shape and _is_paragraph(item) and shape.parent and shape.parent.role == Role.DOCUMENT_PRESENTATION:
        return item.box._replace(x=shape.box.x, width=shape.box.width)
    return item.box


def _value(item: Item, role: str) -> str | None:
    if role == "combobox" and item.toolkit == "gail":  # GTK 2 names it after its choice.
        return item.name
    if role == "combobox" and not item.text:
        inner = (each for each in item.descendants() if each.window == item.window)
        return next((shown for each in inner if (shown := each.text or _label_text(each))), item.text)
    if item.role == Role.EDITBAR:
        return "\n".join(paragraph.text or "" for paragraph in item.children)
    if role == "cell" and _is_in_office_text(item):
        return ""  # LibreOffice names a cell by its address, and lists its paragraphs apart.
    return item.text if role in _VALUED or item.cell else None


def _name(item: Item, role: str, value: str | None) -> str:
    name = "" if item.icon_name or item.name.endswith(icon_names.THEMED) else _tidy(item.name)
    if role == "combobox" and not item.web and (item.label or name == value):
        name = ""
    if role == "tab" and item.toolkit == "chromium" and not item.web:
        name = _MEMORY_USE.sub("", name)
    if role in MENU_ROLES and item.toolkit == "chromium" and not item.web:
        name = _ACCELERATOR.sub("", name)
    if role == "cell" and item.parent and _is_in_office_text(item):
        name = _address_now(item, item.parent.children)
    if role == "slider" and name == value:
        name = ""
    if role == "tab" and item.toolkit == "gtk4":
        name = ""  # Every one is called "Tab".
    if item.toolkit == "gtk4":
        first = next(filter(None, map(_label_text, item.descendants())), "")
        if (
            item.widget_class == "GtkExpander" or name == f"{first} {first}"
        ):  # A dialog's buttons say their label twice.
            name = first
    if not name and role not in _VALUED:
        name = (item.text or "") if _is_paragraph(item) else _tidy(item.text or "")
    if not name and role in _NAMED_BY_CONTENT and not (role == "tab" and item.toolkit == "gtk3"):
        name = _tidy(" ".join(filter(None, map(_label_text, item.descendants()))))
    if name or role in ("text", "heading") or _is_paragraph(item):
        return name
    return _tidy(item.label) or _tidy(item.placeholder) or _plain(item.description) or _inherited_name(item, role)


def _address_now(cell: Item, cells: list[Item]) -> str:
    """A cell of Writer keeps its old address when rows are inserted or deleted, so its row is counted from the top."""
    own, first = (cell_addresses.position(each.name) for each in (cell, min(cells, key=lambda each: each.extents.y)))
    above = {each.extents.y for each in cells if each.extents.y < cell.extents.y}
    return cell_addresses.address(first[0] + len(above), own[1]) if own and first else cell.name


def _icon_name(item: Item, role: str) -> str:
    """The picture in a control says more than the control's own class or link."""
    inner = [*item.descendants()] if role in CONTROL_ROLES else []
    return next(filter(None, (each.icon_name or icon_names.from_theme(each.name) for each in (*inner, item))), "")


def _inherited_name(item: Item, role: str) -> str:
    """A toolbar keeps the name on the item around each button, and a combo box the label of its entry."""
    parent = item.parent
    if parent is None or role not in CONTROL_ROLES:
        return ""
    if parent.child_count == 1 and parent.role == Role.PANEL:
        return _tidy(parent.name) or _plain(parent.description)
    if _is_in_office_combo_box(item):
        # It lies deep inside the toolbar item that has the name.
        wrappers = list(takewhile(lambda above: above.extents[2:] == parent.extents[2:], item.ancestors()))
        names = [*(above.name for above in wrappers), *(_plain(above.description) for above in wrappers)]
        if name := _tidy(next(filter(None, names), "").partition(". ")[0]):
            return name if role in FIELD_ROLES else f"{name} list"
    return _tidy(parent.label)


def _is_in_office_combo_box(item: Item) -> bool:
    """LibreOffice builds its own, of an entry, a button and a combo box that is never shown."""
    box = item.parent
    return bool(
        box and box.role == Role.FILLER and box.child_count == _COMBO_PARTS and box.extents.height <= _TALLEST_COMBO
    )


def _is_whole_office_combo_box(item: Item) -> bool:
    fills_it = item.parent is not None and item.extents == item.parent.extents
    return (
        item.toolkit == "gtk3"
        and fills_it
        and item.extents.width > item.extents.height
        and _is_in_office_combo_box(item)
    )


def _label_text(item: Item) -> str:
    return (item.name or item.text or "") if item.role in (Role.LABEL, Role.STATIC, Role.TABLE_CELL) else ""


def _states(item: Item, role: str) -> frozenset[State]:
    bits = item.states
    if item.role == Role.TABLE_CELL:  # A GTK cell with a tick and a text is one cell around two.
        bits |= sum({child.states & Is.CHECKED for child in item.children if child.role == Role.TABLE_CELL})
    if item.toolkit == "qt" and item.role == Role.PAGE_TAB and bits & Is.FOCUSED:
        bits |= Is.SELECTED
    if role == "combobox" and bits & Is.CHECKED:  # Its button is down while its list is open.
        bits = bits & ~Is.CHECKED | Is.EXPANDED
    is_field = role in FIELD_ROLES
    holds: dict[State, object] = {
        "focused": _has_focus(item),
        # Chromium calls a read-only field not enabled. Unlike a disabled one, it can take the focus.
        "disabled": role in CONTROL_ROLES and not bits & (Is.SENSITIVE | Is.ENABLED | (Is.FOCUSABLE * item.web)),
        "checked": bits & (Is.CHECKED | Is.PRESSED),
        "selected": bits & Is.SELECTED,
        "expanded": bits & Is.EXPANDED,
        "collapsed": bits & (Is.EXPANDABLE | Is.COLLAPSED) and not bits & Is.EXPANDED,
        "editable": is_field and bits & Is.EDITABLE and not bits & Is.READ_ONLY,
        "multiline": is_field and bits & Is.MULTI_LINE,
        "password": item.masked,
        "default": bits & Is.DEFAULT,
    }
    return frozenset(state for state, held in holds.items() if held)


def _has_focus(item: Item) -> bool:
    """Only the innermost of nested claims counts."""
    if not item.states & Is.FOCUSED:
        return False
    if item.parent and item.parent.role == Role.EDITBAR:  # Calc says it of its input line at all times.
        return False
    # Qt says it of the current tab at all times, and GTK of the current icon of a view.
    if (item.toolkit == "qt" and item.role == Role.PAGE_TAB) or (item.role == Role.ICON and not item.web):
        return bool(item.parent and item.parent.states & Is.FOCUSED)
    if item.parent and item.parent.role == Role.TEXT and item.role in _PLAIN:  # And of a text area's viewport.
        return False
    if item.role == Role.TABLE_CELL:  # Impress says it of a table's first cell at all times.
        return not _is_in_office_text(item)
    return not any(each.window == item.window and each.box.area and _has_focus(each) for each in item.descendants())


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


def _at_least(box: Box, size: tuple[int, int]) -> bool:
    return box.width >= size[0] and box.height >= size[1]


def _tidy(text: str) -> str:
    return " ".join(text.replace(EMBEDDED_OBJECT, "").split())


def _plain(description: str) -> str:
    """Qt's tooltips may be HTML."""
    return _tidy(html.unescape(_TAG.sub(" ", description)) if description.startswith("<") else description)
