"""The screen as rows of text, which is how a person reads a list and how the judging model is shown it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from truehand.desktop.conditions.controls import is_toggle, is_typed_into
from truehand.instructions.task import terms_in
from truehand.nodes import CONTROL_ROLES, FIELD_ROLES, MENU_ROLES, Node
from truehand.safety.secrets import is_secret_field
from truehand.sight.scene import CONTAINER_ROLES

_UNREAD_ROLES = (CONTAINER_ROLES | {"scrollbar", "shape", "row", "separator"}) - {"alert"}
_COMMAND_ROLES = MENU_ROLES | {"button", "img", "link"}
_ALIGNED = 8
"""Pixels by which the rows of one list may start apart."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    text: str
    window: int = 0
    left: int = 0
    roles: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    is_entry: bool = False
    """It has a field that is typed into."""
    is_browser_bar: bool = False
    """A browser's tabs or address bar."""
    is_in_page: bool = False

    @property
    def terms(self) -> set[str]:
        return set(terms_in(self.text))

    @property
    def is_commands(self) -> bool:
        """A toolbar or a menu, which tells nothing of the work."""
        is_toolbar = _COMMAND_ROLES.issuperset(self.roles) and "[" not in self.text and self.roles != ("link",)
        return is_toolbar or self.is_browser_bar

    @property
    def is_content(self) -> bool:
        """In a page, links and buttons may be a basket, a pager or recipients."""
        return not self.is_commands or (self.is_in_page and not self.is_browser_bar)

    def is_like(self, other: "Row") -> bool:
        """Whether the two may be rows of one list."""
        same_place = self.window == other.window and abs(self.left - other.left) <= _ALIGNED
        return same_place and self.roles[0] == other.roles[0] and (len(self.roles) > 1) == (len(other.roles) > 1)


def rows_of(nodes: Iterable[Node]) -> list[Row]:
    """Elements that follow each other in reading order, and lie side by side, make a row."""
    groups: list[list[Node]] = []
    pages: dict[int, Node] = {}
    for node in nodes:
        if is_web_page(node):
            pages.setdefault(node.window, node)
        if node.role in _UNREAD_ROLES or not cell_text(node):
            continue
        if groups and _is_beside(groups[-1][-1], node):
            groups[-1].append(node)
        else:
            groups.append([node])
    return [row for group in groups for row in _rows(group, pages.get(group[0].window))]


def peers_of(row: Row, rows: Sequence[Row]) -> list[Row]:
    return [other for other in rows if other is not row and other.is_like(row)]


def is_web_page(node: Node) -> bool:
    return node.role == "document" and (node.value or "").startswith("http")


def cell_text(node: Node) -> str:
    """`Name: Ada`, `[x] Urgent`, `B3: 42`."""
    if node.role == "cell" and node.value is not None:
        return node.value and (f"{node.name}: {node.value}" if node.name not in ("", node.value) else node.value)
    if is_toggle(node):
        return f"[{'x' if 'checked' in node.states else ' '}] {node.name}".strip()
    if node.role in FIELD_ROLES or node.value is not None:
        value = "(secret)" if is_secret_field(node) else node.value or "(empty)"
        return f"{node.name or node.role}: {value}"
    is_picked = "selected" in node.states and node.role in CONTROL_ROLES - MENU_ROLES
    return node.name and node.name + " [selected]" * is_picked


def _is_beside(last: Node, node: Node) -> bool:
    if last.window != node.window or "multiline" in last.states | node.states or "alert" in (last.role, node.role):
        return False
    is_level = last.box.y <= node.box.center.y < last.box.bottom or node.box.y <= last.box.center.y < node.box.bottom
    return is_level and node.box.x >= last.box.x


def _rows(group: list[Node], page: Node | None) -> list[Row]:
    first = group[0]
    if "multiline" in first.states and first.value and not is_secret_field(first):
        label = f"{first.name}: " if first.name and first.name not in first.value else ""
        texts = [line for line in (label + first.value).splitlines() if line.strip()]
    else:
        cells = list(map(cell_text, group))
        # A cell is often named after the control that lies in it.
        texts = [" | ".join(text for n, text in enumerate(cells) if not n or text != cells[n - 1])]
    roles, ids = tuple(node.role for node in group), tuple(node.id for node in group)
    is_entry = any(map(is_typed_into, group)) and first.role != "cell"
    is_above = page is not None and first.box.center.y < page.box.y
    is_bar = is_above and any(n.role == "tab" or (page and n.value and n.value in (page.value or "")) for n in group)
    row = Row(text="", window=first.window, left=first.box.x, roles=roles, ids=ids, is_entry=is_entry)
    row = replace(row, is_in_page=page is not None and not is_above)
    return [replace(row, text=text, is_browser_bar=is_bar and "button" in roles) for text in texts]
