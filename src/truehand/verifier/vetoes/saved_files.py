"""What the run did to documents that nobody asked for: content lost or doubled, and edits left unsaved."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from truehand import documents
from truehand.documents import Document, Part
from truehand.documents.content import Cell
from truehand.instructions.task import Task, terms_in
from truehand.names import quoted
from truehand.verifier import copies, titles
from truehand.verifier.assertions.base import Assessment, Standing
from truehand.verifier.evidence import Evidence
from truehand.verifier.vetoes.entries import is_same_value


def objections(evidence: Evidence) -> Iterator[Assessment]:
    task = evidence.words
    for path, now in evidence.after.files.items():
        was = evidence.before.files.get(path)
        if was and was.kind == "file" and now.kind == "missing" and not _may_go(path, task):
            yield Assessment("doubtful", f"{quoted(path)} no longer exists")
        if now.is_damaged and path in evidence.given_files and not now.written:
            yield Assessment("doubtful", f"{quoted(path)} was chosen in a dialog, and {now.fault}")
        if not now.written:
            continue
        if was and was.document and now.fault:
            yield Assessment("doubtful", f"{quoted(path)} {now.fault}")
        if now.document and now.document.kind not in ("picture", "drawing", "pdf"):
            old = was.document if was else None
            yield from _losses(path, old, now.document, evidence) if old else ()
            yield from _cells(path, old, now.document, task) if old else ()
            yield from _duplicates(path, old, now.document, task) if was else ()
    yield from (Assessment("doubtful", fault) for copy in copies.find(evidence) for fault in copy.faults())
    yield from _unsaved(evidence)


def _may_go(path: str, task: Task) -> bool:
    return PurePath(path).name in task.text and (task.says("task.removes") or task.says("task.changes"))


def _losses(path: str, old: Document, new: Document, evidence: Evidence) -> Iterator[Assessment]:
    """Words that the document no longer has anywhere. Those that only moved are not lost."""
    task, name = evidence.words, PurePath(path).name
    is_replaced = path not in evidence.open_files and name in task.text and not task.says("task.appends")
    # Plain instructions say just what the text is to be, and are held to that.
    is_held_exactly = bool(task.plain) and not evidence.expect
    if is_held_exactly or (is_replaced and new.parts and new.parts[0].unit != "entry"):
        return
    gone = Counter(term for part in old.parts for term in _terms(part))
    gone.subtract(term for part in new.parts for term in _terms(part))
    lost = {change: {term for term in _taken(change) if gone[term] > 0} for change in documents.changes(old, new)}
    # A word that many rows have singles out none of them.
    spread = Counter(term for part in old.parts for term in set(_terms(part)))
    asked = task.terms | {piece for term in task.terms for piece in re.split(r"[./]", term)}
    rarest = min((spread[term] for term in asked if spread[term]), default=0)
    keys = {term for term in asked if spread[term] and (spread[term] == rarest or term in _quoted_terms(task))}
    most = max([2, *(len(asked.intersection(_terms(part))) for part in old.parts)])
    for change in (change for change, terms in lost.items() if terms):
        assert change.before
        own = asked.intersection(_terms(change.before))
        is_reworded = change.after is not None and lost[change] <= asked and task.says("task.changes")
        is_named = bool(keys & own) or len(own) == most or is_reworded or _is_addressed(change.before, task)
        may_be_removed = task.says("task.removes") or task.says("task.changes") or change.after is not None
        is_glued = change.after is not None and not change.after.cells and task.only_adds and _is_glued(change)
        if is_glued or (task.only_adds and change.after is None and not change.before.cells):
            yield Assessment("vetoed", f"{quoted(path)} has lost what it held: {change}")
            return
        if not (is_named and may_be_removed) and not (task.says("task.starts_afresh") and not keys):
            yield Assessment(
                "doubtful", f"{quoted(path)} has a change that code cannot tie to the task's words: {change}"
            )
            return


def _taken(change: documents.Change) -> Counter[str]:
    was, now = (Counter(_terms(part) if part else ()) for part in (change.before, change.after))
    return was - now


def _cells(path: str, old: Document, new: Document, task: Task) -> Iterator[Assessment]:
    """A formula typed over, or a cell changed beside the one whose column the task names."""
    headings: dict[str, dict[str, str]] = {}
    for part in (part for part in old.parts if part.cells):
        headings.setdefault(part.section, {cell.column: f"{cell.column} {cell.text}" for cell in part.cells})
    for change in documents.changes(old, new):
        if not (change.before and change.after):
            continue
        now = {cell.column: cell for cell in change.after.cells}
        edited = [cell for cell in change.before.cells if cell.text and _differ(cell, now.get(cell.column))]
        names = headings.get(change.before.section, {})
        named = [cell for cell in edited if not task.terms.isdisjoint(terms_in(names.get(cell.column, "")))]
        if any(cell.formula for cell in edited) or 0 < len(named) < len(edited):
            what = "lost a formula" if any(cell.formula for cell in edited) else "changed in a column that is not named"
            yield Assessment("doubtful", f"{quoted(path)} has {what}: {change}")
            return


def _differ(old: Cell, new: Cell | None) -> bool:
    if new is None or old.formula:
        return new is None or not new.formula
    return not is_same_value(old.text, new.text) and old.text != new.text


def _is_glued(change: documents.Change) -> bool:
    """`eggs` added before `milk` has made `eggsmilk`."""
    old, new = (part.text if part else "" for part in (change.before, change.after))
    return old in new and not set(terms_in(old)) <= set(terms_in(new))


def _is_addressed(part: Part, task: Task) -> bool:
    return any(f"{cell.column}{part.number}".casefold() in task.terms for cell in part.cells)


def _duplicates(path: str, old: Document | None, new: Document, task: Task) -> Iterator[Assessment]:
    if task.says("task.repeats") or (task.plain and new.kind == "text"):
        return
    was, now = (Counter(filter(None, map(_content, document.parts))) for document in (old or Document("text"), new))
    for content, count in now.items():
        is_from_the_task = set(content) <= task.terms
        if count - was[content] > 1 and (old or is_from_the_task):
            standing: Standing = "vetoed" if is_from_the_task and task.only_adds else "doubtful"
            yield Assessment(
                standing, f"{quoted(path)} has gained {quoted(' '.join(content))} {count - was[content]} times"
            )
            return
        if count > was[content] > 0 and len(content) > 1 and not is_from_the_task:
            yield Assessment("doubtful", f"{quoted(path)} now has {quoted(' '.join(content))} {count} times")
            return
    for value in filter(str.strip, task.values if old and task.only_adds else ()):
        if old and new.text.count(value) - old.text.count(value) > task.values.count(value):
            yield Assessment("doubtful", f"{quoted(path)} has gained {quoted(value)} more than once")


def _content(part: Part) -> tuple[str, ...]:
    """Without the key that a database gives each row."""
    cells = [cell.text for cell in part.cells if cell.column.casefold() not in ("id", "rowid")]
    return tuple(terms_in(" ".join(cells) if part.cells else part.text)) if part.number else ()


def _terms(part: Part) -> list[str]:
    """A formula's result follows from other cells, and is not the run's to lose."""
    texts = [cell.text for cell in part.cells if not cell.formula] if part.cells else [part.text] * bool(part.number)
    # Saving can change how a number is shown, and moving a file its folder.
    plain = (re.sub(r"(?<=\d),(?=\d{3})|\.0+\b|(?<=\.\d)0+\b", "", text).replace("/", " / ") for text in texts)
    return [term for text in plain for term in terms_in(text)]


def _quoted_terms(task: Task) -> set[str]:
    return {term for value in task.values for term in terms_in(value)}


def _unsaved(evidence: Evidence) -> Iterator[Assessment]:
    """Not every app marks unsaved work in its title, but a file tells when it was written."""
    task = evidence.words
    if task.plain or not (task.asks_to("save") or any(path in task.text for path in evidence.open_files)):
        return
    open_files = [path for path in evidence.open_files if evidence.after.file(path).kind == "file"]
    edits = [
        one
        for one in evidence.inputs
        if one.window and one.window.kind == "normal" and one.verb == "type" and not one.commits
        if any(PurePath(path).name in one.window.title for path in open_files)
    ]
    written = [evidence.written_at[path] for path in evidence.written_at if evidence.after.file(path).kind == "file"]
    if not written and open_files and (task.asks_to("save") or edits) and not task.question and not evidence.requests:
        standing: Standing = "vetoed" if task.asks_to("save") else "doubtful"
        yield Assessment(standing, f"{quoted(open_files[0])} was not written during the run, nor was any other file")
    elif written and edits and edits[-1].seconds > max(written) + 0.05:
        yield Assessment("doubtful", f"{quoted(edits[-1].text, 60)} was typed after the last save")
    elif unsaved := [w for w in evidence.after.windows if edits and w.active and titles.is_unsaved(w.title)]:
        yield Assessment("doubtful", f"{quoted(unsaved[0].title)} has unsaved changes")
