"""Reads the whole document in a window: a web page, or a text in LibreOffice Writer with its unsaved changes."""

from truehand.platforms.atspi.content import ContentReader
from truehand.platforms.atspi.items import Item
from truehand.platforms.atspi.remote import Remote
from truehand.platforms.atspi.vocabulary import Role
from truehand.platforms.base import DocumentText

_SECONDS = 12.0
_FLOWS_TO, _FLOWS_FROM = 10, 11


async def read(showing: list[Item]) -> DocumentText | None:
    """The largest document among the items that show."""
    found = [item for item in showing if item.role in (Role.DOCUMENT_WEB, Role.DOCUMENT_TEXT) and item.child_count]
    if not found:
        return None
    document, reader = max(found, key=lambda item: item.box.area), ContentReader(_SECONDS)
    if document.web:
        return DocumentText(await reader.text(document.remote), document.text or "", reader.is_whole)
    paragraphs = [item for item in document.descendants() if item.role in (Role.PARAGRAPH, Role.HEADING)]
    return DocumentText(await _flowing_text(paragraphs[0].remote, reader), "", reader.is_whole) if paragraphs else None


async def _flowing_text(start: Remote, reader: ContentReader) -> str:
    """Writer's tree has only the paragraphs that show, but each is linked to the one before and after it."""
    chain = [*reversed(await _follow(start, _FLOWS_FROM, reader)), start, *await _follow(start, _FLOWS_TO, reader)]
    return "\n".join([await reader.text(paragraph) for paragraph in chain])


async def _follow(start: Remote, relation: int, reader: ContentReader) -> list[Remote]:
    chain = {start: None}
    while reader.has_time() and (found := await next(reversed(chain)).related(relation)) and found[0] not in chain:
        chain[found[0]] = None
    return list(chain)[1:]
