"""Finding a control, and its state, in a snapshot."""

import re
from collections.abc import Sequence

from truehand.desktop import targets, windows, writing
from truehand.desktop.conditions.snapshot import Snapshot
from truehand.names import plain
from truehand.nodes import TOGGLE_ROLES, Node
from truehand.sight import matching
from truehand.sight.scene import Scene

KIND_OF_CONTROL = re.compile(r" (?:check ?box|box|option|setting|toggle|switch|menu|list|drop-?down)$", re.IGNORECASE)


def one_named(name: str, nodes: Sequence[Node], among: targets.Filter | None = None) -> Node | None:
    """The one element with this name or id, of those that `among` admits. The others can scope it: `Bob > Paid`."""
    if matching.is_id(name.strip()):
        found = [node for node in nodes if node.id == name.strip()]
    else:
        found = targets.Query(name[:1000]).best_in(Scene(windows=(), monitors=()), nodes, among) if name.strip() else []
    return found[0] if len(found) == 1 and (among is None or among(found[0])) else None


def is_typed_into(node: Node) -> bool:
    """Whether its text may be no more than an echo of the keys. A calculator's display is not."""
    return "editable" in node.states or (writing.is_field(node) and node.source != "accessibility")


def is_toggle(node: Node) -> bool:
    return node.role in TOGGLE_ROLES or "checked" in node.states


def state_of(target: str, shot: Snapshot, departed: Sequence[Node] = ()) -> bool | None:
    """Of a control on the screen, else of a menu command, by its path or its name."""
    name, _, app = target.rpartition(" in ")
    active = shot.scene.active
    wordings = [target, *([name] if name and active and windows.is_of_app(active, app) else [])]
    pools = (shot.nodes_in([active] if active else []), shot.nodes, departed)
    for wording in (text for whole in wordings for text in (whole, KIND_OF_CONTROL.sub("", whole))):
        path = [plain(part) for part in matching.menu_path(wording)]
        states = [on for name, on in shot.toggles.items() if list(map(plain, name.split(" > ")))[-len(path) :] == path]
        node = next(filter(None, (one_named(wording, nodes, is_toggle) for nodes in pools)), None)
        if node and (len(states) != 1 or [plain(node.name)] == path):
            return "checked" in node.states
        if len(states) == 1:
            return states[0]
    return None
