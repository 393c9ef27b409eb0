"""Names unnamed fields, sliders and toggles after the text beside them, by geometry alone."""

from collections.abc import Sequence
from dataclasses import replace

from truehand.geometry import Box
from truehand.names import plain
from truehand.nodes import CONTROL_ROLES, FIELD_ROLES, TOGGLE_ROLES, Node

_LABELLED_ROLES = (FIELD_ROLES | TOGGLE_ROLES | {"slider"}) - {"terminal"}
_LABEL_ROLES = frozenset({"text", "label"})
_LONGEST_LABEL = 80
_COLONS = (":", "：")
# How far off a label may stand, in its own heights. A column of labels is as wide as its longest one.
_REACH_LEFT, _REACH_ABOVE, _REACH_RIGHT = 20, 2, 2.5
_NEAR, _NEIGHBOURS = 3, 9
_OVERHANG = 3
"""Pixels by which a label's box may run into its control's."""


def tie_labels(nodes: Sequence[Node]) -> list[Node]:
    """The same nodes in the same order. A text names at most one control: the one that it fits best."""
    unnamed = [index for index, node in enumerate(nodes) if _needs_label(node)]
    labels = (
        [index for index, node in enumerate(nodes) if node.role in _LABEL_ROLES and _wording(node)] if unnamed else []
    )
    pairs = sorted(
        (cost, control, label)
        for control in unnamed
        for label in labels
        if (cost := _cost(nodes[control], nodes[label])) is not None
    )
    tied = list(nodes)
    taken: set[int] = set()
    for _, control, label in pairs:
        if taken.isdisjoint((control, label)) and _is_plausible(nodes[control], nodes[label], nodes):
            taken |= {control, label}
            tied[control] = replace(nodes[control], name=_wording(nodes[label]), name_guessed=True)
    return tied


def is_label_of(text: Node, control: Node) -> bool:
    """Whether the text only repeats the name of the control that it stands by."""
    if text.role not in _LABEL_ROLES or control.role not in CONTROL_ROLES or plain(text.name) != plain(control.name):
        return False
    return _cost(control, text) is not None


def _needs_label(node: Node) -> bool:
    # A wide button with no name shows a value, such as a colour.
    is_wide_button = node.role == "button" and node.handle is not None and node.box.width > 3 * node.box.height
    return not (node.name or node.table or node.is_paragraph) and (node.role in _LABELLED_ROLES or is_wide_button)


def _wording(label: Node) -> str:
    wording = label.name.strip().rstrip("".join(_COLONS)).rstrip()
    return wording if len(wording) <= _LONGEST_LABEL and any(letter.isalnum() for letter in wording) else ""


def _cost(control: Node, label: Node) -> float | None:
    """Lower for a likelier label; None where the text cannot be this control's."""
    if control.window != label.window:
        return None
    box, text = control.box, label.box
    unit = max(text.height, 10)
    if box.y <= text.center.y < box.bottom or text.y <= box.center.y < text.bottom:
        before, after = (box.x - text.right) / unit, (text.x - box.right) / unit
        if control.role in TOGGLE_ROLES and text.x >= box.right - _OVERHANG and after <= _REACH_RIGHT:
            return after - _REACH_RIGHT
        if text.right <= box.x + _OVERHANG and before <= _REACH_LEFT:
            return before / 4
        return None
    above = (box.y - text.bottom) / unit
    aligned = min(abs(text.x - box.x), abs(text.center.x - box.center.x)) <= 1.5 * unit
    if text.bottom <= box.y + _OVERHANG and above <= _REACH_ABOVE and aligned:
        # A colon announces what follows, so such a text above beats a distant one to the left.
        return above + (2 if label.name.rstrip().endswith(_COLONS) else 4)
    return None


def _is_plausible(control: Node, label: Node, nodes: Sequence[Node]) -> bool:
    text = label.box
    if control.role not in TOGGLE_ROLES and not any(map(str.isalpha, label.name)):
        return False
    if any(node.name and is_label_of(label, node) for node in nodes if node.role in _LABELLED_ROLES):
        return False
    if control.box.x - text.right > _NEAR * max(text.height, 10) and _is_in_side_list(control, label, nodes):
        return False
    if text.bottom <= control.box.y + _OVERHANG and not label.name.rstrip().endswith(_COLONS):
        # A sentence above a field is a notice.
        if label.name.rstrip().endswith((".", "!")) and len(label.name.split()) > 3:
            return False
        # One of a row of texts, such as a menu bar, does not label what lies under it.
        row = Box(text.x - 2 * text.height, text.center.y, text.width + 4 * text.height, 1)
        if any(
            n is not label
            and n.role in (*_LABEL_ROLES, "link")
            and n.window == label.window
            and n.box.overlaps(row)
            and _wording(n)
            for n in nodes
        ):
            return False
    return not _is_blocked(control, label, nodes)


def _is_in_side_list(control: Node, label: Node, nodes: Sequence[Node]) -> bool:
    """In a form, the texts above and below a label have controls beside them too. In a side bar they have not."""
    text, reach = label.box, _NEIGHBOURS * max(label.box.height, 10)
    column = [
        node.box
        for node in nodes
        if node is not label and node.role in _LABEL_ROLES and node.window == label.window
        if abs(node.box.x - text.x) <= _OVERHANG and abs(node.box.center.y - text.center.y) <= reach
    ]
    others = [
        node.box for node in nodes if node.role in _LABELLED_ROLES and node is not control and node.box.x > text.right
    ]
    labelling = sum(any(abs(other.center.y - box.center.y) <= box.height / 2 for other in others) for box in column)
    return not label.name.rstrip().endswith(_COLONS) and len(column) >= 2 and 2 * labelling < len(column)


def _is_blocked(control: Node, label: Node, nodes: Sequence[Node]) -> bool:
    """Whether another control or text stands between the two."""
    box, text = control.box, label.box
    if text.bottom <= box.y + _OVERHANG:
        between = Box.from_edges(text.x, text.bottom, text.right, box.y)
    else:
        between = Box.from_edges(min(text.right, box.right), text.y, max(text.x, box.x), text.bottom)
    return any(
        node.box.overlaps(between) and not (node.box.overlaps(box) or node.box.overlaps(text))
        for node in nodes
        if node.window == control.window and node.role != "shape" and (node.role not in _LABEL_ROLES or _wording(node))
    )
