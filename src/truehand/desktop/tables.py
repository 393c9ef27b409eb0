"""Finds the table that a caller means, and reads its rows."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace

from truehand import cell_addresses, limits
from truehand.desktop import describe, targets
from truehand.desktop.session import Session
from truehand.desktop.values import Table
from truehand.errors import TruehandError
from truehand.names import plain, quoted
from truehand.nodes import Node, TableRef
from truehand.platforms.base import TableRows, Window
from truehand.sight import matching, quirks, stack
from truehand.sight.scene import Scene
from truehand.sight.tables import VisibleTable, aligned_texts, text_in, visible_tables
from truehand.vocabulary import words

DEFAULT_ROWS = 250
_BY_NUMBER = re.compile(r"table\s*(\d+)", re.IGNORECASE)
_MOST_NAMED = 8
_LONGEST_PAGE = 100


def read(session: Session, target: str = "", offset: int = 0, limit: int = DEFAULT_ROWS) -> Table:
    """Rows of a table in the active window.

    `target` is the table's name, `table 2`, anything in it, or a heading above it. Without one it is the table that
    has the focus, else the largest that shows, else the first.
    """
    if offset < 0 or not 1 <= limit <= limits.TABLE_ROWS:
        raise TruehandError("bad_arguments", f"offset must be at least 0, and limit from 1 to {limits.TABLE_ROWS:,}.")
    target = target.strip()
    known = session.sight.identities.last_seen(target) if matching.is_id(target) else None
    scene = session.sight.look(lambda ws: [w for w in ws if (w.id == known.window if known else w.active)])
    session.note_shown(scene.active)
    window = next((window for window in stack.showing(scene.windows) if window.id in scene.read), None)
    if window is None:
        raise TruehandError("not_found", "No window that may be read is active. Use focus_window.")
    showing = visible_tables(scene.nodes)
    references = session.platform.accessibility.tables(window)
    if target:
        chosen = _targeted(session, target, scene, window, showing, references)
    else:
        chosen = _likeliest(scene, showing, references)

    name = ""
    found = None
    if isinstance(chosen, TableRef):
        name, found = chosen.name, rows_of(session, scene, chosen, offset, limit)
        chosen = next((table for table in showing if table.reference == chosen), chosen)
    if found is None:
        if not isinstance(chosen, VisibleTable):
            advice = "One that is read from pixels needs two rows. Try smart_read."
            raise TruehandError("not_found", f"No table was found in {describe.title(window)}. {advice}")
        found = _rows_in_view(chosen, offset, limit)
    if not target and len(references) > 1:
        found = replace(found, note=f"{found.note} {_choices(references)}".strip())
    if quirks.is_browser(window) and (pager := _pager(session, scene, window, found)):
        note = f"These are the rows of this page. It has a {describe.name(pager)}, which may lead to more."
        found = replace(found, note=f"{found.note} {note}".strip())
    elif quirks.is_browser(window) and _ends_out_of_view(found, offset, scene):
        note = "Its end is out of view. Some pages load more rows once that shows."
        found = replace(found, note=f"{found.note} {note}".strip())
    return Table(
        name=name,
        columns=list(found.columns),
        rows=[list(row) for row in found.rows],
        offset=offset,
        total=found.total,
        note=found.note,
    )


def _ends_out_of_view(found: TableRows, offset: int, scene: Scene) -> bool:
    showing = {text for node in scene.nodes for text in (node.name, node.value)}
    is_last_part = bool(found.rows) and offset + len(found.rows) == found.total
    return is_last_part and not showing.issuperset(filter(None, found.rows[-1][:2]))


def rows_of(
    session: Session, scene: Scene, table: TableRef, offset: int, limit: int, columns: range | None = None
) -> TableRows | None:
    """Asked alone, a sheet's current cell may tell a text that it has lost. `scene` knows better."""
    found, cell = session.platform.accessibility.table_rows(table, offset, limit, columns), scene.focused
    at = cell_addresses.position(cell.name) if cell and table.is_sheet and cell.table == table else None
    if not (found and cell and at) or cell.value:
        return found
    first = columns.start if columns else 0
    rows = (
        tuple("" if (row, column) == at else text for column, text in enumerate(texts, first))
        for row, texts in enumerate(found.rows, offset)
    )
    return replace(found, rows=tuple(rows))


def sizes(session: Session, nodes: Sequence[Node]) -> dict[Hashable, str]:
    """A phrase for the size of each table, by its handle: a sheet's used range, or how many rows do not show."""
    tables = [table for table in visible_tables(nodes) if len(table.columns) > 1 or table.is_sheet]
    return {table.reference.handle: _size(session, table, table.reference) for table in tables if table.reference}


def _pager(session: Session, scene: Scene, window: Window, found: TableRows) -> Node | None:
    def among(nodes: Sequence[Node]) -> Node | None:
        live = (n for n in nodes if n.role in ("link", "button") and not n.table and "disabled" not in n.states)
        return next((node for node in live if words("control.pages_on").begin(node.name)), None)

    # The whole of a long table would have to be listed to find what follows it.
    is_short = (found.total or 0) <= _LONGEST_PAGE
    return among(scene.nodes) or (among(session.platform.accessibility.offscreen(window)) if is_short else None)


def _size(session: Session, table: VisibleTable, reference: TableRef) -> str:
    try:
        whole = session.platform.accessibility.table_rows(reference, 0, 0)
    except TruehandError:
        return ""
    if whole is None or whole.total is None:
        return ""
    if table.is_sheet:
        if not (whole.total and whole.columns):
            return "empty"
        last = cell_addresses.address(whole.total - 1, len(whole.columns) - 1)
        return f"used A1:{last}" + " or wider" * bool(whole.note)
    shown = len(table.rows) - table.has_header
    # Not "all": a list may have further pages.
    return f"{shown} of {whole.total:,} rows (read_table gives more)" if whole.total > shown else ""


def _likeliest(scene: Scene, showing: list[VisibleTable], references: list[TableRef]) -> TableRef | VisibleTable | None:
    def rank(table: VisibleTable) -> tuple[bool, bool, int]:
        return len(table.columns) > 1, scene.focused in table.nodes, table.box.area

    if best := max(showing, key=rank, default=None):
        return best.reference or best
    return references[0] if references else aligned_texts(scene.nodes)


def _targeted(
    session: Session, target: str, scene: Scene, window: Window, showing: list[VisibleTable], references: list[TableRef]
) -> TableRef | VisibleTable | None:
    named = [table for table in references if plain(table.name) in (plain(target), f"sheet {plain(target)}")]
    if len(named) == 1:
        return named[0]
    if (numbered := _BY_NUMBER.fullmatch(target)) and 1 <= int(numbered[1]) <= len(references):
        return references[int(numbered[1]) - 1]
    nodes: Sequence[Node] = scene.nodes
    matches = [node for node in nodes if node.id == target] or targets.Query(target).best(nodes)
    if not any(node.table for node in matches):
        nodes = [*nodes, *session.platform.accessibility.offscreen(window)]
        matches = [node for node in nodes if node.id == target] or targets.Query(target).best(nodes)
    if not matches:
        raise TruehandError("not_found", f"No table matches {quoted(target)}. {_choices(references)}".strip())
    tables = list(dict.fromkeys(node.table for node in matches if node.table))
    if len(tables) > 1:
        raise TruehandError("ambiguous", f"{quoted(target)} is in {len(tables)} tables. {_choices(references)}")
    if tables:
        return tables[0]
    if around := next((table for table in showing if matches[0] in table.nodes), None):
        return around
    heading = min(matches, key=lambda node: node.role != "heading").box
    below = [node for node in nodes if node.table and node.box.y >= heading.y and node.box.right > heading.x]
    first = min(below, key=lambda node: (node.box.y, node.box.x), default=None)
    return first.table if first else aligned_texts(scene.nodes, matches[0])


def _rows_in_view(table: VisibleTable, offset: int, limit: int) -> TableRows:
    rows = [tuple(map(text_in, row)) for row in table.rows]
    columns = rows.pop(0) if table.has_header else ("",) * len(table.columns)
    note = "Only the rows that show could be read: scroll for any others."
    if table.nodes[0].source != "accessibility":
        note += " They were read from pixels, and the columns are a guess."
    return TableRows(columns, tuple(rows[offset : offset + limit]), None, note)


def _choices(references: list[TableRef]) -> str:
    names = [f"table {n} {quoted(t.name, 40) if t.name else ''}".strip() for n, t in enumerate(references, 1)]
    listed = ", ".join(names[:_MOST_NAMED]) + ", ..." * (len(names) > _MOST_NAMED)
    return f"The window has {len(names)} for a target: {listed}." if names else ""
