"""The name and the value that a person reads on an item."""

import html
import re
from itertools import takewhile

from truehand.nodes import CONTROL_ROLES, FIELD_ROLES, MENU_ROLES
from truehand.platforms.atspi import icon_names, office
from truehand.platforms.atspi.details import EMBEDDED_OBJECT
from truehand.platforms.atspi.items import Item
from truehand.platforms.atspi.vocabulary import Role

NAMED_BY_CONTENT = (CONTROL_ROLES - FIELD_ROLES - {"slider"}) | {"cell", "heading", "rowheader", "alert"}
VALUED = FIELD_ROLES | {"slider", "progressbar", "document"}
_MEMORY_USE = re.compile(r" - [^-]+ - [\d.,]+\s[KMG]i?B$")
"""Chromium appends it to a tab's name, and keeps changing it."""
_ACCELERATOR = re.compile(r" (?:(?:(?:Ctrl|Strg|Alt|Shift|Maj)\+)+\S+(?: Arrow)?|F\d\d?)$")
"""Chromium appends it to the name of a menu item of its own."""
_TAG = re.compile(r"<[^<>]*>")


def value_of(item: Item, role: str) -> str | None:
    if role == "combobox" and item.toolkit == "gail":  # GTK 2 names it after its choice.
        return item.name
    if role == "combobox" and not item.text:
        inner = (each for each in item.descendants() if each.window == item.window)
        return next((shown for each in inner if (shown := each.text or _label_text(each))), item.text)
    if item.role == Role.EDITBAR:
        return "\n".join(paragraph.text or "" for paragraph in item.children)
    if role == "cell" and office.is_in_text(item):
        return ""  # LibreOffice names a cell by its address, and lists its paragraphs apart.
    return item.text if role in VALUED or item.cell else None


def name_of(item: Item, role: str, value: str | None) -> str:
    name = "" if item.icon_name or item.name.endswith(icon_names.THEMED) else _tidy(item.name)
    if role == "combobox" and not item.web and (item.label or name == value):
        name = ""
    if role == "tab" and item.toolkit == "chromium" and not item.web:
        name = _MEMORY_USE.sub("", name)
    if role in MENU_ROLES and item.toolkit == "chromium" and not item.web:
        name = _ACCELERATOR.sub("", name)
    if role == "cell" and item.parent and office.is_in_text(item):
        name = office.address_now(item, item.parent.children)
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
    if not name and role not in VALUED:
        name = (item.text or "") if office.is_paragraph(item) else _tidy(item.text or "")
    if not name and role in NAMED_BY_CONTENT and not (role == "tab" and item.toolkit == "gtk3"):
        name = _tidy(" ".join(filter(None, map(_label_text, item.descendants()))))
    if name or role in ("text", "heading") or office.is_paragraph(item):
        return name
    return (
        _tidy(item.label) or _tidy(item.placeholder) or without_markup(item.description) or _inherited_name(item, role)
    )


def icon_name(item: Item, role: str) -> str:
    """The picture in a control says more than the control's own class or link."""
    inner = [*item.descendants()] if role in CONTROL_ROLES else []
    return next(filter(None, (each.icon_name or icon_names.from_theme(each.name) for each in (*inner, item))), "")


def _inherited_name(item: Item, role: str) -> str:
    """A toolbar keeps the name on the item around each button, and a combo box the label of its entry."""
    parent = item.parent
    if parent is None or role not in CONTROL_ROLES:
        return ""
    if parent.child_count == 1 and parent.role == Role.PANEL:
        return _tidy(parent.name) or without_markup(parent.description)
    if office.is_in_combo_box(item):
        # It lies deep inside the toolbar item that has the name.
        wrappers = list(takewhile(lambda above: above.extents[2:] == parent.extents[2:], item.ancestors()))
        names = [*(above.name for above in wrappers), *(without_markup(above.description) for above in wrappers)]
        names += ["Name Box"] if not any(names) and office.is_name_box(item) else []
        if name := _tidy(next(filter(None, names), "").partition(". ")[0]):
            return name if role in FIELD_ROLES else f"{name} list"
    return _tidy(parent.label)


def _label_text(item: Item) -> str:
    return (item.name or item.text or "") if item.role in (Role.LABEL, Role.STATIC, Role.TABLE_CELL) else ""


def _tidy(text: str) -> str:
    return " ".join(text.replace(EMBEDDED_OBJECT, "").split())


def without_markup(description: str) -> str:
    """Qt's tooltips may be HTML."""
    return _tidy(html.unescape(_TAG.sub(" ", description)) if description.startswith("<") else description)
