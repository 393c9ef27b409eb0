"""Targets that are scoped by their row, group or window: `Bob > Edit`."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from truehand.names import plain
from truehand.nodes import MENU_ROLES, Node
from truehand.platforms.base import Window
from truehand.sight.scene import CONTAINER_ROLES, Scene

Match = Callable[[str, Sequence[Node]], list[Node]]
"""The nodes that a name means best."""

_OPENERS = MENU_ROLES | {"button", "combobox", "tab"}
_MENU_BAR_HEIGHT = 40
_NEAR_ROWS = 2


def within(path: Sequence[str], scene: Scene, nodes: Sequence[Node], match: Match, match_last: Match) -> list[Node]:
    """What the last name means, inside what the names before it do."""
    name, *rest = path
    if not rest:
        return match_last(name, nodes)
    windows = {window.id for window in scene.windows if _is_titled(window, name)}
    anchors = [node for node in match(name, nodes) if not opens_a_menu(node, scene)]
    for members in (_inside, _row_of, _below):
        found = [node for anchor in anchors for node in within(rest, scene, members(anchor, nodes), match, match_last)]
        if members is _row_of and not found:
            found = [node for anchor in anchors for node in _under_header(rest, anchor, nodes, match)]
        if found:
            return list(dict.fromkeys(found))
    return within(rest, scene, [node for node in nodes if node.window in windows], match, match_last) if windows else []


def opens_a_menu(node: Node, scene: Scene) -> bool:
    """Then `A > B` is a path to walk. Pixels cannot tell a menu's title from text, except by its place."""
    window = scene.window(node.window)
    is_in_menu_bar = node.handle is None and window is not None and node.box.y < window.box.y + _MENU_BAR_HEIGHT
    return node.role in _OPENERS or (is_in_menu_bar and node.role == "text")


def _is_titled(window: Window, name: str) -> bool:
    return f" {plain(name)} " in f" {plain(window.title)} " or plain(name) == plain(window.app)


def _neighbours(anchor: Node, nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if node.window == anchor.window and node.id != anchor.id]


def _inside(anchor: Node, nodes: Sequence[Node]) -> list[Node]:
    return [node for node in _neighbours(anchor, nodes) if anchor.box.contains(node.box.center)]


def _row_of(anchor: Node, nodes: Sequence[Node]) -> list[Node]:
    """A pane beside the list has rows of its own, so the row ends where the reading order leaves its neighbourhood."""
    before, after = _split_at(anchor, nodes)
    near = anchor.box.grown(_NEAR_ROWS * anchor.box.height)

    def is_near(node: Node) -> bool:
        return node.box.y < near.bottom and node.box.bottom > near.y and node.role not in CONTAINER_ROLES

    return [
        node
        for node in (*reversed(list(takewhile(is_near, reversed(before)))), *takewhile(is_near, after))
        if anchor.box.y <= node.box.center.y < anchor.box.bottom or node.box.y <= anchor.box.center.y < node.box.bottom
    ]


def _split_at(anchor: Node, nodes: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """The other nodes of its window: those that are read before it, and those after."""
    own = [node for node in nodes if node.window == anchor.window]
    place = next(index for index, node in enumerate(own) if node.id == anchor.id)
    return own[:place], own[place + 1 :]


def _under_header(rest: Sequence[str], anchor: Node, nodes: Sequence[Node], match: Match) -> list[Node]:
    """`Bob > Price` is also the cell where that row meets that column."""
    headers = match(rest[0], [node for node in _neighbours(anchor, nodes) if node.role == "columnheader"])
    if len(rest) > 1 or len(headers) != 1:
        return []
    column = headers[0].box
    cells = [node for node in (anchor, *_row_of(anchor, nodes)) if column.x <= node.box.center.x < column.right]
    return [node for node in cells if node.role not in ("cell", "text")] or cells[:1]


def _below(anchor: Node, nodes: Sequence[Node]) -> list[Node]:
    """What follows a heading or a group's caption, up to the next of its kind.

    A row without the control must never get the next row's, so text in line with the anchor ends its group too.
    """
    _, following = _split_at(anchor, nodes)
    is_caption = anchor.role == "text" and all(node.role == "text" for node in _row_of(anchor, nodes))
    if not (anchor.role == "heading" or is_caption):
        return []

    def is_peer(node: Node) -> bool:
        is_in_line = min(abs(node.box.x - anchor.box.x), abs(node.box.y - anchor.box.y)) <= 2
        return node.role == "heading" or (is_caption and node.role == "text" and is_in_line)

    return [node for node in takewhile(lambda node: not is_peer(node), following) if node.box.bottom > anchor.box.y]
