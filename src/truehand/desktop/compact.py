"""Many elements in few characters: a table as its rows, and a toolbar or a menu bar on one line."""

import itertools
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from truehand import cell_addresses
from truehand.desktop import describe
from truehand.geometry import Box, Viewport
from truehand.names import plain, quoted
from truehand.nodes import CELL_ROLES, CONTROL_ROLES, Node
from truehand.sight.labels import is_label_of
from truehand.sight.tables import Row, VisibleTable, shown_by, text_in, visible_tables

CROWDED = 45
"""Up to this many elements, each has a line and a position of its own."""
CUT = "... and"
"""Begins the line that stands for those that did not fit."""
_SHORTEST_STRIP = 3
_STRIP_ROLES = {
    "button": "buttons", "menuitem": "menuitems", "tab": "tabs", "link": "links", "option": "options",
    "radio": "radios", "checkbox": "checkboxes", "treeitem": "treeitems", "cell": "cells", "text": "texts",
    "shape": "shapes",
}  # fmt: skip
_LONGEST_PALETTE = 28
_LONGEST_NAME = 44
_SMALLEST_PICTURE = 30
_FEW_CELLS = 3
_CELL_LENGTH = 80
_WIDEST_GAP = 3
"""Between the controls of a strip, in their heights."""
_CONTENT_ROLES = frozenset({"cell", "text", "option", "treeitem", "img", "shape"})


class _Line(NamedTuple):
    text: str
    is_content: bool


def lines(
    nodes: Sequence[Node],
    viewport: Viewport,
    *,
    among: Sequence[Node] | None = None,
    sizes: Mapping[Hashable, str] | None = None,
    lost: Mapping[str, Set[str]] | None = None,
    mark_guesses: bool = True,
    most: int | None = None,
) -> list[str]:
    """Lines that tell all of `nodes`, in their order.

    If they are only some of what shows, `among` is all of it: a row with one of them in it is then told whole. `sizes`
    has a phrase for how large a table is, by its handle, and `lost` the states that a node no longer has, by
    its id. Past `most` lines, the last rows and texts give way first.
    """
    wanted = {node.id for node in nodes}
    table_of: dict[str, VisibleTable] = {}
    is_few = among is not None and len(nodes) <= _FEW_CELLS
    for table in () if is_few else visible_tables(among or nodes):
        own = [node.id for node in table.nodes if node.id in wanted]
        if (len(table.columns) > 1 or table.is_sheet) and (among is None or len(own) > _FEW_CELLS):
            table_of |= dict.fromkeys(own, table)
    is_crowded = len(nodes) - len(table_of) > CROWDED
    icons = [node for node in nodes if is_crowded and (node.role, node.name) == ("shape", "icon")]
    left_out = {
        node.id for node in (*icons, *_repeated_labels(nodes), *filter(_is_ornament, nodes if is_crowded else ()))
    }
    nodes = [node for node in nodes if node.id not in left_out]

    def one(node: Node) -> str:
        return describe.line(node, viewport, mark_guess=mark_guesses, lost=(lost or {}).get(node.id, frozenset()))

    told: list[_Line] = []
    done: set[int] = set()
    for _, group in itertools.groupby(nodes, key=lambda node: id(table_of.get(node.id))):
        run = list(group)
        if (found := table_of.get(run[0].id)) is None:
            for strip in _strips(run) if is_crowded and not lost else ([node] for node in run):
                texts = (
                    [_strip_line(strip, viewport, mark_guesses)] if len(strip) >= _SHORTEST_STRIP else map(one, strip)
                )
                told += [_Line(text, strip[0].role in _CONTENT_ROLES) for text in texts]
        elif id(found) not in done:
            done.add(id(found))
            size = (sizes or {}).get(found.reference and found.reference.handle, "")
            rows = [row for row in found.rows if any(node.id in wanted for cell in row for node in cell)]
            if found.is_sheet:
                title, *body = _sheet_lines(found, rows, size)
            else:
                title, *body = _table_lines(found, rows, size, viewport, one)
            told += [_Line(title, False), *(_Line(text, True) for text in body)]
    if icons:
        places = (f"{icon.id} {describe.place(icon.box, viewport, sized=False)}" for icon in icons)
        told.append(_Line(f"icons with no name: {', '.join(places)}", True))
    return _at_most(told, len(told) if most is None else most)


def selection(nodes: Sequence[Node]) -> str:
    """`B2:D5`, if several cells of a sheet are selected."""
    return _range_with("selected", _by_position([node for node in nodes if node.table and node.table.is_sheet]))


def _repeated_labels(nodes: Sequence[Node]) -> Iterator[Node]:
    """Those that are already the name of their control."""
    controls = {plain(node.name): node for node in nodes if node.name and node.role in CONTROL_ROLES}
    for node in nodes:
        if node.role == "text" and (control := controls.get(plain(node.name))) and is_label_of(node, control):
            yield node


def _is_ornament(node: Node) -> bool:
    """A scroll bar, a ruler, or a small picture with no name."""
    is_picture = node.role == "canvas" or (node.role == "img" and not node.name)
    return node.role == "scrollbar" or (is_picture and min(node.box[2:]) < _SMALLEST_PICTURE)


def _at_most(told: list[_Line], most: int) -> list[str]:
    """Of many rows, the controls below them matter more than the last rows do."""
    if (excess := len(told) - most) <= 0:
        return [line.text for line in told]
    dropped = set([index for index, line in enumerate(told) if line.is_content][-excess:])
    kept = [line.text for index, line in enumerate(told) if index not in dropped][:most]
    return [*kept, f"{CUT} {excess} more; read_screen lists them"]


def row_text(cells: Sequence[str], length: int = _CELL_LENGTH) -> str:
    """`"Bob","","42"`"""
    return ",".join(quoted(cell, length) for cell in cells)


def _strips(nodes: list[Node]) -> Iterator[list[Node]]:
    """Runs of one role that lie in one row or one column."""
    strip: list[Node] = []
    for node in nodes:
        if strip and not _continues(strip, node):
            yield strip
            strip = []
        strip.append(node)
    yield strip


def _continues(strip: list[Node], node: Node) -> bool:
    first, last = strip[0], strip[-1]
    if node.role not in _STRIP_ROLES or (node.role, node.is_guess, node.window) != (
        last.role,
        last.is_guess,
        last.window,
    ):
        return False
    if (
        node.value
        or last.value
        or (node.role != "text" and node.box.x - last.box.right > _WIDEST_GAP * last.box.height)
    ):
        return False
    if node.role == "text" and max(len(node.name), len(last.name)) > 2 * _LONGEST_NAME:
        return False
    if len(strip) == 1:
        return _is_beside(last.box, node.box) or _is_below(last.box, node.box)
    return (_is_beside if _is_beside(first.box, last.box) else _is_below)(last.box, node.box)


def _is_beside(box: Box, other: Box) -> bool:
    return box.y <= other.center.y < box.bottom and other.center.x > box.center.x


def _is_below(box: Box, other: Box) -> bool:
    is_aligned = abs(box.x - other.x) <= 4 or abs(box.center.x - other.center.x) <= 4
    return is_aligned and 0 < other.center.y - box.center.y <= 3 * max(box.height, other.height)


def _strip_line(strip: list[Node], viewport: Viewport, mark_guesses: bool) -> str:
    """`buttons @20-90,48: e1 "New", e2 "Open" [disabled], e3 @90`. Only those that no name tells apart get a place."""
    (left, top), (right, bottom) = (viewport.to_image(node.box.center) for node in (strip[0], strip[-1]))
    is_row = _is_beside(strip[0].box, strip[1].box)
    span = f"{left:.0f}-{right:.0f},{top:.0f}" if is_row else f"{left:.0f},{top:.0f}-{bottom:.0f}"
    names = Counter(map(_short_label, strip))
    shown = strip[:_LONGEST_PALETTE] if is_row and strip[0].role == "option" else strip
    members = []
    for node in shown:
        label = _short_label(node)
        place = f"@{viewport.to_image(node.box.center)[0 if is_row else 1]:.0f}" * (not label or names[label] > 1)
        members.append(" ".join(filter(None, (node.id, label, describe.states(node.states), place))))
    if len(shown) < len(strip):
        members.append(f"and {len(strip) - len(shown)} more, up to {strip[-1].id} {_short_label(strip[-1])}")
    guess = f" {describe.GUESS}" * (strip[0].is_guess and (mark_guesses or strip[0].role == "text"))
    return f"{_STRIP_ROLES[strip[0].role]} @{span}{guess}: {', '.join(members)}"


def _short_label(node: Node) -> str:
    """A button that is named by a long tooltip is known by how that starts."""
    if node.role != "button" or len(node.name) <= _LONGEST_NAME:
        return describe.label(node)
    start = re.split(r"[:.] ", node.name)[0]
    return quoted(f"{textwrap.shorten(start, _LONGEST_NAME, placeholder='') or start[:_LONGEST_NAME]}…")


def _table_lines(
    table: VisibleTable, rows: list[Row], size: str, viewport: Viewport, one: Callable[[Node], str]
) -> Iterator[str]:
    """A row has the id of its first cell and its y. With the x of a column, that is the place of any cell."""
    across = ",".join(f"{viewport.to_image(box.center)[0]:.0f}" for box in table.columns)
    yield ", ".join(filter(None, (_title("table", table), size, f"columns at x={across}:")))
    for row in rows:
        cells = [cell[0] for cell in row if cell and cell[0].role in CELL_ROLES]
        if not cells:
            yield from (f" {one(node)}" for cell in row for node in cell)
            continue
        shared = frozenset.intersection(*(cell.states for cell in cells)) if len(cells) > 1 else frozenset()
        y = viewport.to_image(min(cells, key=lambda cell: cell.box.height).box.center)[1]
        lead = [cells[0].id, "header" * (cells[0].role == "columnheader"), describe.states(shared), f"y={y:.0f}:"]
        yield f" {' '.join(filter(None, lead))} " + ",".join(_cell_text(cell, shared, one) for cell in row)


def _cell_text(cell: list[Node], shared: frozenset[str], one: Callable[[Node], str]) -> str:
    inner = [node for node in cell if node.role not in (*CELL_ROLES, "text")]
    own = [node for node in cell if node not in inner]
    text = " ".join(dict.fromkeys(filter(None, map(shown_by, own))))
    if inner and text.split() == " ".join(node.value or node.name for node in inner).split():
        text = ""
    states = frozenset(state for node in own for state in node.states) - shared
    parts = [quoted(text, _CELL_LENGTH)] if text or not inner else []
    return " ".join(filter(None, [*parts, describe.states(states), *map(one if len(inner) > 1 else _unplaced, inner)]))


def _unplaced(node: Node) -> str:
    """Its row and column are its place."""
    return " ".join(filter(None, (node.id, describe.name(node), describe.value(node), describe.states(node.states))))


def _sheet_lines(table: VisibleTable, rows: list[Row], size: str) -> Iterator[str]:
    """Only rows that hold something, each from its first cell that does. No ids, since an address is a target."""
    cells = _by_position(table.nodes)
    facts = [_title("sheet", table), size, _rows_showing(cells)]
    facts += [f"{state} {found}" for state in ("focused", "selected") if (found := _range_with(state, cells))]
    yield ", ".join(filter(None, facts)) + ". A cell's address is a target:"
    for row in rows:
        filled = {at[1]: cell[0] for cell in row if text_in(cell) and (at := cell_addresses.position(cell[0].name))}
        showing = [at[1] for cell in row if cell and (at := cell_addresses.position(cell[0].name))]
        # A column that is missing may be hidden rather than empty, so the cell after it is addressed again.
        runs = [list(run) for _, run in itertools.groupby(enumerate(showing), key=lambda pair: pair[1] - pair[0])]
        parts = []
        for run in runs:
            if used := [column for _, column in run if column in filled]:
                texts = [(filled[n].value or "") if n in filled else "" for n in range(used[0], used[-1] + 1)]
                parts.append(f"{filled[used[0]].name} {row_text(texts)}")
        if parts:
            yield f" {' '.join(parts)}"


def _by_position(cells: Sequence[Node]) -> dict[tuple[int, int], Node]:
    return {position: node for node in cells if (position := cell_addresses.position(node.name))}


def _rows_showing(cells: Mapping[tuple[int, int], Node]) -> str:
    return f"listed from {cells[min(cells)].name} to row {max(cells)[0] + 1}" if cells else ""


def _range_with(state: str, cells: Mapping[tuple[int, int], Node]) -> str:
    """`B2:D5`, or the addresses one by one if they do not fill a range."""
    found = sorted(position for position, node in cells.items() if state in node.states)
    if not found or (state == "selected" and len(found) == 1 and "focused" in cells[found[0]].states):
        return ""
    (top, left), (bottom, right) = found[0], found[-1]
    if len(found) > 1 and found == sorted(at for at in cells if top <= at[0] <= bottom and left <= at[1] <= right):
        # A selection that reaches the last row listed may go on below it.
        is_cut = state == "selected" and bottom > top and bottom == max(row for row, _ in cells)
        return f"{cells[found[0]].name}:{cells[found[-1]].name}" + " or further" * is_cut
    return " ".join(cells[position].name for position in found[:20]) + " and more" * (len(found) > 20)


def _title(kind: str, table: VisibleTable) -> str:
    name = table.reference.name if table.reference else ""
    return f"{kind} {quoted(name, _CELL_LENGTH)}" if name else kind
