"""The cells of a spreadsheet that show, found without making the program grow.

LibreOffice makes a new object each time that a cell is asked for and never frees it: some 9 MB for each screenful. So a
cell is asked for once and remembered, and past an allowance the sheet is left to pixels.
"""

import asyncio
import re

from truehand.geometry import Box
from truehand.platforms.atspi.items import Item, fetch, fetch_all
from truehand.platforms.atspi.large_containers import grid_lines
from truehand.platforms.atspi.placement import Placement
from truehand.platforms.atspi.remote import Answer, Remote, SheetLayout
from truehand.platforms.atspi.vocabulary import Role

_MOST_CELLS = 25_000
_PROBE_COST = 250
_BLANK_ROWS, _BLANK_COLUMNS = 20, 10
_ADDRESS = re.compile(r"([A-Z]+)(\d+)")


def is_sheet(item: Item) -> bool:
    return item.role == Role.TABLE and item.parent is not None and item.parent.role == Role.DOCUMENT_SPREADSHEET


async def cells_in_view(sheet: Item, placement: Placement, view: Box) -> list[Item]:
    """Every cell that holds something. Blank ones only near the corner: a thousand would drown the rest."""
    app = sheet.remote.app
    layout = app.sheet_layouts.get(sheet.remote.path)
    if layout is None or not await _still_holds(layout):
        if app.cells_made > _MOST_CELLS:
            sheet.role = Role.CANVAS
            return []
        layout = app.sheet_layouts[sheet.remote.path] = await _survey(sheet, placement, view)
    corner = {(row, column) for row in layout.rows[:_BLANK_ROWS] for column in layout.columns[:_BLANK_COLUMNS]}
    positions = [(row, column) for row in layout.rows for column in layout.columns]
    found = await asyncio.gather(*(cell_at(sheet, position, keep_blank=position in corner) for position in positions))
    return [cell for cell in found if cell]


async def cell_at(sheet: Item, position: tuple[int, int], *, keep_blank: bool = True) -> Item | None:
    app, key = sheet.remote.app, (sheet.remote.path, *position)
    remote = app.cells.get(key)
    text = remote and await _text(remote)
    if text is None:
        app.cells_made += 1
        if remote := await sheet.remote.find("Table.GetAccessibleAt", "ii", *position):
            app.cells[key] = remote
            text = await _text(remote)
    if remote is None or not (text or keep_blank):
        return None
    cell = await fetch(remote, sheet)
    cell.text, cell.cell = text, position
    return cell


async def _text(cell: Remote) -> str | None:
    """None if the object has been freed, as a later LibreOffice may do."""
    answer: Answer[str | None] = cell.ask("Text.GetText", None, "ii", 0, -1)
    return await answer


async def _still_holds(layout: SheetLayout) -> bool:
    now = [remote.extents() for remote in layout.landmarks]
    return bool(layout.rows) and [await extents for extents in now] == list(layout.landmarks.values())


async def _survey(sheet: Item, placement: Placement, view: Box) -> SheetLayout:
    sheet.remote.app.cells_made += _PROBE_COST
    down, across = await asyncio.gather(
        *(fetch_all(line.values(), sheet) for line in await grid_lines(sheet, placement, view))
    )
    return SheetLayout(
        rows=[position[0] for cell in down if (position := _position(cell.name))],
        columns=[position[1] for cell in across if (position := _position(cell.name))],
        landmarks={item.remote: item.extents for item in (sheet, *down, *across)},
    )


def _position(name: str) -> tuple[int, int] | None:
    """Row and column from an address such as `B3`. A cell's index would overflow past row 131,072."""
    if not (address := _ADDRESS.search(name)):
        return None
    column = 0
    for letter in address[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(address[2]) - 1, column - 1
