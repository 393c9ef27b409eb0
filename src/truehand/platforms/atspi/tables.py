"""Reads a table by row and column, so that empty cells keep their places and rows out of view are read too."""

import asyncio
from dataclasses import dataclass, field

from truehand.errors import TruehandError
from truehand.nodes import TableRef
from truehand.platforms.atspi import sheets, used_range
from truehand.platforms.atspi.content import ContentReader
from truehand.platforms.atspi.items import Item, fetch, fetch_all
from truehand.platforms.atspi.remote import Remote
from truehand.platforms.atspi.vocabulary import Is, Role
from truehand.platforms.base import TableRows

_TABLES = (Role.TABLE, Role.TREE_TABLE, Role.TREE)
_HEADERS = (Role.COLUMN_HEADER, Role.TABLE_COLUMN_HEADER)
_MOST_COLUMNS = 256
_MOST_HEADER_ROWS = 3
_ROWS_AT_ONCE = 25
_SECONDS = 12.0


@dataclass(frozen=True, slots=True)
class TableHandle:
    """Equal for the same table."""

    remote: Remote
    """For a sheet, the pane around its parts: frozen rows are a table of their own."""
    name: str
    item: Item = field(compare=False, repr=False)


def around(item: Item) -> TableRef | None:
    """The nearest table that the item is drawn in."""
    table = next((above for above in item.ancestors() if above.role in _TABLES), None)
    return _reference(table) if table and table.window == item.window else None


async def find_all(showing: list[Item]) -> list[TableRef]:
    """The tables among the items that show, and all those of a page that shows."""
    found: list[Item] = []
    for item in showing:
        if item.role == Role.DOCUMENT_WEB and item.remote.app.uses_atk:
            found += await fetch_all(await item.remote.with_roles(Role.TABLE, Role.TREE_TABLE), item)
        elif item.role in _TABLES and not item.web and await item.remote.get("Table.NColumns", 0) > 1:
            found.append(item)
    return list(dict.fromkeys(map(_reference, found)))


async def read_rows(table: TableRef, offset: int, limit: int, columns: range | None) -> TableRows | None:
    """None for a list that only looks like a table."""
    assert isinstance(table.handle, TableHandle)
    item = table.handle.item
    states = await item.remote.states()
    if not states or states & Is.DEFUNCT:
        raise TruehandError("stale", "That table is gone. Read the screen again.")
    if table.is_sheet:
        return await used_range.read_rows(item, offset, limit, columns)
    remote = item.remote
    if "Table" not in await remote.interfaces():
        return None
    height, all_columns = await remote.get("Table.NRows", 0), await remote.get("Table.NColumns", 0)
    width = min(all_columns, _MOST_COLUMNS)
    reader = ContentReader(_SECONDS)
    first, names = await (_header_rows(remote, height, width, reader) if item.web else _headers(remote, width))
    rows: list[list[str]] = []
    end = min(height, first + offset + limit)
    for start in range(first + offset, end, _ROWS_AT_ONCE):
        if reader.has_time():
            wanted = range(start, min(end, start + _ROWS_AT_ONCE))
            rows += await asyncio.gather(*(_row(remote, row, list(names), reader) for row in wanted))
    note = f"Only the first {width} of {all_columns:,} columns were read." if all_columns > width else ""
    return TableRows(tuple(names.values()), tuple(map(tuple, rows)), height - first, note)


def _reference(table: Item) -> TableRef:
    name = " ".join(table.name.split())
    if sheets.is_sheet(table):
        pane, main = sheets.whole_of(table)
        return TableRef(TableHandle(pane.remote, name, main), name, is_sheet=True)
    return TableRef(TableHandle(table.remote, "", table), name)


async def _headers(table: Remote, width: int) -> tuple[int, dict[int, str]]:
    """A toolkit keeps its headers apart from its rows. Gives 0, and the title of each column by its number."""

    async def describe(column: int) -> tuple[str, bool]:
        if (found := await table.find("Table.GetColumnHeader", "i", column)) is None:
            return await table.ask("Table.GetColumnDescription", "", "i", column), False
        header = await fetch(found)
        return header.name, header.toolkit == "qt" and not header.extents.area

    columns = await asyncio.gather(*map(describe, range(width)))
    # Qt counts the columns that are hidden, and gives them no width. Where it hides the whole header, none has one.
    showing = {number: title for number, (title, is_hidden) in enumerate(columns) if not is_hidden}
    return 0, showing or {number: title for number, (title, _) in enumerate(columns)}


async def _header_rows(table: Remote, height: int, width: int, reader: ContentReader) -> tuple[int, dict[int, str]]:
    """A page counts its headers among its rows. Gives how many there are, and the title of each column."""
    titles: list[list[str]] = []
    for row in range(min(height, _MOST_HEADER_ROWS)):
        cells = await _cells(table, row, list(range(width)))
        texts = await asyncio.gather(*(_text(cell, reader) for cell in cells))
        roles = [await cell.role() for cell, text in zip(cells, texts, strict=True) if cell and text]
        if not roles or sum(role in _HEADERS for role in roles) * 2 <= len(roles):
            break
        titles.append(texts)
    return len(titles), {n: " ".join(dict.fromkeys(row[n] for row in titles if row[n])) for n in range(width)}


async def _row(table: Remote, row: int, columns: list[int], reader: ContentReader) -> list[str]:
    cells = await _cells(table, row, columns)
    # A cell that spans columns is given for each of them.
    firsts = [None if cell in cells[:index] else cell for index, cell in enumerate(cells)]
    return await asyncio.gather(*(_text(cell, reader) for cell in firsts))


async def _cells(table: Remote, row: int, columns: list[int]) -> list[Remote | None]:
    return [await answer for answer in [table.find("Table.GetAccessibleAt", "ii", row, n) for n in columns]]


async def _text(cell: Remote | None, reader: ContentReader) -> str:
    return (await reader.text(cell)).strip() if cell else ""
