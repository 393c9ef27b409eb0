"""Walks the tree of one window, and gives each control a name that outlives the walk.

xa11y's elements are snapshots with no identity. So a control is known by the way down to it, in terms that
survive a sibling being inserted. Where they cannot, the way changes: a stale id is safe, a wrong one is not.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from truehand.geometry import Box
from truehand.nodes import CONTROL_ROLES, FIELD_ROLES, Node
from truehand.platforms.base import Window
from truehand.platforms.native_tree.describe import DECORATION, LAYOUT, describe
from truehand.platforms.native_tree.dialect import Dialect

if TYPE_CHECKING:
    from xa11y import Element

MAX_CHILDREN = 2000
MAX_DEPTH = 120
VALUE_CHARACTERS = 2000
_CANVAS_SIDE, _ICON_SIDE = 24, 96
_NAMED_FOR_DOCUMENT = ("group", "text_area")
"""The only one of its kind is still the same after its document is renamed."""
_WINDOW_ROLES = ("window", "dialog", "menu", "tooltip")


class PathPart(NamedTuple):
    role: str
    automation_id: str
    name: str
    rank: int
    twins: int
    """How many siblings look the same. When that changes, no rank can be trusted."""


Path = tuple[PathPart, ...]


@dataclass(frozen=True, slots=True)
class Handle:
    window: int
    path: Path
    root: Element = field(compare=False, repr=False)


@dataclass(kw_only=True)
class Walk:
    window: Window
    root: Element
    dialect: Dialect
    deadline: float
    huge: set[tuple[int, Path]]
    """Containers that proved too big to ask again, by window. Shared between walks."""
    neighbours: Sequence[Window] = ()
    """The app's other windows, which some systems hang inside this one's tree."""
    with_hidden: bool = False

    shown: list[Node] = field(default_factory=list)
    hidden: list[Node] = field(default_factory=list)
    page: list[str] = field(default_factory=list)
    """With `with_hidden`: what the elements of a web page say, in its order, shown or not."""
    nested: list[Element] = field(default_factory=list)
    """The roots of neighbours that were met on the way."""
    cut_short: bool = False

    def run(self) -> None:
        self._descend(self.root, (), self.window.frame, "")
        if self.cut_short:
            self.shown.append(self._canvas(self.window.box, ()))

    def find(self, path: Path) -> tuple[Element, Box] | None:
        """The element at the end of `path` as it is now, and the part of it that shows."""
        element, view = self.root, self.window.frame
        for step in path:
            if element is not self.root and self.dialect.scrolls(element):
                view = view.intersect(self.dialect.box(element))
            child = dict(self._steps(element.children())).get(step)
            if child is None:
                return None
            element = child
        return element, self._showing(element, view)

    def _descend(self, parent: Element, path: Path, view: Box, spoken: str) -> None:
        if (self.window.id, path) in self.huge or len(path) > MAX_DEPTH:
            return
        if time.monotonic() > self.deadline:
            self.cut_short = True
            return
        children = parent.children()
        if len(children) > MAX_CHILDREN:
            self.huge.add((self.window.id, path))
            return
        for step, child in self._steps(children):
            self._visit(child, (*path, step), view, spoken)

    def _visit(self, element: Element, path: Path, view: Box, spoken: str) -> None:
        """`spoken` is the name of the control around this element, which its label need not repeat."""
        role, whole, box = path[-1].role, self.dialect.box(element), self._showing(element, view)
        if role in DECORATION or (role == "menu" and not whole.area):
            return
        if role in _WINDOW_ROLES and self._is_neighbour(element):
            self.nested.append(element)
            return
        # A container with no size of its own may still hold things that show.
        if not box.area and not self.with_hidden and (whole.area or not element.visible):
            return
        before = len(self.shown)
        if role not in LAYOUT:
            node = describe(element, box if box.area else whole, self.dialect)
            if node.role in CONTROL_ROLES or node.value or node.name not in ("", spoken):
                self._keep(node, path, showing=box.area > 0)
            if node.role in FIELD_ROLES - {"combobox"} or node.role == "text":
                return
            spoken = node.name or spoken
        inner = view.intersect(whole) if self.dialect.scrolls(element) else view
        self._descend(element, path, inner, spoken)
        # Inside a named control, a small blank is only its icon.
        if len(self.shown) == before and min(box.width, box.height) >= (_ICON_SIDE if spoken else _CANVAS_SIDE):
            self.shown.append(self._canvas(box, path, self.dialect.name(element)))

    def _keep(self, node: Node, path: Path, *, showing: bool) -> None:
        value = node.value and node.value[:VALUE_CHARACTERS]
        node = replace(node, value=value, window=self.window.id, handle=Handle(self.window.id, path, self.root))
        (self.shown if showing else self.hidden).append(node)
        if self.with_hidden and any(step.role == "web_area" for step in path[:-1]):
            self.page.append(" ".join(filter(None, (node.name, node.value))))

    def _canvas(self, box: Box, path: Path, name: str = "") -> Node:
        handle = Handle(self.window.id, path, self.root)
        return Node(role="canvas", name=name, box=box, source="accessibility", window=self.window.id, handle=handle)

    def _showing(self, element: Element, view: Box) -> Box:
        return self.dialect.box(element).intersect(view) if element.visible else Box(0, 0, 0, 0)

    def _is_neighbour(self, element: Element) -> bool:
        return any(self.dialect.likeness(element, window) for window in self.neighbours)

    def _steps(self, children: list[Element]) -> Iterator[tuple[PathPart, Element]]:
        kinds = [(self.dialect.role(child), self.dialect.automation_id(child)) for child in children]
        of_kind = Counter(kinds)
        looks = [
            (*kind, "" if of_kind[kind] == 1 and kind[0] in _NAMED_FOR_DOCUMENT else self.dialect.name(child))
            for kind, child in zip(kinds, children, strict=True)
        ]
        twins, seen = Counter(looks), Counter[tuple[str, str, str]]()
        for look, child in zip(looks, children, strict=True):
            yield PathPart(*look, seen[look], twins[look]), child
            seen[look] += 1
