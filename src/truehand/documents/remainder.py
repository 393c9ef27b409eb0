"""The text in an office file that its reader did not tell, so that "not listed" means "not there".

A footer laid out as a table, a table of contents, a tracked change or a comment's author would else go unseen.
"""

import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from truehand.documents.content import Document, Part, local_name

_MOST_PARTS = 200
_CONTENT = re.compile(
    r"(?:content|styles|meta|docProps/(?:core|custom)|word/(?:document|header|footer|comments|footnotes|endnotes|diagrams/data)"
    r"|xl/(?:worksheets|drawings|revisions|threadedComments)/\D+|ppt/(?:slides|notesSlides|comments|diagrams)/\D+)\d*\.xml"
)
"""The members that hold what people wrote."""
_CELLS = re.compile(rb"<sheetData>.*</sheetData>", re.DOTALL)
"""Most of a sheet, and told already."""
_PARAGRAPHS = frozenset({"p", "h"})
_NO_TEXT = frozenset({
    "sheetData", "conditionalFormatting", "dataValidations", "extLst", "from", "to", "instrText", "positionH",
    "positionV", "sizeRelH", "sizeRelV", "timing", "tblPr", "automatic-styles", "styles", "created", "modified",
    "lastPrinted", "revision", "language", "generator", "date", "creation-date", "editing-cycles", "editing-duration",
    "user-defined", "fld",
})  # fmt: skip
"""Elements whose text is for the program, or has been told."""
_AUTHOR = "an author's name"
_ATTRIBUTES = {"author": _AUTHOR, "descr": "a picture's description", "string": "a watermark"}
_PLACES = {
    **dict.fromkeys(("del", "moveFrom"), "a tracked deletion that can still be read"), "ins": "a tracked insertion",
    **dict.fromkeys(("tracked-changes", "revisions"), "a tracked change that can still be read"),
    **dict.fromkeys(("creator", "lastModifiedBy", "initial-creator"), _AUTHOR),
    **dict.fromkeys(("coreProperties", "meta", "Properties"), "its properties"),
    **dict.fromkeys(("hdr", "ftr", "headerFooter", "master-page"), "a header or footer"),
    "tbl": "a table", "sdt": "a content control or a table of contents", "comment": "a comment",
}  # fmt: skip


def of(archive: zipfile.ZipFile, told: Document) -> list[Part]:
    known = {_squeezed(text) for part in told.parts for text in _texts(part)}
    members = [name for name in archive.namelist() if _CONTENT.fullmatch(name)]
    found = dict.fromkeys(
        Part(text, unit=f"also, in {', '.join(places) or re.sub(r'.*/|[0-9]*.xml', '', name)}")
        for name in members
        for text, places in _passages(ElementTree.fromstring(_CELLS.sub(b"", archive.read(name))), ())
        if _squeezed(text) not in known or any("tracked" in place for place in places)
    )
    more = [Part(f"{len(found) - _MOST_PARTS} more texts are not listed", unit="limit")] * (len(found) > _MOST_PARTS)
    return [*islice(found, _MOST_PARTS), *more]


def _texts(part: Part) -> Iterator[str]:
    for text in (part.text, *(cell.text for cell in part.cells)):
        yield from (text, *text.splitlines())


def _passages(element: Element, around: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each paragraph or other text, with what is notable about where it stands."""
    tag = local_name(element.tag)
    if tag in _NO_TEXT:
        return
    around = _with_places(around, [element])
    inside = list(element.iter()) if tag in _PARAGRAPHS else [element]
    is_paragraph = tag in _PARAGRAPHS and not any(local_name(one.tag) in _PARAGRAPHS for one in inside[1:])
    if is_paragraph or not len(element):
        if any(map(str.isalnum, text := "".join(_pieces(element)).strip())):
            yield text, _with_places(around, inside)
    else:
        yield from (passage for child in element for passage in _passages(child, around))
    for key, value in (pair for one in (inside if is_paragraph else [element]) for pair in one.items()):
        if value and (place := _ATTRIBUTES.get(local_name(key))):
            yield value, (*around, place)


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        yield from () if local_name(child.tag) in _NO_TEXT else _pieces(child)
        yield child.tail or ""


def _with_places(places: tuple[str, ...], elements: list[Element]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*places, *filter(None, (_PLACES.get(local_name(one.tag)) for one in elements)))))


def _squeezed(text: str) -> str:
    return "".join(text.split())
