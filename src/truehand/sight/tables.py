"""Puts the cells that show into rows and columns by where they lie, so that an empty cell keeps its place."""

import functools
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from truehand.geometry import Box
from truehand.nodes import CELL_ROLES, Node, TableRef

_THINNEST_ROW = 4

Row = list[list[Node]]
"""For each column, its cell and then whatever lies in that."""


@dataclass(frozen=True, slots=True)
class VisibleTable:
    reference: TableRef | None
    """None where the platform lists cells without their table."""
    rows: list[Row]
    columns: list[Box]
    """A cell's box from each."""

    @property
    def nodes(self) -> list[Node]:
        return [node for row in self.rows for cell in row for node in cell]

    @property
    def box(self) -> Box:
        return Box.around(node.box for node in self.nodes)

    @property
    def is_sheet(self) -> bool:
        return bool(self.reference and self.reference.is_sheet)

    @property
    def has_header(self) -> bool:
        return any(cell and cell[0].role == "columnheader" for cell in self.rows[0])


def visible_tables(nodes: Iterable[Node]) -> list[VisibleTable]:
    """The tables among these nodes, in their order."""
    members: dict[tuple[int, Hashable], list[Node]] = {}
    for node in nodes:
        # Rows share their borders, so a sliver of one at the edge of the view lies within its neighbour.
        is_sliver = node.box.height < _THINNEST_ROW and not (node.table and node.table.is_sheet)
        if (node.table or node.role in ("cell", "columnheader", "rowheader")) and not is_sliver:
            members.setdefault((node.window, node.table and node.table.handle), []).append(node)
    return [table for own in members.values() if (table := _arranged(own))]


def text_in(cell: Sequence[Node]) -> str:
    """What one place in a row shows."""
    return next(filter(None, map(shown_by, cell)), "")


def shown_by(node: Node) -> str:
    """A cell that has a value is named by its address, which does not show."""
    return node.value if node.role == "cell" and node.value is not None else node.value or node.name


def _arranged(nodes: list[Node]) -> VisibleTable | None:
    cells = [node for node in nodes if node.role in CELL_ROLES]
    if not cells:
        return None
    rows = _bands(cells, lambda box: (box.y, box.bottom))
    columns = _bands(cells, lambda box: (box.x, box.right))
    # Blank cells are not listed, so a column of check boxes shows only by those.
    controls = (node for node in nodes if node.role not in CELL_ROLES)
    loose = [node for node in controls if not any(band.x <= node.box.center.x < band.right for band in columns)]
    columns = sorted([*columns, *_bands(loose, lambda box: (box.x, box.right))])
    grid: list[Row] = [[[] for _ in columns] for _ in rows]
    row_of = _band_finder([(band.y, band.bottom) for band in rows])
    column_of = _band_finder([(band.x, band.right) for band in columns])
    for node in sorted(nodes, key=lambda node: node.role not in CELL_ROLES):
        (x, y, width, height), is_cell = node.box, node.role in CELL_ROLES
        row, column = row_of(y, y + height, is_cell), column_of(x, x + width, is_cell)
        if row is not None and column is not None:
            grid[row][column].append(node)
    return VisibleTable(cells[0].table, grid, columns)


def _band_finder(bands: list[tuple[int, int]]) -> Callable[[int, int, bool], int | None]:
    """Gives the row, or the column, of whatever lies between two edges. Most cells share theirs with others."""

    @functools.cache
    def find(start: int, end: int, is_cell: bool) -> int | None:
        around = (n for n, (low, high) in enumerate(bands) if low <= (start + end) // 2 < high)
        # A cell that spans several stands in the first.
        spanned = (n for n, (low, high) in enumerate(bands) if is_cell and start <= (low + high) // 2 < end)
        return next(spanned, next(around, None))

    return find


def _bands(cells: list[Node], span: Callable[[Box], tuple[int, int]]) -> list[Box]:
    """One box for each row, or each column. The narrowest come first, so a cell that spans several starts none."""
    boxes = {span(node.box): node.box for node in cells}
    bands: list[tuple[int, int]] = []
    for start, end in sorted(boxes, key=lambda edges: edges[1] - edges[0]):
        if not any(start <= (low + high) // 2 < end or low <= (start + end) // 2 < high for low, high in bands):
            bands.append((start, end))
    return [boxes[band] for band in sorted(bands)]


def aligned_texts(nodes: Sequence[Node], member: Node | None = None) -> VisibleTable | None:
    """A table guessed from pixels: the row of texts with most others lined up under it. It holds `member`, if given."""
    texts = [node for node in nodes if node.source != "accessibility" and node.words and not node.table]
    lines = [
        sorted((node for node in texts if band.y <= node.box.center.y < band.bottom), key=lambda node: node.box.x)
        for band in _bands(texts, lambda box: (box.y, box.bottom))
    ]
    guesses = [
        table
        for index, line in enumerate(lines)
        for start in range(len(line) - 1)
        if (table := _under(line[start:], lines[index + 1 :])) and (member is None or member in table.nodes)
    ]
    return max(guesses, key=lambda table: sum(len(cell) == 1 for row in table.rows for cell in row), default=None)


def _under(header: list[Node], lines: list[list[Node]]) -> VisibleTable | None:
    """The lines that follow at an even distance, as long as their texts line up with those of the header."""
    rows: list[Row] = [[[replace(node, role="columnheader")] for node in header]]
    ys = [header[0].box.center.y]
    for line in lines:
        row: Row = [[] for _ in header]
        strays = 0
        for node in line:
            if (column := _column_of(node.box, header)) is not None:
                row[column].append(node)
            elif node.box.right > header[0].box.x:
                strays += 1
        filled = [cell[0] for cell in row if cell]
        if not filled and not strays:
            continue  # A line of a side pane.
        pitch = ys[-1] - ys[-2] if len(ys) > 1 else 3 * header[0].box.height
        if len(filled) < max(2, strays + 1) or filled[0].box.center.y - ys[-1] > 1.6 * pitch:
            break
        rows.append(row)
        ys.append(filled[0].box.center.y)
    is_table = len(rows) > 2 and all(2 * sum(bool(row[n]) for row in rows) > len(rows) for n in (0, 1))
    return VisibleTable(None, rows, [node.box for node in header]) if is_table else None


def _column_of(box: Box, header: list[Node]) -> int | None:
    """The title that the text lies under. It may be set left, right or in the middle, but under no second title."""
    under = [n for n, title in enumerate(header) if box.x < title.box.right and title.box.x < box.right]
    if under:
        return under[0] if len(under) == 1 else None
    before = [n for n, title in enumerate(header) if title.box.x <= box.x]
    return before[-1] if before else None
