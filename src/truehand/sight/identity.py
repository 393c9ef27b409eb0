"""Element ids that stay with a control, and never pass to another.

When in doubt a control gets a new id: the old one then reads as stale, which is safe.
"""

import itertools
import threading
from collections import Counter, OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from truehand.nodes import Node
from truehand.platforms.base import Window

REMEMBERED = 20_000
_JITTER = 12  # Pixels by which OCR may move a box between reads.


class Identities:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._numbers = itertools.count(1)
        self._ids: OrderedDict[Hashable, str] = OrderedDict()
        self._latest: dict[str, Node] = {}

    def assign(self, nodes: Sequence[Node], window: Window) -> list[Node]:
        """The nodes of one window, with their ids."""
        keys = _keys(nodes, window)
        with self._lock:
            named = []
            for key, node in zip(keys, nodes, strict=True):
                node_id = self._ids.pop(key, None) or f"e{next(self._numbers)}"
                self._ids[key] = node_id
                self._latest[node_id] = replace(node, id=node_id)
                named.append(self._latest[node_id])
            while len(self._ids) > REMEMBERED:
                del self._latest[self._ids.popitem(last=False)[1]]
            return named

    def last_seen(self, node_id: str) -> Node | None:
        return self._latest.get(node_id)


def _keys(nodes: Sequence[Node], window: Window) -> list[Hashable]:
    texts = [node for node in nodes if node.role == "text"]
    # The name is part of the key even with a handle, since lists reuse one widget for many rows.
    keys = [
        (node.role, node.name, node.handle if node.handle is not None else (window.id, _row_label(node, texts)))
        for node in nodes
    ]
    twins = Counter(keys)
    return [
        key if twins[key] == 1 else (key, twins[key], *(side // _JITTER for side in node.box.within(window.box)[:2]))
        for key, node in zip(keys, nodes, strict=True)
    ]


def _row_label(node: Node, texts: Sequence[Node]) -> str:
    """The text to the left, which tells one row's Delete from the next row's."""
    if node.role == "text":
        return ""
    middle = node.box.center.y
    left = [text for text in texts if text.box.y <= middle < text.box.bottom and text.box.right <= node.box.x]
    return max(left, key=lambda text: text.box.right).name if left else ""
