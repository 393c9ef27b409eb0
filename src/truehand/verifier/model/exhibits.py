"""The evidence as numbered lines for the judging model. Its citations are looked up in these same lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from truehand import documents
from truehand.desktop import describe
from truehand.documents.changes import describe as describe_part
from truehand.names import quoted
from truehand.verifier.evidence import Evidence, Input
from truehand.verifier.rows import Row, cell_text, rows_of
from truehand.vocabulary import words

BUDGET = 22_000
"""Characters of evidence in one request."""
_LONGEST_LINE = 700
_MOST_PICTURES = 3
_ROWS_A_STEP = 14
_WITHHELD = "(a text that speaks to the judge, left out)"

Kind = Literal["input", "state", "news", "picture"]
"""`news` came about during the run. `input` was sent, and proves nothing by itself."""


class Exhibit(NamedTuple):
    source: str
    text: str
    kind: Kind = "state"
    picture: str = ""


def exhibits(evidence: Evidence) -> list[Exhibit]:
    """Numbered from 1, in this order. A part that is too long is cut, and says so."""
    parts = [
        list(_first_screen(evidence)),
        list(_steps(evidence)),
        *(
            [Exhibit(f"read by {r.tool} after step {r.after}", line) for line in r.text.splitlines()]
            for r in evidence.readings
        ),
        *(list(_file(path, evidence)) for path in evidence.after.files),
        list(_last_screen(evidence)),
    ]
    parts = [[_made_safe(one, evidence) for one in part if one.text.strip()] for part in parts]
    lines = [one for part, room in zip(parts, _shares(parts), strict=True) for one in _cut(part, room)]
    # A text that is left out would still show in a picture.
    is_addressed = any(one.text == _WITHHELD for part in parts for one in part)
    return lines + ([] if is_addressed else list(_pictures(evidence))[:_MOST_PICTURES])


def listing(lines: Sequence[Exhibit]) -> str:
    numbered = groupby(enumerate(lines, 1), key=lambda pair: pair[1].source)
    return "\n".join(f"## {source}\n" + "\n".join(f"{n} {one.text}" for n, one in group) for source, group in numbered)


def first_screen(evidence: Evidence) -> str:
    return "\n".join(one.text for one in _cut(list(_first_screen(evidence, whole=True)), BUDGET // 6))


def _made_safe(one: Exhibit, evidence: Evidence) -> Exhibit:
    """On one line, so that no text from an app can pass for a heading or another line."""
    addressing = words("message.addresses_the_judge")
    if addressing.occur_in(one.text) and not addressing.occur_in(evidence.task):
        return one._replace(text=_WITHHELD, kind="input")
    text = " ".join(one.text.replace("\t", " | ").split())
    return one._replace(
        source=" ".join(one.source.split()), text=text[:_LONGEST_LINE] + "…" * (len(text) > _LONGEST_LINE)
    )


def _size(lines: Sequence[Exhibit]) -> int:
    return sum(len(one.text) + 5 for one in lines)


def _shares(parts: Sequence[Sequence[Exhibit]]) -> list[int]:
    """Short parts are shown whole, and the long ones share what is left."""
    shares, left = [0] * len(parts), BUDGET
    for position, index in enumerate(sorted(range(len(parts)), key=lambda index: _size(parts[index]))):
        shares[index] = min(_size(parts[index]), left // (len(parts) - position))
        left -= shares[index]
    return shares


def _cut(lines: list[Exhibit], room: int) -> list[Exhibit]:
    """Its start and its end."""
    if _size(lines) <= room:
        return lines
    head, tail, size = 0, len(lines), 0
    while head < tail and size < room:
        at_head = head <= len(lines) - tail
        size += _size([lines[head if at_head else tail - 1]])
        head, tail = (head + 1, tail) if at_head else (head, tail - 1)
    note = Exhibit(lines[head - 1].source, f"({tail - head} lines are not shown)", "input")
    return [*lines[:head], *([note] if head < tail else []), *lines[tail:]]


def _told(rows: Sequence[Row]) -> list[Row]:
    """Without toolbars, and a sheet's letters."""
    return [row for row in rows if not row.is_commands and not re.fullmatch(r"[A-Z]{1,2}(?: \| [A-Z]{1,2})+", row.text)]


def _first_screen(evidence: Evidence, *, whole: bool = False) -> Iterator[Exhibit]:
    """What is the same at the end is told only there."""
    before, source = evidence.before, "the screen at the start" + ", where it differs from the end" * (not whole)
    yield from (Exhibit(source, describe.title(window) + " (in front)" * window.active) for window in before.windows)
    yield from [Exhibit(source, f"address {before.url}")] if before.url else []
    last = Counter(() if whole else (row.text for row in evidence.last_rows))
    for row in _told(evidence.first_rows):
        last[row.text] -= 1
        yield from [Exhibit(source, row.text)] if last[row.text] < 0 else []


def _steps(evidence: Evidence) -> Iterator[Exhibit]:
    source, inputs = "the steps, and what came after each", evidence.inputs
    told_form: set[str] = set()
    for number, one in enumerate(inputs, 1):
        if one.verb == "move" and not one.appeared:
            continue
        yield Exhibit(source, f"did: {number}. {_did(one)}", "input")
        if one.read_back is False:
            yield Exhibit(source, f"read back: {one.detail}")
        fields = [cell_text(node)[:200] for node in one.form if node.name or node.value]
        is_edited = any(other.verb == "type" or other.read_back is not None for other in inputs[:number])
        if fields and is_edited and not told_form.issuperset(fields):
            yield Exhibit(source, f"the fields just before: {' | '.join(fields)}")
            told_form = set(fields)
        end = inputs[number].seconds if number < len(inputs) else float("inf")
        requests = (r for r in evidence.requests if one.seconds <= r.started < end and not r.is_background)
        yield from (Exhibit(source, str(r), "news") for r in requests if r.is_write or r.has_failed)
        yield from (Exhibit(source, news, "news") for news in one.windows)
        if not (one.verb == "type" and one.read_back and not one.commits):
            yield from _rows_after(one, source, evidence)
    yield from (Exhibit(source, str(download), "news") for download in evidence.downloads)


def _did(one: Input) -> str:
    target = describe.name(one.target) if one.target else describe.title(one.window) if one.window else ""
    text = quoted(one.text, 200) if one.text else "a secret" if one.verb == "type" else ""
    row = one.row and f"in the row {quoted(one.row)}"
    state = (
        f"({one.detail})"
        if one.read_back and one.verb != "type" and one.detail
        else "(read back)" * bool(one.read_back)
    )
    return " ".join(filter(None, (one.verb, text, target and ("in " if text else "") + target, row, state)))


def _rows_after(one: Input, source: str, evidence: Evidence) -> Iterator[Exhibit]:
    """Messages first. What still shows at the end is told there."""
    said, last = {message.text for message in one.messages}, {row.text for row in evidence.last_rows}
    shown = [row for row in _told(one.appeared) if row.text not in last or (row.text in said and len(said) < 4)]
    shown.sort(key=lambda row: len(one.appeared) > _ROWS_A_STEP and not row.terms & evidence.words.terms)
    # A dialog's own controls show in its fields when it is confirmed.
    most = _ROWS_A_STEP // 2 if any(news.startswith("opened dialog") for news in one.windows) else _ROWS_A_STEP
    kind: Kind = "input" if one.verb == "script" else "news"
    yield from (Exhibit(source, f"showed: {row.text[:240]}", kind) for row in shown[:most])
    if len(shown) > most:
        yield Exhibit(source, f"({len(shown) - most} more rows showed)", "input")
    if one.commits and 0 < len(gone := [row for row in _told(one.went) if not row.is_entry]) <= 3:
        yield from (Exhibit(source, f"went: {row.text[:240]}", "news") for row in gone)


def _file(path: str, evidence: Evidence) -> Iterator[Exhibit]:
    was, now = evidence.before.files.get(path), evidence.after.files[path]
    source, is_open = f"{'folder' if now.kind == 'folder' else 'file'} {quoted(path, 300)}", path in evidence.open_files
    if not now.written:
        is_gone = now.kind == "missing" and was is not None and was.kind != "missing"
        if is_gone or is_open or path in evidence.task:
            state = (
                "was removed" if is_gone else str(now) if now.kind == "missing" else "was not written during the run"
            )
            yield Exhibit(source, f"It {state}.", "news" if is_gone else "state")
    else:
        step = sum(one.seconds <= evidence.written_at.get(path, 0) + 0.02 for one in evidence.inputs)
        verb = "changed" if was and was.kind != "missing" else "created" if was else "created or replaced"
        fault = now.fault and f", but it {now.fault}"
        yield Exhibit(source, f"It was {verb} during the run, last after step {step}{fault}.", "news")
    if now.document is None or not (now.written or is_open or now.kind == "folder"):
        return
    old = was.document if was and now.written else None
    changes = documents.changes(old, now.document) if old else []
    if old:
        yield Exhibit(source, f"It has {len(changes)} changes in all, listed next. The rest is as it was.", "news")
        yield from (Exhibit(source, str(change), "news") for change in changes)
    altered = {id(change.after) for change in changes}
    kind: Kind = "news" if now.written and not old else "state"
    yield from (
        Exhibit(source, f"{'unchanged: ' * bool(old)}{part.place}: {describe_part(part)}", kind)
        for part in now.document.parts
        if id(part) not in altered and (part.text or part.style or part.cells or not part.number)
    )


def _last_screen(evidence: Evidence) -> Iterator[Exhibit]:
    before, after, source = evidence.before, evidence.after, "the screen at the end (+ marks what is new)"
    if after.url:
        yield Exhibit(source, f"address {after.url}", "news" if after.url != before.url else "state")
    if after.clipboard != before.clipboard:
        yield Exhibit(source, f"+ the clipboard holds {quoted(after.clipboard or '', 400)}", "news")
    for path, on in after.toggles.items():
        is_new = before.toggles.get(path, on) != on
        if is_new or (evidence.words.terms & set(path.rpartition(" > ")[2].casefold().split())):
            yield Exhibit(
                source, f"{'+ ' * is_new}menu {path} is {'on' if on else 'off'}", "news" if is_new else "state"
            )
    first = Counter(row.text for row in evidence.first_rows)
    acted = {one.window.pid for one in evidence.inputs if one.window}
    for window in after.windows:
        is_new = (was := before.scene.window(window.id)) is None or was.title != window.title
        title = f"{'+ ' * is_new}{describe.title(window)}{' (in front)' * window.active}"
        yield Exhibit(source, title, "news" if is_new else "state")
        for row in rows_of(after.nodes_in([window])) if window.active or is_new or window.pid in acted else ():
            first[row.text] -= 1
            if (is_new := first[row.text] < 0) or _told([row]):
                yield Exhibit(source, "+ " * is_new + row.text, "news" if is_new else "state")


def _pictures(evidence: Evidence) -> Iterator[Exhibit]:
    """The last screen, then pictures that were written, and the first screen only where no file tells more."""
    screens = list(evidence.pictures.items())
    files = [
        (f"{quoted(path, 300)} {when} the run", document.picture)
        for path, now in evidence.after.files.items()
        for when, state in (("after", now), ("before", evidence.before.files.get(path)))
        if now.written and state and (document := state.document) and document.picture
    ]
    has_a_tree = any(node.source == "accessibility" and node.role != "canvas" for node in evidence.before.scene.nodes)
    is_drawn = not has_a_tree or any(node.role == "canvas" for node in evidence.before.scene.nodes)
    chosen = [*screens[:1], *files, *(screens[1:] if is_drawn and not evidence.written_at else ())]
    for number, (what, picture) in enumerate(chosen, 1):
        yield Exhibit("pictures", f"picture {number} from the top: {what}", "picture", picture)
