"""Reads the whole of the web page in front, since a run sees only the part that it scrolled to and opened."""

import contextlib
import io
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from truehand.browser.elements import Outline
from truehand.desktop.session import Session
from truehand.desktop.web import reading, tabs
from truehand.desktop.web.document import Document
from truehand.documents.others import jpeg
from truehand.errors import TruehandError
from truehand.names import first_of, quoted
from truehand.verifier.evidence import Page
from truehand.verifier.gathering.masking import masked, masked_address
from truehand.verifier.rows import cell_text

if TYPE_CHECKING:
    from truehand.browser.dom import Dom

_MOST_LINES, _MOST_OPTIONS = 3000, 300
_PICTURE_HEIGHT = 1600
_TALLEST_PAGE = 12_000
"""A browser takes seconds to draw a taller one whole."""


def read(session: Session, after: int, began: float) -> Page | None:
    """None where the DOM cannot be reached. `began` is the start of the run, on the monotonic clock."""
    with contextlib.suppress(TruehandError, ValueError):
        if not tabs.is_in_front(session):
            return None
        document = reading.document(session)
        outlines = document.dom.outlines()
        folded = [text for outline in outlines for text in outline.folded]
        folded += [cell_text(document.bare_node(f)) for one in outlines for f in one.fields if f.name and not f.shows]
        links = [link for outline in outlines for link in outline.links]
        in_editors = ((name, url) for name, url, is_edited in links if is_edited and url)
        edited = [
            f"the link {quoted(name)} leads to {masked_address(url, with_query=True)}" for name, url in in_editors
        ]
        above, below = _room(document.dom, across=False)
        return Page(
            after=after,
            url=masked_address(document.page.raw.url),
            lines=(*(masked(line) for outline in outlines for line in _lines(outline, document)), *edited),
            folded=tuple(map(masked, filter(None, folded))),
            links=tuple(
                (name, masked_address(url) if url and "?" not in url else "") for name, url, _ in links if name
            ),
            loaded=round(time.monotonic() - began - outlines[0].age),
            goes_on=below > 1 or _room(document.dom, across=True)[1] > 1,
            goes_up=above > 1,
        )
    return None


def pictures(session: Session) -> dict[str, str]:
    """Of a page that is longer than its window, in base64, by the stretch that each shows."""
    from PIL import Image

    with contextlib.suppress(TruehandError):
        if not tabs.is_in_front(session):
            return {}
        dom = reading.document(session).dom
        height = dom.height()
        if dom.view().height + 1 < height <= _TALLEST_PAGE:
            page = Image.open(io.BytesIO(dom.picture())).convert("RGBA")
            ends = [(top, min(top + _PICTURE_HEIGHT, height)) for top in range(0, height, _PICTURE_HEIGHT)]
            parts = {f"from {top} to {end} of {height} px": page.crop((0, top, page.width, end)) for top, end in ends}
            return {stretch: jpeg(part, (_PICTURE_HEIGHT, _PICTURE_HEIGHT)) for stretch, part in parts.items()}
    return {}


def _lines(outline: Outline, document: Document) -> Iterator[str]:
    text = outline.text.splitlines()
    yield from text[:_MOST_LINES] + ["(the rest of its text was not read)"] * (len(text) > _MOST_LINES)
    yield from (cell_text(document.bare_node(one)) for one in outline.fields if one.shows and one.in_view.is_empty)
    yield from (f"{quoted(name)} has the hint {quoted(tip)}" for name, tip in outline.hints if name not in ("", tip))
    yield from (f"a picture lies out of view, {top} px down, by {quoted(text)}" for top, text in outline.pictures)
    for name, options in outline.lists:
        yield f"the list {quoted(name)} offers {first_of(options, _MOST_OPTIONS, quoted)}"


def _room(dom: "Dom", *, across: bool) -> tuple[int, int]:
    """How far it can be scrolled back, and on."""
    scroller = dom.scroller(across=across)
    position, end = dom.scroll(scroller) if scroller else (0, 0)
    return position, end - position
