"""The run's inputs with what came after each, and what its tools read."""

import contextlib
import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace

from truehand import documents
from truehand.browser.activity import Request
from truehand.desktop import describe
from truehand.desktop.conditions.controls import is_toggle
from truehand.documents.others import read_text
from truehand.documents.sheets import read_csv
from truehand.instructions.task import terms_in
from truehand.names import first_of, quoted
from truehand.nodes import Node
from truehand.verifier.copies import Copy
from truehand.verifier.evidence import Evidence, Input
from truehand.verifier.exhibits import long_documents
from truehand.verifier.exhibits.exhibit import Exhibit, Kind, Need
from truehand.verifier.exhibits.screens import told
from truehand.verifier.rows import Row, cell_text

_SOURCE = (
    "the steps, and what came after each "
    "(left out: rows that are told elsewhere, a click into a field, typing in a long run, and repeats of a key)"
)
_FEW_GONE = 3
_FEW_STEPS = 40
_SHORT_TEXT, _LONGEST_HELD = 200, 2000
_MOST_EDITS = 12


def steps(evidence: Evidence, copies: Sequence[Copy]) -> Iterator[Exhibit]:
    inputs, told_form = evidence.inputs, set[str]()
    latest = {_first_cell(row): row.text for row in evidence.first_rows}
    last, editors = {row.text for row in evidence.last_rows}, evidence.document_apps
    # A table's rows are told once, where they were read.
    read = {
        tuple(terms_in(line)) for one in evidence.readings if one.pid not in editors for line in one.text.splitlines()
    }
    last |= {row.text for one in inputs for row in one.appeared if tuple(terms_in(row.text)) in read}
    is_long = len(inputs) > _FEW_STEPS
    last_commit = next(iter(evidence.since_the_last_commit), None)
    for number, one in enumerate(inputs, 1):
        if one.verb in ("move", "window") and not (one.appeared or one.windows):
            continue
        # A long spell of work in an editor is told better by its file. A dialog may print, send or export.
        in_editor = one.window is not None and one.window.pid in editors and one.window.kind == "normal"
        usual = Need.SPARE if in_editor and is_long else Need.USEFUL
        commit = next((other for other in inputs[number - 1 :] if other.commits), one)
        is_in_form = one.read_back and any(_has_the_result(node, one) for node in commit.form)
        if one.commits or not ((is_in_form and is_long) or _only_focuses(one, inputs[number : number + 1])):
            yield Exhibit(_SOURCE, f"did: {number}. {_did(one)}", "input", usual)
        if not (in_editor or is_long) and (held := evidence.held_before(one)):
            yield Exhibit(_SOURCE, f"before it was edited, that field held {quoted(held, _LONGEST_HELD)}", need=usual)
            yield from (Exhibit(_SOURCE, text, need=usual) for text in _edits(held, one, commit))
        if one.read_back is False:
            yield Exhibit(_SOURCE, f"read back: {one.detail}", need=usual)
        end = inputs[number].seconds if number < len(inputs) else float("inf")
        caused = (r for r in evidence.requests if not r.is_background or (r.answer and not r.is_write))
        requests = [request for request in caused if one.seconds <= request.started < end]
        has_sent = any(request.is_write for request in requests)
        # Some lists do not tell what they show.
        known = (node for node in one.form if node.value or (node.name and node.role != "combobox"))
        fields = [cell_text(node) for node in known]
        is_edited = any(other.verb == "type" or other.read_back is not None for other in inputs[:number])
        if fields and not in_editor and (has_sent or (is_edited and not told_form.issuperset(fields))):
            need = Need.ESSENTIAL if has_sent else usual
            yield Exhibit(_SOURCE, f"the fields just before: {' | '.join(fields)}", need=need)
            told_form = set(fields)
        for request in requests:
            if request.is_write or request.has_failed:
                yield Exhibit(_SOURCE, _told(request), "news", Need.ESSENTIAL)
            # Some pages act by a GET, and some ask by one how their work went.
            elif (request.besides or request.answer) and one.commits:
                yield Exhibit(_SOURCE, _told(request), "news", Need.USEFUL if one is last_commit else Need.SPARE)
        is_silent = not requests and not any(download.started >= one.seconds for download in evidence.downloads)
        if one is last_commit and one.window and one.window.id in evidence.page_windows and is_silent:
            silence = "the page made no request" if evidence.follows_requests else "its requests cannot be followed"
            yield Exhibit(_SOURCE, f"({silence})", "input")
        yield from (Exhibit(_SOURCE, news, "news", usual) for news in one.windows)
        appeared, went = (
            [r for r in rows if r.window not in evidence.document_windows] for rows in (one.appeared, one.went)
        )
        yield from _rows_after(replace(one, appeared=tuple(appeared), went=tuple(went)), latest, last, usual, copies)
    yield from (Exhibit(_SOURCE, str(download), "news", Need.ESSENTIAL) for download in evidence.downloads)


def readings(evidence: Evidence, copies: Sequence[Copy]) -> Iterator[list[Exhibit]]:
    """Not of a document that is shown from its file."""
    known = {tuple(terms_in(row.text)) for row in evidence.first_rows}
    for reading in (one for one in evidence.readings if one.pid not in evidence.document_apps):
        source, lines = f"read by {reading.tool} after step {reading.after}", reading.text.splitlines()
        may_be_new = any(one.commits for one in evidence.inputs[: reading.after])
        kinds: list[Kind] = ["news" if may_be_new and tuple(terms_in(t)) not in known else "state" for t in lines]
        told = [Exhibit(source, line, kind, _need(line, copies)) for line, kind in zip(lines, kinds, strict=True)]
        yield told + [Exhibit(source, text) for text in (() if copies else _counted(lines))]
        known.update(tuple(terms_in(line)) for line in lines)


def _edits(held: str, typing: Input, commit: Input) -> Iterator[str]:
    """Of a long text that was sent. Nobody finds a dropped line by reading it twice."""
    sent = next((node.value for node in commit.form if _has_the_result(node, typing)), None)
    if sent and len(held) > _SHORT_TEXT:
        found = documents.changes(read_text(held), read_text(sent))
        yield f"code compared that with what was sent: {first_of(found, _MOST_EDITS, separator='; ') or 'no change'}"


def _counted(lines: Sequence[str]) -> Iterator[str]:
    """`read_table` gives its rows as CSV, with every cell in quotes."""
    with contextlib.suppress(documents.Unreadable, csv.Error):
        table = read_csv("\n".join(line for line in lines if line.startswith('"')))
        yield from (text for _, text in long_documents.columns(table))


def _told(request: Request) -> str:
    besides = request.besides and f"; it sent {request.besides}"
    return f"{request}{besides}{request.answer and f'; the answer had {request.answer}'}"


def _only_focuses(one: Input, following: Sequence[Input]) -> bool:
    fields = {other.target.id for other in following if other.verb == "type" and other.target}
    return one.verb == "click" and one.target is not None and one.target.id in fields and not one.row


def _has_the_result(field: Node, one: Input) -> bool:
    """An element that was reached through the DOM is known only by its name."""
    is_same = one.target is not None and (field.id == one.target.id or field.name == one.target.name != "")
    return is_same and bool(field.value or is_toggle(field))


def _need(line: str, copies: Sequence[Copy]) -> Need:
    return Need.SPARE if any(copy.has_taken(line) for copy in copies) else Need.USEFUL


def _did(one: Input) -> str:
    target = describe.name(one.target) if one.target else describe.title(one.window) if one.window else ""
    if one.verb == "open" and one.read_back:
        return f"open {quoted(one.text, 200)}"
    if one.verb == "drag" and one.text:
        return f"drag {target} onto {quoted(one.text)}"
    text = quoted(one.text, 200) if one.text else "a secret" if one.verb == "type" else ""
    row = f"in the row {quoted(one.row)}" if one.row and one.target and _tells_which(one, one.target) else ""
    state = f"({one.detail if one.verb != 'type' and one.detail else 'read back'})" if one.read_back else ""
    return " ".join(filter(None, (one.verb, text, target and ("in " if text else "") + target, row, state)))


def _tells_which(one: Input, target: Node) -> bool:
    return one.verb != "key" and not set(terms_in(one.row)) <= set(terms_in(f"{target.name} x empty selected"))


def _first_cell(row: Row) -> str:
    return row.text.partition(" | ")[0]


def _rows_after(
    one: Input, latest: dict[str, str], last: set[str], usual: Need, copies: Sequence[Copy]
) -> Iterator[Exhibit]:
    """`latest` has each row as it was last told, by its first cell. A list that comes back is not told again."""
    said = {message.text for message in one.messages if len(one.messages) < 4 or message.kind != "text"}
    kind: Kind = "input" if one.verb == "script" else "news"
    for row in told(one.appeared):
        is_answer = one.commits and row.text in said
        # Fields are told when their form is sent, and what still shows at the end is told there.
        is_known = row.is_entry or row.text in last or latest.get(_first_cell(row)) == row.text
        if (is_answer or not is_known) and terms_in(row.text):
            latest[_first_cell(row)] = row.text
            yield Exhibit(_SOURCE, f"showed: {row.text}", kind, max(usual, _need(row.text, copies)))
    gone = [row for row in told(one.went) if not row.is_entry]
    if one.commits and len(gone) <= _FEW_GONE and len(one.appeared) <= _FEW_GONE and not one.windows:
        yield from (Exhibit(_SOURCE, f"went: {row.text}", "news", usual) for row in gone)
