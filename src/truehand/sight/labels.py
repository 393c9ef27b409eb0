"""Names unnamed fields, sliders and toggles after the text beside them, by geometry alone."""

from collections.abc import Sequence
from dataclasses import replace

from truehand.geometry import Box
from truehand.nodes import FIELD_ROLES, TOGGLE_ROLES, Node

_LABELLED_ROLES = (FIELD_ROLES | TOGGLE_ROLES | {"slider"}) - {"terminal"}
_LABEL_ROLES = frozenset({"text", "label"})
_LONGEST_LABEL = 80
_COLONS = (":", "：")
# How far off a label may stand, in its own heights. A column of labels is as wide as its longest one.
_REACH_LEFT, _REACH_ABOVE, _REACH_RIGHT = 20, 2, 2.5
_OVERHANG = 3
"""Pixels by which a label's box may run into its control's."""


def tie_labels(nodes: Sequence[Node]) -> list[Node]:
    """The same nodes in the same order. A text names at most one control: the one that it fits best."""
    unnamed = [index for index, node in enumerate(nodes) if node.role in _LABELLED_ROLES and not node.name]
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
    if text.bottom <= control.box.y + _OVERHANG and not label.name.rstrip().endswith(_COLONS):
        # A sentence above a field is a notice.
        if label.name.rstrip().endswith((".", "!")) and len(label.name.split()) > 3:
            return False
        # One of a row of texts, such as a menu bar, does not label what lies under it.
        row = Box(text.x - 2 * text.height, text.center.y, text.width + 4 * text.height, 1)
        if any(
            n is not label
            and n.role in _LABEL_ROLES
            and n.window == label.window
            and n.box.overlaps(row)
            and _wording(n)
            for n in nodes
        ):
            return False
    return not _is_blocked(control, label, nodes)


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
