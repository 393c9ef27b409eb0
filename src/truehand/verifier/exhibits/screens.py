"""The first screen and the last, as rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from truehand.desktop import describe
from truehand.desktop.conditions.snapshot import Snapshot
from truehand.names import quoted
from truehand.verifier.evidence import Evidence
from truehand.verifier.exhibits.exhibit import Exhibit, Need
from truehand.verifier.rows import Row, cell_text, is_web_page, rows_of

_MOST_BUTTONS = 6
_LONGEST_COPY = 8000


def told(rows: Sequence[Row]) -> list[Row]:
    """Without toolbars, and a sheet's letters."""
    return [row for row in rows if row.is_content and not re.fullmatch(r"[A-Z]{1,2}(?: \| [A-Z]{1,2})+", row.text)]


def first(evidence: Evidence, *, whole: bool = False) -> Iterator[Exhibit]:
    """What is the same at the end is told only there."""
    before, source = evidence.before, "the screen at the start" + ", where it differs from the end" * (not whole)
    yield from (Exhibit(source, describe.title(window) + " (in front)" * window.active) for window in before.windows)
    yield from [Exhibit(source, f"address {before.url}")] if before.url else []
    yield from (Exhibit(source, tabs) for tabs in _tabs(before) if whole or tabs not in _tabs(evidence.after))
    # Where rows only changed places, as cards do on a board, their order is the difference.
    order = [[row.text for row in told(rows)] for rows in (evidence.first_rows, evidence.last_rows)]
    common = set(order[0]) & set(order[1])
    is_reordered = [text for text in order[0] if text in common] != [text for text in order[1] if text in common]
    at_the_end = Counter(() if whole or is_reordered else order[1])
    editors = () if whole else {window.id for window in before.windows if window.pid in evidence.document_apps}
    for row in told(evidence.first_rows):
        at_the_end[row.text] -= 1
        if at_the_end[row.text] < 0 and row.window not in editors:
            yield Exhibit(source, row.text)


def last(evidence: Evidence) -> Iterator[Exhibit]:
    before, after, source = evidence.before, evidence.after, "the screen at the end (+ marks what is new)"
    if after.url:
        yield Exhibit(source, f"address {after.url}", "news" if after.url != before.url else "state")
    if after.clipboard != before.clipboard:
        yield Exhibit(source, f"+ the clipboard holds {quoted(after.clipboard or '', _LONGEST_COPY)}", "news")
    for path, on in after.toggles.items():
        is_new = before.toggles.get(path, on) != on
        named = evidence.words.terms & set(path.rpartition(" > ")[2].casefold().split())
        if is_new or (named and not evidence.written_at):
            text = f"{'+ ' * is_new}menu {path} is {'on' if on else 'off'}"
            yield Exhibit(source, text, "news" if is_new else "state", Need.USEFUL if is_new else Need.SPARE)
    yield from (Exhibit(source, tabs, "state" if tabs in _tabs(before) else "news") for tabs in _tabs(after))
    at_the_start = Counter(row.text for row in evidence.first_rows)
    acted = {one.window.pid for one in evidence.inputs if one.window}
    saved = {line for path in evidence.open_files for line in (after.file(path).text or "").splitlines()}
    for window in after.windows:
        is_new = (was := before.scene.window(window.id)) is None or was.title != window.title
        title = f"{'+ ' * is_new}{describe.title(window)}{' (in front)' * window.active}"
        yield Exhibit(source, title, "news" if is_new else "state")
        need = Need.SPARE if window.pid in evidence.document_apps and window.kind == "normal" else Need.USEFUL
        for row in rows_of(after.nodes_in([window])) if window.active or is_new or window.pid in acted else ():
            at_the_start[row.text] -= 1
            is_toolbar = row.is_browser_bar or (row.roles.count("button") > _MOST_BUTTONS and not row.is_in_page)
            if not is_toolbar and (
                (is_new := at_the_start[row.text] < 0) or (need == Need.USEFUL and _adds(row, saved))
            ):
                yield Exhibit(source, "+ " * is_new + row.text, "news" if is_new else "state", need)


def _adds(row: Row, saved: set[str]) -> bool:
    """Not an editor's line that is told with its file."""
    return bool(told([row])) and not (row.is_entry and row.text in saved)


def _tabs(shot: Snapshot) -> list[str]:
    """Of each window that has several. They stand in toolbars, which are not told."""
    pages = [node.box for node in shot.scene.nodes if is_web_page(node)]
    own = [n for n in shot.scene.nodes if n.role == "tab" and not any(page.encloses(n.box) for page in pages)]
    by_window = ([cell_text(node) for node in own if node.window == window.id] for window in shot.windows)
    return [f"tabs, of which only the selected one shows: {' | '.join(tabs)}" for tabs in by_window if len(tabs) > 1]
