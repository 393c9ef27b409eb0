"""Plain text: of a window, of one element, or of the whole document that a window shows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from truehand import documents
from truehand.desktop.seeing import LONG_VALUE, whole_value
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.platforms.processes import file_shown_in
from truehand.sight.scene import Scene
from truehand.sight.tables import text_in, visible_tables

_VIEWED_SUFFIXES = (".pdf", ".odt", ".docx", ".odp", ".pptx", ".odg", ".ods", ".xlsx", ".xls")
"""Documents whose viewers may describe only what shows, or nothing."""
_ASIDES = ("notes", "comment", "footnote", "endnote", "header", "footer")


class Text(NamedTuple):
    text: str
    source: str = ""
    """What it is the text of, if that is more than what shows."""


def of_window(session: Session, scene: Scene, window: Window) -> Text:
    """The whole of its document if it has one, else what it shows."""
    nodes = scene.nodes_in(window)
    showing = "what shows" if any(node.table or node.role == "scrollbar" for node in nodes) else ""
    if window.id not in scene.read or window.kind != "normal":
        return Text(of_nodes(session, scene, nodes), showing)
    if any(node.table and node.table.is_sheet for node in nodes):
        return Text(of_nodes(session, scene, nodes), "what shows (read_table gives the whole sheet)")
    live = session.platform.accessibility.document(window) if any(node.handle for node in nodes) else None
    in_view = live.text if live and live.only_in_view else ""
    path = (
        _local_path(live.address) if live and not in_view else file_shown_in(window.pid, window.title, _VIEWED_SUFFIXES)
    )
    if path and path.lower().endswith(_VIEWED_SUFFIXES):
        name = quoted(path.replace("\\", "/").rpartition("/")[2])
        try:
            if text := _with_sections(documents.read(session.platform.host_path(path))):
                if in_view:
                    text = f"{in_view}\n[all slides as last saved, without the changes since]\n{text}"
                    return Text(text, f"the slides in view now, then the file {name} as it was last saved")
                return Text(text, f"the file {name}, as it was last saved")
            showing = f"what shows (the file {name} holds no text)"
        except documents.Unreadable as error:
            showing = f"what shows (the file {name} {error})"
    elif in_view:
        return Text(in_view, "the slides in view (the others can be read once they are saved)")
    elif live and live.text.strip():
        kind = "the page" if live.address else "the document"
        return Text(live.text, kind if live.is_whole else f"as much of {kind} as was read in time")
    has_whole_text = any(len(node.value or "") > LONG_VALUE and node.handle for node in nodes)
    return Text(of_nodes(session, scene, nodes), "" if has_whole_text else showing)


def of_element(session: Session, scene: Scene, node: Node) -> Text:
    if "password" in node.states:
        raise TruehandError("blocked", "A password field is never read.")
    window = scene.window(node.window)
    if node.role == "document" and window:
        return of_window(session, scene, window)
    if node.value is not None:
        return Text(whole_value(session, scene, node) or "")
    inside = [other for other in scene.nodes if other.window == node.window and node.box.encloses(other.box)]
    return Text(of_nodes(session, scene, inside) or node.name)


def of_nodes(session: Session, scene: Scene, nodes: Sequence[Node]) -> str:
    """What the nodes say, row by row, with the whole text of each field. A tab separates the cells of a table."""
    tables = {node.id: table for table in visible_tables(nodes) if len(table.columns) > 1 for node in table.nodes}
    told: set[int] = set()
    rows: list[list[str]] = []
    previous: Node | None = None
    for node in nodes:
        if table := tables.get(node.id):
            if id(table) not in told:
                told.add(id(table))
                rows += [[line] for row in table.rows if (line := "\t".join(map(text_in, row)).rstrip("\t"))]
            previous = None
        elif node.role not in ("scrollbar", "canvas", "shape", "document") and (
            text := ": ".join(filter(None, (node.name, whole_value(session, scene, node))))
        ):
            if previous and _is_further_along(previous, node):
                rows[-1].append(text)
            else:
                rows.append([text])
            previous = node
    return "\n".join("  ".join(row) for row in rows)


def _is_further_along(first: Node, second: Node) -> bool:
    box = first.box
    return first.window == second.window and box.y <= second.box.center.y < box.bottom and box.x < second.box.x


def _local_path(address: str) -> str | None:
    parts = urlsplit(address)
    return url2pathname(parts.path) if parts.scheme == "file" and not parts.netloc else None


def _with_sections(document: documents.Document) -> str:
    def lines() -> Iterator[str]:
        section = ""
        for part in document.parts:
            if part.number and part.section != section:
                section = part.section
                yield f"[{section}]"
            if part.number:
                yield f"({part.unit}) {part.text}" if part.unit.endswith(_ASIDES) else part.text

    return "\n".join(lines()) if document.text.strip() else ""
