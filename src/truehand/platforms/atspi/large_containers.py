"""Finds the few children that show among very many, without asking the program to make them all.

Listing a spreadsheet's children never returns, and the program grows until it dies with the user's work in it.
"""

import asyncio
from collections.abc import Iterable

from truehand.geometry import Box
from truehand.platforms.atspi.items import Item, fetch_all
from truehand.platforms.atspi.placement import Placement
from truehand.platforms.atspi.remote import NOWHERE, Remote
from truehand.platforms.atspi.vocabulary import Is, Role

CROWD = 200
"""More children than this are never listed."""
_SAMPLES = 12
_ENDS = 8
_ROW_STEP, _COLUMN_STEP = 9, 14
"""Logical pixels between probes: less than the lowest row and the narrowest column."""
_MOST_HEADERS = 64


def is_table(item: Item) -> bool:
    """Whether its cells exist only when they are asked for."""
    return bool(item.states & Is.MANAGING_DESCENDANTS) and item.role in (
        Role.TABLE, Role.TREE_TABLE, Role.TREE, Role.LIST,
    )  # fmt: skip


async def children_at(remote: Remote, indices: Iterable[int]) -> list[Remote]:
    return [child for answer in [remote.child(index) for index in indices] if (child := await answer)]


async def children_in_view(item: Item, placement: Placement, view: Box) -> list[Remote]:
    """Narrows down on the view, as children run from top to bottom. Both ends are kept: overlays are put there."""
    count = item.child_count
    low, high = 0, count
    while high - low > _SAMPLES:
        indices = [low + (high - low - 1) * step // (_SAMPLES - 1) for step in range(_SAMPLES)]
        boxes = await asyncio.gather(*(_child_box(item.remote, index, placement) for index in indices))
        placed = [(index, box) for index, box in zip(indices, boxes, strict=True) if box.area]
        before = low, high
        while placed and placed[0][1].bottom <= view.y:
            low = placed.pop(0)[0] + 1
        while placed and placed[-1][1].y >= view.bottom:
            high = placed.pop()[0]
        if (low, high) == before:
            break
    if high - low > CROWD * 2:
        middle = await _index_in_view(item, placement, view)
        low, high = max(low, middle - CROWD), min(high, middle + CROWD)
    ends = {*range(min(_ENDS, count)), *range(max(0, count - _ENDS), count)}
    return await children_at(item.remote, sorted({*range(low, high), *ends}))


async def column_headers(table: Item) -> list[Item]:
    count = min(await table.remote.get("Table.NColumns", 0), _MOST_HEADERS)
    answers = [table.remote.find("Table.GetColumnHeader", "i", column) for column in range(count)]
    return await fetch_all([header for answer in answers if (header := await answer)], table)


async def cells_in_view(table: Item, placement: Placement, view: Box) -> list[Item]:
    if await _is_flow_box(table):
        is_few = table.child_count <= CROWD
        return await fetch_all(
            await (table.remote.children() if is_few else children_in_view(table, placement, view)), table
        )
    rows, columns = await grid_lines(table, placement, view)
    asked = [(x, table.remote.child_at(x, y)) for y in rows for x in columns]
    found = {cell: x for x, answer in asked if (cell := await answer)}
    cells = await fetch_all(found, table)
    for item in cells:
        item.leads_row = found[item.remote] == min(columns)
    return cells


async def grid_lines(table: Item, placement: Placement, view: Box) -> tuple[dict[int, Remote], dict[int, Remote]]:
    """A cell in each row that shows, by a y within it; and one in each column, by an x. In the toolkit's units."""
    left, top = placement.unplace(view.x, view.y)
    right, bottom = placement.unplace(view.right, view.bottom)
    # Clear of any row headers.
    x = left + min(60, (right - left) // 2)
    rows = await _bands(table.remote, {y: (x, y) for y in range(top + 2, bottom, _ROW_STEP)})
    if not rows:
        return {}, {}
    return rows, await _bands(table.remote, {x: (x, min(rows)) for x in range(left + 4, right, _COLUMN_STEP)})


async def _is_flow_box(table: Item) -> bool:
    """GTK 3 calls it a table, but its children are ordinary widgets, and each hit test goes through them all."""
    return table.toolkit == "gtk3" and table.role == Role.TABLE and "Table" not in await table.remote.interfaces()


async def _bands(table: Remote, probes: dict[int, tuple[int, int]]) -> dict[int, Remote]:
    """Each cell that the probes hit, by the key of the middle one."""
    asked = {key: table.child_at(*point) for key, point in probes.items()}
    hits = {key: cell for key, answer in asked.items() if (cell := await answer) and cell != table}
    extents = {cell: cell.extents() for cell in set(hits.values())}
    bands: dict[Box, list[int]] = {}
    for key, cell in hits.items():
        bands.setdefault(await extents[cell], []).append(key)
    middles = [keys[len(keys) // 2] for box, keys in bands.items() if box.area]
    return {key: hits[key] for key in middles}


async def _child_box(remote: Remote, index: int, placement: Placement) -> Box:
    child = await remote.child(index)
    return placement.place(await child.extents()) if child else NOWHERE


async def _index_in_view(item: Item, placement: Placement, view: Box) -> int:
    """For GTK 3, which gives no position for what is scrolled away."""
    whole = placement.place(item.extents)
    if whole.height > view.height * 2:
        return item.child_count * (view.center.y - whole.y) // whole.height
    # It scrolls by itself, as an icon view does. Go down a diagonal, since there are gaps between icons.
    points = [(view.x + view.width * step // 20, view.y + view.height * step // 20) for step in range(1, 20)]
    answers = [item.remote.child_at(*placement.unplace(*point)) for point in points]
    hits = [child for answer in answers if (child := await answer)]
    return await hits[len(hits) // 2].ask("Accessible.GetIndexInParent", 0) if hits else 0
