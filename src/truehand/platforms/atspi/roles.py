"""An item's ARIA role and states, whichever toolkit tells them."""

from truehand.geometry import Box
from truehand.nodes import CONTROL_ROLES, FIELD_ROLES, State
from truehand.platforms.atspi import office
from truehand.platforms.atspi.items import Item
from truehand.platforms.atspi.vocabulary import ARIA, Is, Role

_CANVAS_SIZE = 64, 56
_BLANK_PAGE_SIZE = 200, 150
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


def role_of(item: Item) -> str | None:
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
        case Role.HEADING if office.is_paragraph(item) and item.states & Is.EDITABLE and item.states & Is.FOCUSED:
            return "textbox"
        case Role.MENU:
            return "menuitem" if item.is_menu_title else None
        case Role.MENU_ITEM if any(above.role == Role.COMBO_BOX for above in item.ancestors()):
            return "option"
        case Role.TOGGLE_BUTTON if not (item.name or item.child_count) and office.is_whole_combo_box(item):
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


def states_of(item: Item, role: str) -> frozenset[State]:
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
        return not office.is_in_text(item)
    return not any(each.window == item.window and each.box.area and _has_focus(each) for each in item.descendants())


def _at_least(box: Box, size: tuple[int, int]) -> bool:
    return box.width >= size[0] and box.height >= size[1]
