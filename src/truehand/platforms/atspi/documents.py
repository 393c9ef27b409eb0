"""Reads the document in a window, with its unsaved changes: a web page, a Writer text, or the slides in view."""

import asyncio
from itertools import pairwise, takewhile
from typing import NamedTuple

from truehand.platforms.atspi.content import ContentReader
from truehand.platforms.atspi.items import Item
from truehand.platforms.atspi.remote import Remote
from truehand.platforms.atspi.vocabulary import Is, Role
from truehand.platforms.base import DocumentText

_SECONDS = 12.0
_PANE = "[only the thumbnails that show now, in order; each keeps the title that its slide first had]"
_ASIDES = "[of headers, footers, notes and frames, only those that show now]"
_FLOWS_TO, _FLOWS_FROM = 10, 11


class _Cell(NamedTuple):
    table: Remote | None
    row: int
    number: int


async def read(showing: list[Item]) -> DocumentText | None:
    """The largest document among the items that show."""
    found = [item for item in showing if item.role in (Role.DOCUMENT_WEB, Role.DOCUMENT_TEXT) and item.child_count]
    if not found:
        return _slides(showing)
    document, reader = max(found, key=lambda item: item.box.area), ContentReader(_SECONDS)
    if document.web:
        return DocumentText(await reader.text(document.remote), document.text or "", reader.is_whole)
    paragraphs = [item for item in document.descendants() if item.role in (Role.PARAGRAPH, Role.HEADING)]
    asides = {item: aside for item in paragraphs if (aside := _aside_of(item, document))}
    start = next((item for item in paragraphs if item not in asides), None)
    if start is None:
        return None
    # A header, a footnote or a frame is not linked to the body.
    notes = dict.fromkeys(f"({aside.name}) {item.text}" for item, aside in asides.items() if item.text)
    lines = [await _flowing_text(start.remote, reader), *([_ASIDES, *notes] if notes else [])]
    return DocumentText("\n".join(lines), "", reader.is_whole)


def _aside_of(paragraph: Item, document: Item) -> Item | None:
    around = takewhile(lambda above: above is not document, paragraph.ancestors())
    return next((above for above in around if above.role not in (Role.TABLE, Role.TABLE_CELL, Role.SECTION)), None)


def _slides(showing: list[Item]) -> DocumentText | None:
    """Impress describes the slide that is open, and names the thumbnails that show."""
    slide = next((item for item in showing if item.role == Role.DOCUMENT_PRESENTATION), None)
    if slide is None:
        return None
    panes = [item for item in showing if item.role == Role.DOCUMENT_FRAME]
    names = [each.name + " (selected)" * bool(each.states & Is.SELECTED) for pane in panes for each in pane.children]
    lines = [_PANE, *names] if names else []
    lines.append("[in view now: the open slide, or a part of the outline]")
    lines += [item.text or "" for item in slide.descendants() if item.text or item.role == Role.PARAGRAPH]
    return DocumentText("\n".join(lines), only_in_view=True)


async def _flowing_text(start: Remote, reader: ContentReader) -> str:
    """Writer's tree has only the paragraphs that show, but each is linked to the one before and after it."""
    chain = [*reversed(await _follow(start, _FLOWS_FROM, reader)), start, *await _follow(start, _FLOWS_TO, reader)]
    texts, places = await asyncio.gather(asyncio.gather(*map(reader.text, chain)), asyncio.gather(*map(_place, chain)))
    pieces = texts[:1]
    for text, (before, place) in zip(texts[1:], pairwise(places), strict=True):
        is_same_row = before and place and (before.table, before.row) == (place.table, place.row)
        pieces += [(" " if before == place else "\t") if is_same_row else "\n", text]
    return "".join(pieces)


async def _place(paragraph: Remote) -> _Cell | None:
    cell = await paragraph.parent()
    if cell is None or await cell.role() != Role.TABLE_CELL:
        return None
    # A cell is named by its address, but keeps that name when a row is inserted above it.
    table, index = await cell.parent(), await cell.ask("Accessible.GetIndexInParent", -1)
    return _Cell(table, await table.ask("Table.GetRowAtIndex", -1, "i", index), index) if table else None


async def _follow(start: Remote, relation: int, reader: ContentReader) -> list[Remote]:
    chain = {start: None}
    while reader.has_time() and (found := await next(reversed(chain)).related(relation)) and found[0] not in chain:
        chain[found[0]] = None
    return list(chain)[1:]
