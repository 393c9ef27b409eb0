"""Where an action changed the screen in a way that its list of elements does not tell. A picture shows that part."""

from collections.abc import Sequence

from truehand.geometry import Box
from truehand.nodes import Node
from truehand.sight.changes import Changes
from truehand.sight.scene import Scene

_DRAWN_ROLES = frozenset({"canvas", "img", "shape"})
_ICON = 48
"""Pixels a side. A drawing that is no larger is an icon."""
_SPECK = 150
"""Square pixels. Less is a blink or a rounding."""


def regions(changes: Changes, scene: Scene, effects: Sequence[Box]) -> list[Box]:
    has_tree = {node.window for node in scene.nodes if node.handle is not None}
    drawings = [node.box for node in scene.nodes if _is_drawing(node)]
    drawings += [
        window.box for window in scene.windows if window.id in scene.read - has_tree and window.kind != "popup"
    ]
    told = [node.box.grown(8) for node in (*changes.nodes, *filter(None, [changes.focused])) if not _is_drawing(node)]
    told += [window.frame.grown(8) for window in (*changes.opened, *changes.closed, *changes.reshaped)]
    if changes.activated:
        told.append(changes.activated.frame)
    if any(node.table and node.table.is_sheet for node in (*changes.nodes, *filter(None, [changes.focused]))):
        # A sheet redraws its headers and its cursor for any such change.
        effects = [box for box in effects if any(map(box.overlaps, drawings))]
    if any(window.kind == "dialog" for window in changes.opened):
        # The window behind it has only lost the focus, unless a drawing there changed.
        effects = [box for box in effects if any(map(box.overlaps, drawings))]
    new = [
        window.box for window in changes.opened if window.kind != "popup" and any(map(window.box.encloses, drawings))
    ]
    return new + [
        box
        for box in effects
        if (box.area >= _SPECK or not told)
        and (any(map(box.overlaps, drawings)) or not any(map(box.overlaps, told)))
        and not any(window.frame.grown(8).encloses(box) for window in changes.opened)
    ]


def _is_drawing(node: Node) -> bool:
    return node.role in _DRAWN_ROLES and min(node.box.width, node.box.height) > _ICON
