"""What differs between two scenes."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass, field

from truehand.geometry import Point
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.sight import quirks, stack
from truehand.sight.scene import Scene

_CLOCK = re.compile(r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?")
_JITTER = 3
_SELF_MOVING_ROLES = frozenset({"progressbar", "timer", "scrollbar"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Changes:
    opened: tuple[Window, ...] = ()
    closed: tuple[Window, ...] = ()
    retitled: tuple[Window, ...] = ()
    reshaped: tuple[Window, ...] = ()
    activated: Window | None = None
    appeared: tuple[Node, ...] = ()
    went: tuple[Node, ...] = ()
    altered: tuple[Node, ...] = ()
    """With another value or state."""
    restated: frozenset[str] = frozenset()
    """The ids of those among `altered` whose value is as it was."""
    lost: Mapping[str, Set[str]] = field(default_factory=dict)
    """The states that those among `altered` no longer have, by their ids."""
    moved: tuple[Node, ...] = ()
    """Within their window."""
    shifts: Mapping[str, Point] = field(default_factory=dict)
    """How far each of those moved, by its id."""
    focused: Node | None = None
    """The control that took the focus."""

    @property
    def of_windows(self) -> bool:
        return bool(self.opened or self.closed or self.retitled or self.reshaped or self.activated)

    @property
    def nodes(self) -> tuple[Node, ...]:
        return (*self.appeared, *self.went, *self.altered, *self.moved)


def is_clock(node: Node) -> bool:
    return node.role == "text" and len(node.name) < 40 and _CLOCK.search(node.name) is not None


def between(old: Scene, new: Scene) -> Changes:
    was = {window.id: window for window in stack.showing(old.windows)}
    now = {window.id: window for window in stack.showing(new.windows)}
    kept = [(was[key], window) for key, window in now.items() if key in was]
    compared = old.read & new.read
    before = {node.id: node for node in (*old.nodes, *old.covered)}
    after = {node.id: node for node in (*new.nodes, *new.covered)}

    def in_view(node: Node, other: Scene) -> bool:
        """Pixels say nothing of a place that a window covered in the other scene."""
        return node.handle is not None or other.visible_parts(node.box, node.window) == [node.box]

    # A window that came to the front is news in full, as one that opened is.
    appeared = [n for n in new.nodes if n.window not in old.read or (n.id not in before and in_view(n, old))]
    went = [n for n in old.nodes if n.window in compared and n.id not in after and in_view(n, new)]
    ticked = _ticking(went) & _ticking(appeared)
    same = [(before[n.id], n) for n in new.nodes if n.id in before and n.role not in _SELF_MOVING_ROLES]
    same = [(a, b) for a, b in same if a is not b or was[a.window].box != now[b.window].box]

    def is_news(node: Node) -> bool:
        if node.table and node.table.is_sheet:  # Which blank cells are listed depends on where the others are.
            return bool(node.value)
        if quirks.is_pointer_position(node, (now.get(node.window) or was[node.window]).box):
            return False
        return node.role not in ("scrollbar", "canvas") and not (is_clock(node) and _clock_face(node) in ticked)

    def shift(first: Node, second: Node) -> Point:
        start, end = first.box.within(was[first.window].box), second.box.within(now[second.window].box)
        # The edge of a view cuts what is half in it, and then only the far side has moved the whole way.
        if start.width != end.width or start.height != end.height:
            across, down = (end.x - start.x, end.right - start.right), (end.y - start.y, end.bottom - start.bottom)
            if max(abs(across[0]), abs(down[0])) > _JITTER:
                return Point(max(across, key=abs), max(down, key=abs))
        return Point(end.x - start.x, end.y - start.y)

    shifts = {b.id: by for a, b in same if max(map(abs, by := shift(a, b))) > _JITTER}

    old_active, new_active, focused = old.active, new.active, new.focused
    return Changes(
        opened=tuple(window for key, window in now.items() if key not in was),
        closed=tuple(window for key, window in was.items() if key not in now),
        retitled=tuple(b for a, b in kept if b.id in compared and _CLOCK.sub("", a.title) != _CLOCK.sub("", b.title)),
        reshaped=tuple(b for a, b in kept if a.box != b.box),
        activated=new_active if new_active and (not old_active or old_active.id != new_active.id) else None,
        appeared=tuple(filter(is_news, appeared)),
        went=tuple(filter(is_news, went)),
        altered=tuple(b for a, b in same if _is_altered(a, b)),
        restated=frozenset(b.id for a, b in same if a.value == b.value and a.states != b.states),
        lost={b.id: gone for a, b in same if (gone := a.states - b.states - {"focused"})},
        moved=tuple(b for _, b in same if b.id in shifts),
        shifts=shifts,
        focused=focused if focused and (not old.focused or old.focused.id != focused.id) else None,
    )


def _is_altered(old: Node, new: Node) -> bool:
    if new.is_paragraph:  # Its text is its value while it has the caret, and its name otherwise.
        return (old.value or old.name).split() != (new.value or new.name).split()
    return (old.value, old.states - {"focused"}) != (new.value, new.states - {"focused"})


def _clock_face(node: Node) -> tuple[int, str]:
    return node.window, _CLOCK.sub("", node.name)


def _ticking(nodes: list[Node]) -> set[tuple[int, str]]:
    return {_clock_face(node) for node in nodes if is_clock(node)}
