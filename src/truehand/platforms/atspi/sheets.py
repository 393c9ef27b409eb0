"""The cells of a spreadsheet that show, found without making the program grow.

LibreOffice makes a new object each time that a cell is asked for and never frees it: some 9 MB for each screenful. So a
cell is asked for once and remembered, and past an allowance the sheet is left to pixels.
"""

import asyncio
from collections.abc import Sequence

from truehand import cell_addresses
from truehand.geometry import Box
from truehand.platforms.atspi.items import Item, fetch, fetch_all
from truehand.platforms.atspi.large_containers import grid_lines
from truehand.platforms.atspi.placement import Placement
from truehand.platforms.atspi.remote import Answer, Remote, SheetLayout
from truehand.platforms.atspi.vocabulary import Is, Role

_MOST_CELLS = 25_000
_PROBE_COST = 250
_BLANK_ROWS, _BLANK_COLUMNS = 20, 10
_SPARE = 2


def is_sheet(item: Item) -> bool:
    return item.role == Role.TABLE and item.parent is not None and item.parent.role == Role.DOCUMENT_SPREADSHEET


def whole_of(sheet: Item) -> tuple[Item, Item]:
    """The pane around a sheet's frozen and scrolling parts, and the largest of those parts."""
    pane = (sheet.parent and sheet.parent.parent) or sheet
    parts = [part for document in pane.children for part in document.children if is_sheet(part)]
    return pane, max(parts, key=lambda part: part.box.area, default=sheet)


async def cells_in_view(sheet: Item, placement: Placement, view: Box) -> list[Item]:
    """Every cell that holds something or is selected. Other blank ones only near those and the corner."""
    app = sheet.remote.app
    layout = app.sheet_layouts.get(sheet.remote.path)
    if layout is None or not await _still_holds(layout):
        if app.cells_made > _MOST_CELLS:
            sheet.role = Role.CANVAS
            return []
        layout = app.sheet_layouts[sheet.remote.path] = await _survey(sheet, placement, view)
    positions = [(row, column) for row in layout.rows for column in layout.columns]
    found = dict(zip(positions, await asyncio.gather(*(_cell(sheet, at) for at in positions)), strict=True))
    filled = [position for position, (_, text) in found.items() if text]
    last_row = max([*layout.rows[:_BLANK_ROWS], *(row + _SPARE for row, _ in filled)], default=0)
    last_column = max([*layout.columns[:_BLANK_COLUMNS], *(column + _SPARE for _, column in filled)], default=0)
    far = {
        at: remote.states() for at, (remote, _) in found.items() if remote and (at[0] > last_row or at[1] > last_column)
    }
    left_out = {position for position, states in far.items() if not await states & (Is.FOCUSED | Is.SELECTED)}
    kept = [(at, remote, text) for at, (remote, text) in found.items() if remote and at not in left_out]
    cells = await fetch_all([remote for _, remote, _ in kept], sheet)
    for cell, (position, _, text) in zip(cells, kept, strict=True):
        cell.text, cell.cell = text, position
    return cells


async def cell_at(sheet: Item, position: tuple[int, int]) -> Item | None:
    remote, text = await _cell(sheet, position)
    if remote is None:
        return None
    cell = await fetch(remote, sheet)
    cell.text, cell.cell = text, position
    return cell


async def texts(sheet: Item, rows: Sequence[int], columns: Sequence[int]) -> list[list[str]]:
    """What these cells show, row by row, whether or not they are in view."""
    found = await asyncio.gather(*(_cell(sheet, (row, column)) for row in rows for column in columns))
    return [[text or "" for _, text in found[n * len(columns) : (n + 1) * len(columns)]] for n in range(len(rows))]


def in_view(sheet: Item) -> tuple[list[int], list[int]]:
    """The rows and the columns that showed at the last walk."""
    layout = sheet.remote.app.sheet_layouts.get(sheet.remote.path)
    return (layout.rows, layout.columns) if layout else ([], [])


def can_afford(sheet: Item, rows: Sequence[int], columns: Sequence[int]) -> bool:
    app, path = sheet.remote.app, sheet.remote.path
    new = sum((path, row, column) not in app.cells for row in rows for column in columns)
    return not new or app.cells_made + new <= _MOST_CELLS


async def _cell(sheet: Item, position: tuple[int, int]) -> tuple[Remote | None, str | None]:
    app, key = sheet.remote.app, (sheet.remote.path, *position)
    remote = app.cells.get(key)
    text = remote and await _text(remote)
    if text is None:
        app.cells_made += 1
        if remote := await sheet.remote.find("Table.GetAccessibleAt", "ii", *position):
            app.cells[key] = remote
            text = await _text(remote)
    return remote, text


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
        rows=[position[0] for cell in down if (position := cell_addresses.position(cell.name))],
        columns=[position[1] for cell in across if (position := cell_addresses.position(cell.name))],
        landmarks={item.remote: item.extents for item in (sheet, *down, *across)},
    )
