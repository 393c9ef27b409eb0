"""Finds how far a spreadsheet is filled, and reads that range.

A sheet claims a million rows, and each cell that is asked for costs LibreOffice memory for good. But its scroll bars
end just past the last used cell or the view, whichever is further, so only the last few rows need to be searched.
"""

from truehand.cell_addresses import address, column_letters
from truehand.errors import TruehandError
from truehand.platforms.atspi import sheets
from truehand.platforms.atspi.items import Item
from truehand.platforms.atspi.vocabulary import Role
from truehand.platforms.base import TableRows

_MARGIN = 3
"""Rows and columns by which the end of a scroll bar may be off."""
_MOST_SEARCHED = 3000
_MOST_READ_UNSEEN = 5000
"""Up to this many cells, every column that might be used is read. Past it, only those that were seen to be."""
_SPARE_COLUMNS = 2
_MOST_NAMED = 20


async def read_rows(sheet: Item, offset: int, limit: int, columns: range | None) -> TableRows:
    if columns is not None:
        return _rows(columns, await _texts(sheet, range(offset, offset + limit), columns), None)
    if limit or (known := sheet.known_cells) is None:
        return await _read_used(sheet, offset, limit)
    # Every listing of the window asks for the size alone.
    showing = sheets.in_view(sheet), {cell.cell for cell in sheet.children if cell.text}
    if (size := known.size) is None or size[0] != showing:
        size = known.size = showing, await _read_used(sheet, 0, 0)
    return size[1]


async def _read_used(sheet: Item, offset: int, limit: int) -> TableRows:
    cells = _KnownCells(sheet)
    (most_rows, rows_at_end), (most_columns, columns_at_end) = await _bounds(sheet)
    # Whether a bar's end counts the last page depends on who draws it. Cells in that page tell that it does not.
    await cells.learn(range(1), range(most_columns))
    most_columns = columns_at_end if cells.width >= most_columns else most_columns
    height = await cells.height(most_rows, most_columns)
    if height == most_rows:
        height = await cells.height(rows_at_end, most_columns)
    rows = range(offset, min(offset + limit, most_rows if height is None else height))
    if limit and len(rows) * most_columns > _MOST_READ_UNSEEN:
        most_columns = min(most_columns, cells.width + _SPARE_COLUMNS)
        note = f"Columns past {column_letters(most_columns - 1)} were empty where sampled, and were not read."
    else:
        note = "" if limit or cells.covers(height or 0) else "The last column was found from a sample of the rows."
    texts = await _texts(sheet, rows, range(most_columns))
    width = max([cells.width, *(n + 1 for row in texts for n, text in enumerate(row) if text)])
    if blank := await sheets.silent_formulas(
        sheet,
        [(r, c) for r, row in zip(rows, texts, strict=True) for c, text in enumerate(row[: width + 1]) if not text],
    ):
        listed = ", ".join(address(*at) for at in blank[:_MOST_NAMED]) + " and more" * (len(blank) > _MOST_NAMED)
        note = f"{note} The formulas in {listed} give an error or nothing: a picture tells which.".strip()
    # The last rows may have been emptied since they were seen.
    while height in (None, offset + len(texts)) and texts and not any(texts[-1]):
        texts.pop()
        height = height and height - 1
    return _rows(range(width), [row[:width] for row in texts], height, note)


class _KnownCells:
    """Which cells hold something: first those that showed at the last walk, then any that are asked for."""

    def __init__(self, sheet: Item) -> None:
        self._sheet = sheet
        rows, columns = sheets.in_view(sheet)
        self._known = {(row, column) for row in rows for column in columns}
        self._filled = {cell.cell for cell in sheet.children if cell.cell and cell.text}

    @property
    def width(self) -> int:
        return max((column + 1 for _, column in self._filled), default=0)

    def covers(self, height: int) -> bool:
        return all((row, 0) in self._known for row in range(height))

    async def learn(self, rows: range, columns: range) -> int:
        """Gives how many cells had to be asked for."""
        asked = 0
        for row in rows:
            unknown = [column for column in columns if (row, column) not in self._known]
            (texts,) = await _texts(self._sheet, [row], unknown)
            self._known.update((row, column) for column in unknown)
            self._filled.update((row, column) for column, text in zip(unknown, texts, strict=True) if text)
            asked += len(unknown)
        return asked

    async def height(self, most_rows: int, most_columns: int) -> int | None:
        """None if the view is too far below the last used row."""
        asked = 0
        for row in reversed(range(most_rows)):
            asked += await self.learn(range(row, row + 1), range(most_columns))
            if any((row, column) in self._filled for column in range(most_columns)):
                return row + 1
            if asked > _MOST_SEARCHED:
                return None
        return 0


async def _bounds(sheet: Item) -> list[tuple[int, int]]:
    """For rows, then columns: where the scroll bar ends, without and with its last page."""
    around = (above.descendants() for above in sheet.ancestors())
    bars = next(filter(None, ([item for item in items if item.role == Role.SCROLL_BAR] for items in around)), [])
    bounds = []
    for is_upright, showing in zip((True, False), sheets.in_view(sheet), strict=True):
        own = [bar.remote for bar in bars if (bar.extents.height > bar.extents.width) == is_upright]
        end = max([int(await bar.get("Value.MaximumValue", 0.0)) for bar in own], default=0) + _MARGIN
        last_showing = max(showing, default=0) + 1
        bounds.append((max(last_showing, end - len(showing)), max(last_showing, end)))
    return bounds


async def _texts(sheet: Item, rows: range | list[int], columns: range | list[int]) -> list[list[str]]:
    if not sheets.can_afford(sheet, rows, columns):
        raise TruehandError(
            "unavailable",
            "LibreOffice keeps memory for each cell that is read, and that many more would be too much. "
            "Ask for fewer rows, or save the sheet and read its file.",
        )
    return await sheets.texts(sheet, rows, columns)


def _rows(columns: range, texts: list[list[str]], total: int | None, note: str = "") -> TableRows:
    return TableRows(tuple(map(column_letters, columns)), tuple(map(tuple, texts)), total, note)
