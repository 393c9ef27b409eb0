"""Turns one xa11y element into a node."""

from __future__ import annotations

from typing import TYPE_CHECKING

from truehand.geometry import Box
from truehand.nodes import FIELD_ROLES, Node, State
from truehand.platforms.native_tree.dialect import Dialect

if TYPE_CHECKING:
    from xa11y import Element

LAYOUT = frozenset({
    "application", "window", "dialog", "group", "split_group", "web_area", "navigation", "toolbar",
    "tab_group", "menu", "menu_bar", "list", "table", "table_row", "unknown",
})  # fmt: skip
"""Roles that only hold other elements."""

DECORATION = frozenset({"presentation", "separator", "scroll_bar", "scroll_thumb"})

_ARIA = {
    "check_box": "checkbox", "radio_button": "radio", "text_field": "textbox", "text_area": "textbox",
    "static_text": "text", "combo_box": "combobox", "list_item": "option", "menu_item": "menuitem",
    "table_cell": "cell", "image": "img", "progress_bar": "progressbar", "tree_item": "treeitem",
    "spin_button": "spinbutton",
}  # fmt: skip
_VALUED = FIELD_ROLES | {"slider", "progressbar", "cell"}
UNKNOWN_TOGGLE = "A toggle whose state is unknown."
_MASKS = "•●∙*"


def describe(element: Element, box: Box, dialect: Dialect) -> Node:
    native_role = dialect.role(element)
    role = _ARIA.get(native_role, native_role)
    name, checked, description = dialect.name(element), dialect.checked(element), element.description or ""
    if role in ("button", "switch", "menuitem") and "toggle" in element.actions:
        if checked is not None:
            role = "menuitemcheckbox" if role == "menuitem" else "switch"
        elif role != "menuitem":
            # A switch without `checked` would be taken to be off, and "turn it on" might then turn it off.
            role, description = "button", f"{UNKNOWN_TOGGLE} {description}".strip()
    value = _value(element, role)
    password = role in FIELD_ROLES and (dialect.is_password(element) or _is_masked(value))
    if role == "text":
        name = name or element.value or ""
    states: dict[State, bool] = {
        "focused": element.focused,
        "disabled": not element.enabled,
        "checked": bool(checked),
        "selected": element.selected,
        "expanded": element.expanded is True,
        "collapsed": element.expanded is False,
        "editable": role in FIELD_ROLES and (element.editable or (role == "textbox" and element.role == "web_area")),
        "multiline": native_role == "text_area",
        "password": password,
    }
    return Node(
        role=role,
        # Some toolkits name an unlabelled field after what it holds.
        name="" if password and name == element.value else name.strip(),
        box=box,
        source="accessibility",
        value=None if password else value,
        states=frozenset(state for state, holds in states.items() if holds),
        description="" if description == name else description,
        automation_id=dialect.automation_id(element),
    )


def _value(element: Element, role: str) -> str | None:
    if role not in _VALUED:
        return None
    if element.numeric_value is not None:
        return f"{element.numeric_value:.15g}"
    # xa11y gives None for an empty field.
    return element.value or ("" if role in ("textbox", "searchbox") else None)


def _is_masked(value: str | None) -> bool:
    return value is not None and len(value) > 1 and not value.strip(_MASKS)
