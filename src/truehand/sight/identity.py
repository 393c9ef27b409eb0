"""Element ids that stay with a control, and never pass to another.

When in doubt a control gets a new id: the old one then reads as stale, which is safe.
"""

import bisect
import itertools
import threading
from collections import Counter, OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from truehand.geometry import Box
from truehand.nodes import CELL_ROLES, CONTROL_ROLES, Node
from truehand.platforms.base import Window

REMEMBERED = 20_000
_REMEMBERED_WINDOWS = 32
_JITTER = 12  # Pixels by which OCR may move a box between reads.


class _Known(NamedTuple):
    node: Node
    row: str
    """The text that told which row it was in."""
    has_twin: bool
    """One of the same role and name stood above or below it."""
    given: Node
    """Before it had its id. A live tree gives the same object again while nothing has changed."""


class Identities:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._numbers = itertools.count(1)
        self._known: OrderedDict[Hashable, _Known] = OrderedDict()
        self._latest: dict[str, Node] = {}
        self._places: OrderedDict[int, dict[Hashable, Hashable]] = OrderedDict()
        """For each window, the key of what was in each place at its last read."""
        self._last_call: tuple[Sequence[Node], int, Box, list[Node]] | None = None

    def assign(self, nodes: Sequence[Node], window: Window) -> list[Node]:
        """The nodes of one window, with their ids."""
        if (last := self._last_call) and last[1:3] == (window.id, window.box) and _are_same(last[0], nodes):
            return last[3]
        rows = _row_labels(nodes)
        names = Counter((node.role, node.name, node.table or node.box.x) for node in nodes)
        twins = [names[node.role, node.name, node.table or node.box.x] > 1 for node in nodes]
        keys, places = _keys(nodes, rows, window), _places(nodes, rows, twins)
        present = set(keys)
        with self._lock:
            before = self._places.pop(window.id, {})
            named = []
            for node, row, key, place, has_twin in zip(nodes, rows, keys, places, twins, strict=True):
                known = self._known.pop(key, None)
                if known is None and place and before.get(place, key) not in present:
                    # Some toolkits make a control's accessible object anew whenever they redraw it.
                    known = self._known.pop(before[place], None)
                if known and (has_twin or known.has_twin) and known.row and row and known.row != row:
                    # A list has reused the widget for another row. The old id is kept, to be told as stale.
                    self._known[known.node.id], known = known, None
                if known and known.given is node:
                    fresh = known.node
                else:
                    fresh = replace(node, id=known.node.id if known else f"e{next(self._numbers)}")
                self._known[key] = _Known(fresh, row, has_twin, node)
                self._latest[fresh.id] = fresh
                named.append(fresh)
            self._places[window.id] = {place: key for place, key in zip(places, keys, strict=True) if place}
            while len(self._known) > REMEMBERED:
                del self._latest[self._known.popitem(last=False)[1].node.id]
            if len(self._places) > _REMEMBERED_WINDOWS:
                self._places.popitem(last=False)
            self._last_call = nodes, window.id, window.box, named
            return named

    def last_seen(self, node_id: str) -> Node | None:
        return self._latest.get(node_id)


def _are_same(old: Sequence[Node], new: Sequence[Node]) -> bool:
    # Equal handles may still differ in their way back to the control.
    return old == new and all(a.handle is b.handle for a, b in zip(old, new, strict=True))


def _keys(nodes: Sequence[Node], rows: list[str], window: Window) -> list[Hashable]:
    # The name is part of the key even with a handle, since lists reuse one widget for many rows. A paragraph is
    # the same one whatever is typed into it, and whether or not it has the caret.
    keys = [
        node.handle if node.is_paragraph else (node.role, node.name, node.handle or (window.id, row))
        for node, row in zip(nodes, rows, strict=True)
    ]
    twins = Counter(keys)
    taken: Counter[Hashable] = Counter()
    unique: list[Hashable] = []
    for key, node in zip(keys, nodes, strict=True):
        if twins[key] == 1:
            unique.append(key)
        else:
            placed = (key, twins[key], *(side // _JITTER for side in node.box.within(window.box)[:2]))
            taken[placed] += 1
            unique.append((placed, taken[placed]))
    return unique


def _places(nodes: Sequence[Node], rows: list[str], twins: list[bool]) -> list[Hashable | None]:
    """All that shows of each node. None in a web page, where a new object is truly a new element."""
    pages = [node.box for node in nodes if node.role == "document"]

    def place(node: Node, row: str, has_twin: bool) -> Hashable | None:
        if node.handle is None or any(page.encloses(node.box) for page in pages):
            return None
        if node.role == "option" and node.name and not (has_twin or node.table):
            return node.role, node.name, node.box.x  # Its name tells it from the rest of its list, wherever it moves.
        return node.role, node.name, node.box, row

    return list(map(place, nodes, rows, twins))


def _row_labels(nodes: Sequence[Node]) -> list[str]:
    """For each control, the text that tells one row's Delete from the next row's."""
    texts = [node for node in nodes if node.name and node.role in ("text", "heading", "link", *CELL_ROLES)]
    texts = sorted((text for text in texts if not _is_in_sheet(text)), key=lambda text: text.box.center.y)
    middles = [text.box.center.y for text in texts]

    def label(node: Node) -> str:
        box = node.box
        level = texts[bisect.bisect_left(middles, box.y) : bisect.bisect_left(middles, box.bottom)]
        row = [text for text in level if text.table == node.table and text.name != node.name]
        if node.table:
            return min(row, key=lambda text: text.box.x).name if row else ""
        if node.handle is None:  # Text to the right comes and goes with the pointer, as in a status line.
            row = [text for text in row if text.box.right <= box.x]
        return min(row, key=lambda text: max(box.x - text.box.right, text.box.x - box.right)).name if row else ""

    roles = CONTROL_ROLES | {"shape", "cell"}
    return [label(n) if n.role in roles and not (_is_in_sheet(n) or n.is_paragraph) else "" for n in nodes]


def _is_in_sheet(node: Node) -> bool:
    return node.table is not None and node.table.is_sheet
