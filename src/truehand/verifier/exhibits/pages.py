"""What whole pages held besides the rows that are told elsewhere."""

from collections.abc import Iterator, Sequence

from truehand.verifier.evidence import Evidence
from truehand.verifier.exhibits.exhibit import Exhibit, Need

_LATEST = 6
"""Pages that are shown whole, if they have no more than `_SMALL` characters to add."""
_SMALL = 4000
_SHORT = 10


def pages(evidence: Evidence) -> Iterator[list[Exhibit]]:
    rows = (*evidence.first_rows, *evidence.last_rows, *(row for one in evidence.inputs for row in one.appeared))
    told = _squeezed("".join((*(row.text for row in rows), *(reading.text for reading in evidence.readings))))
    sent = [page for page in evidence.pages if page.after < len(evidence.inputs)]
    # What lay in a closed section matters as it was last sent.
    last_held = {line: page for page in (*evidence.pages, *sent) for line in page.folded}
    struck: set[str] = set()
    for index, page in enumerate(evidence.pages):
        when = f"just before step {page.after + 1}" if page in sent else "at the end"
        source = f"more of the page {page.url} {when}"
        lines = [line for line in _untold(page.lines, told) if line not in struck]
        folded = [f"closed or hidden: {line}" for line in page.folded if last_held[line] is page]
        is_whole = index >= len(evidence.pages) - _LATEST and sum(map(len, (*lines, *folded))) <= _SMALL
        need = Need.USEFUL if is_whole else Need.SPARE
        yield [
            *(Exhibit(source, line, "state", Need.USEFUL if "~~" in line else need) for line in lines),
            # A page may hold its message of success, hidden, from the start.
            *(Exhibit(source, line, "input", need) for line in folded),
        ]
        told += _squeezed("".join(page.lines))
        struck |= {line for line in lines if "~~" in line}


def _untold(lines: Sequence[str], told: str) -> Iterator[str]:
    """A short line, such as `No`, is found anywhere, so it goes with the one before. No row tells of striking out."""
    is_new = False
    for line in lines:
        squeezed, follows = _squeezed(line), is_new or line is lines[0]
        if is_new := squeezed not in told or "~~" in line or (is_new and len(squeezed) < _SHORT):
            yield line if follows else f"… {line}"


def _squeezed(text: str) -> str:
    """A page's lines and the screen's rows break and join the same words differently."""
    return "".join(text.replace("|", "").split())
