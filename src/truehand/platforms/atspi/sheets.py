"""The cells of a spreadsheet that show, found without making the program grow.

LibreOffice makes a new object each time that a cell is asked for and never frees it: some 9 MB for each screenful. So a
cell is asked for once and remembered, and past an allowance the sheet is left to pixels.

But an object goes on telling its last text after its cell is emptied. So a filled cell is asked for anew where it was
redrawn, and whenever a table is read.

ATK lets an object lapse after 15 seconds. Only the cells that are needed after that are made again.
"""

import asyncio
import itertools
from collections.abc import Collection, Iterable, Sequence

from truehand import cell_addresses
from truehand.geometry import Box
from truehand.platforms.atspi.items import Item, KnownCells, fetch, fetch_all
from truehand.platforms.atspi.large_containers import grid_lines
from truehand.platforms.atspi.placement import Placement
from truehand.platforms.atspi.remote import Answer, Remote, SheetLayout
from truehand.platforms.atspi.vocabulary import Is, Role

_MOST_CELLS = 25_000
_PROBE_COST = 250
_BLANK_ROWS, _BLANK_COLUMNS = 20, 10
_SPARE = 2
MARKED = Is.FOCUSED | Is.SELECTED


def is_sheet(item: Item) -> bool:
    return item.role == Role.TABLE and item.parent is not None and item.parent.role == Role.DOCUMENT_SPREADSHEET


def whole_of(sheet: Item) -> tuple[Item, Item]:
    """The pane around a sheet's frozen and scrolling parts, and the largest of those parts."""
    pane = (sheet.parent and sheet.parent.parent) or sheet
    parts = [part for document in pane.children for part in document.children if is_sheet(part)]
    return pane, max(parts, key=lambda part: part.box.area, default=sheet)


async def cells_in_view(sheet: Item, placement: Placement, view: Box, known: KnownCells | None = None) -> list[Item]:
    """Every cell that holds something or is selected. Other blank ones only near those and the corner.

    Nothing is asked about a cell that is `known`, to which the others are added.
    """
    app = sheet.remote.app
    # A live tree that begins anew has missed what was redrawn.
    may_be_emptied = set(app.cells.values()) if known and not known.layout else set()
    known = sheet.known_cells = known or KnownCells()
    layout = app.sheet_layouts.get(sheet.remote.path)
    if layout is None or layout.view != view or not await _still_holds(sheet, layout, known):
        if app.cells_made > _MOST_CELLS:
            sheet.role = Role.CANVAS
            return []
        layout = app.sheet_layouts[sheet.remote.path] = await _survey(sheet, placement, view)
    cells = dict(known.cells) if known.layout is layout else {}
    positions = list(itertools.product(layout.rows, layout.columns))
    found = await _cells(sheet, [at for at in positions if at not in cells])
    old = [at for at, (remote, text) in found.items() if text and remote in may_be_emptied]
    found |= await _cells(sheet, [at for at in old if _renew(sheet.remote, at)])
    filled = [at for at, (_, text) in found.items() if text] + [at for at, cell in cells.items() if cell and cell.text]
    last_row = max([*list(layout.rows)[:_BLANK_ROWS], *(row + _SPARE for row, _ in filled)], default=0)
    last_column = max([*list(layout.columns)[:_BLANK_COLUMNS], *(column + _SPARE for _, column in filled)], default=0)
    near = {at for at in positions if at[0] <= last_row and at[1] <= last_column}
    # What counts as near moves with the filled cells.
    found |= await _cells(sheet, [at for at in near if at in cells and not cells[at]])
    cells |= {at: None for at, cell in cells.items() if cell and at not in near and not cell.states & MARKED}
    far = {at: remote.states() for at, (remote, _) in found.items() if remote and at not in near}
    cells |= dict.fromkeys(far)
    left_out = {at for at, states in far.items() if not await states & MARKED}
    wanted = [(at, remote, text) for at, (remote, text) in found.items() if remote and at not in left_out]
    for cell, (at, _, text) in zip(await fetch_all([remote for _, remote, _ in wanted], sheet), wanted, strict=True):
        cell.text, cell.cell = text, at
        # Its name is asked last, so one without it has lapsed since its text was read.
        cells[at] = cell if cell.name else await cell_at(sheet, at)
    known.layout, known.placement, known.cells = layout, placement, cells
    listed = list(filter(None, map(cells.get, positions)))
    for cell in listed:
        cell.parent = sheet
    return listed


def forget_under(known: KnownCells, boxes: Collection[Box]) -> None:
    """The cells that lie there, and every filled one in their rows: long text runs over its neighbours."""
    if not (boxes and (layout := known.layout)):
        return
    bands = {remote: known.placement.place(extents) for remote, extents in layout.landmarks.items()}
    before = dict(known.cells)
    for box in boxes:
        rows = [n for n, mark in layout.rows.items() if bands[mark].y <= box.bottom and box.y <= bands[mark].bottom]
        under = {n for n, mark in layout.columns.items() if bands[mark].x <= box.right and box.x <= bands[mark].right}
        for at in itertools.product(rows, layout.columns) if under else ():
            is_filled = (cell := before.get(at)) and cell.text
            if at[1] in under and (is_filled or at not in before):
                _renew(next(iter(layout.landmarks)), at)
            if at[1] in under or is_filled:
                known.cells.pop(at, None)


def forget_one(sheet: Remote, known: KnownCells, position: tuple[int, int]) -> None:
    """When the cursor comes to it. An object that was made before does not say that it has the focus."""
    known.cells.pop(position, None)
    _renew(sheet, position)


def forget_filled(sheet: Remote, known: KnownCells) -> None:
    """After an edit. A blank cell that is filled shows it, but selected ones may be emptied before that is drawn."""
    known.size = None
    for at, cell in list(known.cells.items()):
        if cell and cell.text:
            del known.cells[at]
            if cell.states & Is.SELECTED:
                _renew(sheet, at)


async def cell_at(sheet: Item, position: tuple[int, int]) -> Item | None:
    """Asked for twice if it lapses in between."""
    for _ in range(2):
        remote, text = await _cell(sheet, position)
        if remote and (cell := await fetch(remote, sheet)).name:
            cell.text, cell.cell = text, position
            return cell
    return None


async def texts(sheet: Item, rows: Sequence[int], columns: Sequence[int]) -> list[list[str]]:
    """What these cells show, row by row, whether or not they are in view."""

    async def text_at(position: tuple[int, int]) -> str:
        known = sheet.remote.app.cells.get((sheet.remote.path, *position))
        remote, text = await _cell(sheet, position)
        if text and remote == known and _renew(sheet.remote, position):
            _, text = await _cell(sheet, position)
        return text or ""

    found = await asyncio.gather(*(text_at((row, column)) for row in rows for column in columns))
    return [found[n * len(columns) : (n + 1) * len(columns)] for n in range(len(rows))]


async def silent_formulas(sheet: Item, blank: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Those of the cells just read as blank that hold a formula. An error such as #REF! has no text."""
    cells, path = sheet.remote.app.cells, sheet.remote.path
    asked = {at: cell.attributes() for at in blank if (cell := cells.get((path, *at)))}
    return [at for at, answer in asked.items() if (await answer).get("Formula")]


def in_view(sheet: Item) -> tuple[list[int], list[int]]:
    """The rows and the columns that showed at the last walk."""
    layout = sheet.remote.app.sheet_layouts.get(sheet.remote.path)
    return (list(layout.rows), list(layout.columns)) if layout else ([], [])


def can_afford(sheet: Item, rows: Sequence[int], columns: Sequence[int]) -> bool:
    app, path = sheet.remote.app, sheet.remote.path
    new = sum((path, row, column) not in app.cells for row in rows for column in columns)
    return not new or app.cells_made + new <= _MOST_CELLS


def _renew(sheet: Remote, position: tuple[int, int]) -> bool:
    """Have the cell asked for anew, while memory allows. Past that, an old text lasts until its object is let go."""
    return sheet.app.cells_made < _MOST_CELLS * 0.8 and sheet.app.cells.pop((sheet.path, *position), None) is not None


async def _cells(
    sheet: Item, positions: Sequence[tuple[int, int]]
) -> dict[tuple[int, int], tuple[Remote | None, str | None]]:
    return dict(zip(positions, await asyncio.gather(*(_cell(sheet, at) for at in positions)), strict=True))


async def _cell(sheet: Item, position: tuple[int, int]) -> tuple[Remote | None, str | None]:
    app, key = sheet.remote.app, (sheet.remote.path, *position)
    remote = app.cells.get(key)
    text = remote and await _text(remote)
    if text is None:
        # A read that is cut short must not lose a cell that the program has made.
        remote = await asyncio.shield(_make_cell(sheet, position))
        text = remote and await _text(remote)
    return remote, text


async def _make_cell(sheet: Item, position: tuple[int, int]) -> Remote | None:
    app = sheet.remote.app
    app.cells_made += 1
    if remote := await sheet.remote.find("Table.GetAccessibleAt", "ii", *position):
        app.cells[sheet.remote.path, *position] = remote
    return remote


async def _text(cell: Remote) -> str | None:
    """None if the object has lapsed."""
    answer: Answer[str | None] = cell.ask("Text.GetText", None, "ii", 0, -1)
    return await answer


async def _still_holds(sheet: Item, layout: SheetLayout, known: KnownCells) -> bool:
    marks: Iterable[Remote] = layout.landmarks
    if known.layout is layout and layout.rows and layout.columns:
        # A row or a column whose pixels are as they were has not moved, unless all have.
        unknown = [at for at in itertools.product(layout.rows, layout.columns) if at not in known.cells]
        unknown += [(min(layout.rows), min(layout.columns)), (max(layout.rows), max(layout.columns))]
        cells = (mark for row, column in unknown for mark in (layout.rows[row], layout.columns[column]))
        marks = {next(iter(layout.landmarks)), *cells}
    now = {remote: remote.extents() for remote in marks}
    moved = {mark: box for mark, extents in now.items() if (box := await extents) != layout.landmarks[mark]}
    if any(box.area or mark not in layout.places for mark, box in moved.items()):
        return False
    # One with no size may only have lapsed.
    made = await _cells(sheet, [layout.places[mark] for mark in moved])
    again = {mark: cell.extents() for mark in moved if (cell := made[layout.places[mark]][0])}
    boxes = [await extents for extents in again.values()]
    return bool(layout.rows and layout.columns) and boxes == [layout.landmarks[mark] for mark in moved]


async def _survey(sheet: Item, placement: Placement, view: Box) -> SheetLayout:
    sheet.remote.app.cells_made += _PROBE_COST
    down, across = await asyncio.gather(
        *(fetch_all(line.values(), sheet) for line in await grid_lines(sheet, placement, view))
    )
    return SheetLayout(
        rows={position[0]: cell.remote for cell in down if (position := cell_addresses.position(cell.name))},
        columns={position[1]: cell.remote for cell in across if (position := cell_addresses.position(cell.name))},
        landmarks={item.remote: item.extents for item in (sheet, *down, *across)},
        places={cell.remote: at for cell in (*down, *across) if (at := cell_addresses.position(cell.name))},
        view=view,
    )
