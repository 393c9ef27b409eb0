"""Reads the whole of the web page in front, since a run sees only the part that it scrolled to and opened."""

import base64
import contextlib
import time

from truehand.browser.activity import without_secrets
from truehand.desktop.session import Session
from truehand.desktop.web import reading, tabs
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.verifier.evidence import Page
from truehand.verifier.gathering.bodies import masked
from truehand.verifier.rows import cell_text

_MOST_LINES = 3000
_TALLEST_PICTURE = 2600


def read(session: Session, after: int, began: float) -> Page | None:
    """None where the DOM cannot be reached. `began` is the start of the run, on the monotonic clock."""
    with contextlib.suppress(TruehandError):
        if not tabs.is_in_front(session):
            return None
        document = reading.document(session)
        outlines, scroller = document.dom.outlines(), document.dom.scroller(across=False)
        position, end = document.dom.scroll(scroller) if scroller else (0, 0)
        fields = [field for outline in outlines for field in outline.fields]
        lines = [line for outline in outlines for line in outline.text.splitlines()]
        lines = lines[:_MOST_LINES] + ["(the rest of its text was not read)"] * (len(lines) > _MOST_LINES)
        lines += [cell_text(document.bare_node(one)) for one in fields if one.shows and one.in_view.is_empty]
        tooltips = (pair for outline in outlines for pair in outline.tooltips if pair[0] != pair[1])
        lines += [f"{quoted(name)} has the tooltip {quoted(tip)}" for name, tip in tooltips if name]
        folded = [text for outline in outlines for text in outline.folded]
        folded += [cell_text(document.bare_node(one)) for one in fields if one.name and not one.shows]
        return Page(
            after=after,
            url=masked(without_secrets(document.page.raw.url)),
            lines=tuple(map(masked, lines)),
            folded=tuple(map(masked, filter(None, folded))),
            links=tuple((name, masked(url)) for outline in outlines for name, url in outline.links if name),
            loaded=round(time.monotonic() - began - outlines[0].age),
            goes_on=position < end - 1,
        )
    return None


def picture(session: Session) -> str:
    """In base64. Empty if the screen shows all of it."""
    with contextlib.suppress(TruehandError):
        if tabs.is_in_front(session) and (jpeg := reading.document(session).dom.picture(_TALLEST_PICTURE)):
            return base64.b64encode(jpeg).decode()
    return ""
