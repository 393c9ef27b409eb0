"""What the run did to lists on the screen that nobody asked for: another row, an entry twice, entries lost."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from truehand.desktop import describe, writing
from truehand.instructions.task import Task, terms_in
from truehand.names import plain, quoted
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.evidence import Evidence, Input
from truehand.verifier.messages import tells_of_failure
from truehand.verifier.rows import Row, cell_text, peers_of
from truehand.vocabulary import words

_ITEM_ROLES = frozenset({"cell", "listitem", "option", "treeitem"})


def objections(evidence: Evidence) -> Iterator[Assessment]:
    if not evidence.words.question:
        yield from _other_rows(evidence)
    yield from _repeated_commits(evidence)
    if evidence.before.url == evidence.after.url or not evidence.before.url:
        yield from _lost_rows(evidence)
    yield from _doubled_rows(evidence)
    yield from _emptied_rows(evidence)


def singled_out(task: Task, texts: Iterable[str]) -> list[str]:
    """The rows that have a word of the task which no other row has, as `1042` in "Mark invoice 1042 as paid"."""
    terms = {text: set(terms_in(text)) for text in texts}
    spread = Counter(term for own in terms.values() for term in own)
    keys = {term for term in task.terms if spread[term] == 1}
    # A number, a name or a quoted word says which row. Other words do only where there is none of those.
    marked = {term for word in re.findall(r"(?<!^)\b[A-Z\d]\w*", task.text) for term in terms_in(word)}
    marked |= {term for value in task.values for term in terms_in(value)}
    keys = keys & marked or keys
    return [text for text, own in terms.items() if own & keys]


def _other_rows(evidence: Evidence) -> Iterator[Assessment]:
    acted_on = {one.row for one in evidence.inputs}
    last = {row.text for row in evidence.last_rows}
    for one in evidence.inputs:
        if not (one.row and one.verb == "click" and one.target) or len(terms_in(one.row)) < 2:
            continue
        if writing.is_field(one.target) or one.target.window in evidence.document_windows:
            continue
        rows = [one.row, *one.peers]
        # In a list every row has the same controls. A form's rows have not.
        label = set(terms_in(re.sub(r"\d", "", one.target.name)))
        is_item = one.target.role in _ITEM_ROLES or any(label <= set(terms_in(peer)) for peer in one.peers)
        named = singled_out(evidence.words, (_without(text, one.target.name) if one.commits else text for text in rows))
        named = [text for text in rows if text in named or _without(text, one.target.name) in named]
        if not is_item or not named or one.row in named or _is_also_named(one.row, named, evidence.words):
            continue
        has_changed = one.row not in last and bool(last & set(one.peers))
        if has_changed or not acted_on & set(named):
            where = f"{describe.name(one.target)} was clicked in the row {quoted(one.row)}"
            yield Assessment("doubtful", f"{where}, but the task names {quoted(named[0])}")
            return


def _without(row: str, name: str) -> str:
    return " | ".join(cell for cell in row.split(" | ") if cell != name) or row


def _is_also_named(row: str, named: list[str], task: Task) -> bool:
    """As by "all of Bob's invoices", where only the other rows' dates were unique."""
    return any(set(terms_in(other)) & task.terms <= set(terms_in(row)) for other in named)


def _repeated_commits(evidence: Evidence) -> Iterator[Assessment]:
    """The same form sent twice, or the same row's Add pressed twice."""
    task = evidence.words
    seen: dict[object, set[str]] = {}
    if task.plain or task.says("task.repeats"):
        return
    for index, one in enumerate(evidence.inputs):
        name = plain(one.target.name) if one.target and one.verb == "click" else ""
        if not one.commits or not words("control.creates").begin(name or "add") or not _took_effect(index, evidence):
            continue
        filled = tuple(cell_text(node) for node in one.form if node.value)
        typed = any(other.verb == "type" for other in evidence.inputs[: index + 1])
        if not name and not (typed and filled and one.text.endswith(("\n", "enter"))):
            continue
        key = (one.window and one.window.id, name * (not typed), one.row, filled or (one.text if not name else ""))
        if key in seen and (one.window is None or one.window.kind == "normal"):
            has_a_count = re.search(r"(?<![\w.,:/-])[2-9](?![\w.,:/-])", task.outside) is not None
            what = describe.name(one.target) if one.target and name else "Enter"
            detail = f"{what} was pressed twice with the same entries, and the app took it both times"
            # One address may rightly be saved in two forms.
            is_twice = bool(_written_to(index, evidence) & seen[key]) and not has_a_count
            yield Assessment("vetoed" if is_twice else "doubtful", detail)
            return
        seen.setdefault(key, set()).update(_written_to(index, evidence))


def _until_next(index: int, evidence: Evidence) -> tuple[Input, float]:
    later = (one.seconds for one in evidence.inputs[index + 1 :] if one.commits)
    return evidence.inputs[index], next(later, float("inf"))


def _written_to(index: int, evidence: Evidence) -> set[str]:
    """The addresses that took a write after this input."""
    one, end = _until_next(index, evidence)
    sent = (r for r in evidence.requests if r.is_write and not r.is_background and one.seconds <= r.started < end)
    return {request.url for request in sent if request.status and not request.has_failed and not _was_refused(one)}


def _was_refused(one: Input) -> bool:
    return any(message.kind == "error dialog" or tells_of_failure(message.text) for message in one.messages)


def _took_effect(index: int, evidence: Evidence) -> bool:
    one, end = _until_next(index, evidence)
    if any(request.has_failed and one.seconds <= request.started < end for request in evidence.requests):
        return False
    is_shown = any(not row.is_entry for row in one.appeared) and not any("opened" in news for news in one.windows)
    return bool(_written_to(index, evidence)) or (is_shown and not _was_refused(one))


def _lost_rows(evidence: Evidence) -> Iterator[Assessment]:
    """Only where the task adds or removes entries: filtering or paging takes rows out of sight too."""
    task = evidence.words
    if not (task.says("task.appends") or task.says("task.removes")) or task.says("task.starts_afresh"):
        return
    if any(one.verb == "scroll" for one in evidence.inputs):
        return
    windows = evidence.after.scene.read - evidence.document_windows
    first = [row for row in evidence.first_rows if row.window in windows and _is_data(row)]
    last = [row for row in evidence.last_rows if _is_data(row)]
    remaining = {term for row in evidence.last_rows for term in row.terms}
    named = singled_out(task, (row.text for row in first))
    fresh = [row for row in last if row.terms and row.terms & task.terms and all(row.text != old.text for old in first)]
    anchors = [*fresh, *(row for row in first if row.text in named)]
    for row in first:
        label = set(terms_in(re.sub(r"\b\d+\b", "", row.text)))
        if row.text in named or label <= remaining or row.terms & task.terms - remaining:
            continue
        is_item = bool(_ITEM_ROLES & set(row.roles)) or len(row.roles) > 1
        lost_peers = [peer for peer in peers_of(row, first) if not peer.terms <= remaining]
        # Bare lines are a list only if several went, and what took their place is no more than the task's value.
        is_line = bool(lost_peers) and any(one.is_like(row) and one.terms <= task.terms for one in fresh)
        if (is_item and any(anchor.is_like(row) for anchor in anchors)) or is_line:
            yield Assessment("doubtful", f"the row {quoted(row.text)} has gone, and the task does not name it")
            return


def _emptied_rows(evidence: Evidence) -> Iterator[Assessment]:
    """`Phone: 555 0142` is `Phone: -` after a save, and the task says nothing of a phone."""
    first = {tuple(terms_in(re.split(r": | \| ", row.text)[0])): row for row in evidence.first_rows if _is_data(row)}
    for row in (row for one in evidence.since_the_last_commit for row in one.appeared if _is_data(row)):
        label = tuple(terms_in(row.text))
        was = first.get(label) if label and evidence.words.terms.isdisjoint(label) else None
        if was and was.terms > row.terms and re.search(r":| \| ", row.text) and row in evidence.last_rows:
            yield Assessment("doubtful", f"the row {quoted(was.text)} is now {quoted(row.text)}")
            return


def _doubled_rows(evidence: Evidence) -> Iterator[Assessment]:
    task = evidence.words
    if task.says("task.repeats") or not task.commits:
        return

    def counts(rows: Iterable[Row]) -> Counter[tuple[int, str]]:
        # Each entry may have got a number of its own.
        listed = (row for row in rows if _is_data(row) and row.terms & task.terms)
        return Counter(
            (row.window, " ".join(t for t in terms_in(row.text) if t in task.terms or t.isalpha())) for row in listed
        )

    typed = {term for one in evidence.inputs if one.verb == "type" for term in terms_in(one.text)}
    for (window, text), gained in (counts(evidence.last_rows) - counts(evidence.first_rows)).items():
        is_known = window in evidence.before.scene.read and evidence.before.url == evidence.after.url
        if gained > 1 and typed & set(text.split()) and (is_known or len(typed & set(text.split())) > 1):
            yield Assessment("doubtful", f"{gained} new rows read {quoted(text)}")
            return


def _is_data(row: Row) -> bool:
    return not (row.is_entry or row.is_commands or row.roles[0] in ("heading", "columnheader", "alert"))
