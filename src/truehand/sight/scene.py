"""What was on the screen at one moment."""

from dataclasses import dataclass

from truehand.geometry import Box, Point
from truehand.nodes import CONTROL_ROLES, MENU_ROLES, Node
from truehand.platforms.base import Window
from truehand.sight import stack

CONTAINER_ROLES = frozenset({"document", "dialog", "alert", "canvas", "grid", "tree", "listbox", "tablist", "group"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Scene:
    windows: tuple[Window, ...]
    monitors: tuple[Box, ...]
    read: frozenset[int] = frozenset()
    """The windows whose elements were read."""
    nodes: tuple[Node, ...] = ()
    covered: tuple[Node, ...] = ()
    """Known to accessibility, but behind another window."""
    notes: tuple[str, ...] = ()
    thorough: bool = False

    @property
    def active(self) -> Window | None:
        return stack.active(self.windows)

    @property
    def focused(self) -> Node | None:
        """The control that keys would reach, where accessibility tells."""
        for window in stack.front(self.windows):
            nodes = [node for node in (*self.nodes, *self.covered) if node.window == window.id]
            found = [node for node in nodes if "focused" in node.states]
            if window.kind == "popup":
                # An open menu takes the keys without taking the focus.
                found = found or [node for node in nodes if node.role in MENU_ROLES and "selected" in node.states]
            if found:
                return min(found, key=lambda node: node.box.area)
        return None

    def window(self, window_id: int) -> Window | None:
        return next((window for window in self.windows if window.id == window_id), None)

    def node(self, node_id: str) -> Node | None:
        return next((node for node in self.nodes if node.id == node_id), None)

    def nodes_in(self, *windows: Window) -> list[Node]:
        ids = {window.id for window in windows}
        return [node for node in self.nodes if node.window in ids]

    def nodes_at(self, point: Point) -> list[Node]:
        """Everything under the point: controls first, and the innermost of those first."""
        window = stack.window_at(self.windows, point)
        under = [node for node in self.nodes_in(window) if node.box.contains(point)] if window else []
        return sorted(under, key=lambda node: (node.role not in CONTROL_ROLES, node.box.area))

    def visible_parts(self, box: Box, window_id: int) -> list[Box]:
        window = self.window(window_id)
        covers = [over.frame for over in stack.showing(stack.above(self.windows, window))] if window else []
        return [part for monitor in self.monitors for part in stack.uncovered(box.intersect(monitor), covers)]

    def aim(self, node: Node) -> Point:
        """Where a click reaches the node itself: its centre, unless a window or another control is there."""
        parts = self.visible_parts(node.box, node.window) or [node.box]
        nested = [
            other.box
            for other in self.nodes
            if other.window == node.window
            and other.role in CONTROL_ROLES
            and other.box.area < node.box.area
            and other.name != node.name
            and node.box.encloses(other.box)
        ]
        parts = [free for part in parts for free in stack.uncovered(part, nested)] or parts
        if any(part.contains(node.box.center) for part in parts):
            return node.box.center
        return max(parts, key=lambda part: part.area).center
