"""Each document as it is now, in order, with what the run did to each part."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from truehand.desktop.conditions.snapshot import FileState
from truehand.documents import Change, Document, Part
from truehand.documents.changes import aligned, describe
from truehand.names import quoted
from truehand.verifier.copies import Copy
from truehand.verifier.evidence import Evidence
from truehand.verifier.exhibits import long_documents
from truehand.verifier.exhibits.exhibit import Exhibit, Need

_SMALL = 20_000
"""Characters of a document that is shown whole, whatever changed in it."""
_SMALL_TO_READ = 36_000
"""The same for one that was only read, where no change marks what matters."""
_FIRST = 12
_LAST = 3
"""Parts at the end, where totals stand."""
_FEW_FORMULAS = 40
_INVISIBLE = re.compile("[\xa0\xad\u2000-\u200f\u202f\u2060\u3000\ufeff]")
"""They look like a space or like nothing, and break a command or a lookup."""
_OFTEN = 4
"""A change of format that so many parts share is told once."""


def paths(evidence: Evidence) -> list[str]:
    """Without a folder whose changes an outer folder's list tells."""
    files = evidence.after.files
    listed = [path for path, file in files.items() if file.kind == "folder" and file.document]
    return [path for path in files if path not in listed or str(PurePath(path).parent) not in listed]


def file(path: str, evidence: Evidence, copies: Sequence[Copy]) -> Iterator[Exhibit]:
    was, now = evidence.before.files.get(path), evidence.after.files[path]
    source, is_open = f"{'folder' if now.kind == 'folder' else 'file'} {quoted(path, 300)}", path in evidence.open_files
    if now.written:
        step = sum(one.seconds <= evidence.written_at.get(path, 0) + 0.02 for one in evidence.inputs)
        verb = "written" if was and was.kind != "missing" else "created" if was else "created or replaced"
        when = f", last after step {step}" * (now.kind == "file" and step > 0)
        fault = now.fault and f", but it {now.fault}"
        yield Exhibit(source, f"It was {verb} during the run{when}{fault}.", "news", Need.ESSENTIAL)
        yield from [Exhibit(source, f"It is {evidence.file_notes[path]}.")] if path in evidence.file_notes else []
    elif now.kind == "missing" and was and was.kind != "missing":
        yield Exhibit(source, "It is no longer there.", "news", Need.ESSENTIAL)
        held = _described(was.document) if was.document and is_open else ()
        yield from (Exhibit(source, f"it held {text}", need=Need.SPARE) for _, text in held)
    elif now.kind == "folder" and now.document and was and was.document:
        yield Exhibit(source, "Its files, and those in its folders, have the same names and sizes as before the run.")
    elif path in evidence.given_files and now.kind == "file":
        yield Exhibit(source, "It was chosen in a dialog, and not written during the run.")
        yield from [Exhibit(source, f"It {now.fault}.")] if now.fault else []
    elif is_open or _is_about(path, now, evidence):
        yield Exhibit(source, f"It {now if now.kind == 'missing' else 'was not written during the run'}.")
    if now.document is None:
        return
    if now.written:
        copy = next((copy for copy in copies if copy.path == path), None)
        yield from [Exhibit(source, str(copy), "news", Need.ESSENTIAL)] if copy else []
        lines = _written(source, was.document if was else None, now.document, copy, evidence)
    # A plain text that was only uploaded may be a key, which no model has seen yet.
    elif is_open or now.kind == "folder" or (path in evidence.given_files and not now.document.is_plain_text):
        lines = _read(source, now.document, copies, evidence)
    else:
        return
    yield from lines
    yield from (Exhibit(source, text, section=section) for section, text in long_documents.columns(now.document))


def handled(evidence: Evidence) -> Iterator[list[Exhibit]]:
    for path, document in evidence.handled.items():
        source = f"file {quoted(path, 300)}, which the run put there unopened"
        yield [Exhibit(source, text, "state", Need.SPARE, part.section) for part, text in _described(document)]


def _is_about(path: str, file: FileState, evidence: Evidence) -> bool:
    """Not a missing path that is only the start of another, or a text to write, which may be another machine's."""
    if file.kind == "missing":
        others = (name.startswith(f"{path} ") or path in (one.text or "") for name, one in evidence.after.files.items())
        return path in evidence.task and not any(others)
    return path in evidence.task or (file.kind == "file" and PurePath(path).name in evidence.task)


def _read(source: str, document: Document, copies: Sequence[Copy], evidence: Evidence) -> Iterator[Exhibit]:
    described = list(_described(document))
    is_small = sum(len(text) for _, text in described) <= _SMALL_TO_READ
    odd, named = (set(), set()) if is_small else long_documents.notable(document, evidence.words.terms)
    for index, (part, text) in enumerate(described):
        is_useful = is_small or not _FIRST <= index < len(described) - _LAST or id(part) in named
        is_compared = any(copy.has_taken(part.text) for copy in copies)
        need = Need.ESSENTIAL if id(part) in odd else Need.USEFUL if is_useful and not is_compared else Need.SPARE
        yield Exhibit(source, text + _content(part, evidence), "state", need, part.section)


def _written(
    source: str, old: Document | None, new: Document, copy: Copy | None, evidence: Evidence
) -> Iterator[Exhibit]:
    changes, texts = aligned(old, new), {id(part): text + _content(part, evidence) for part, text in _described(new)}
    restyled = Counter(change.edits for change in changes if _is_restyled(change))
    common = {edits: count for edits, count in restyled.items() if count >= _OFTEN}
    verbs = ["moved" * c.is_moved if _is_restyled(c) and c.edits in common else _verb(c) for c in changes]
    if old:
        counts = ", ".join(f"{count} {verb}" for verb, count in Counter(filter(None, verbs)).items()) or "none"
        yield Exhibit(source, f"Its changes: {counts}. What is not marked is as it was.", "news", Need.ESSENTIAL)
    for edits, count in common.items():
        yield Exhibit(source, f"{count} parts that are not marked for it {edits}", "news", Need.ESSENTIAL)
    is_small = sum(len(text) for text in texts.values()) <= _SMALL
    bulk = {} if is_small else long_documents.changed_alike(changes)
    for how, count in Counter(bulk.values()).items():
        yield Exhibit(source, f"In {count} of the changed parts, {how}", "news", Need.ESSENTIAL)
    odd, named = (set(), set()) if is_small else long_documents.notable(new, evidence.words.terms)
    # In plain text, a heading or an opening bracket far above says what a line means.
    reach = 60 if new.kind == "text" else 1
    singled_out = odd | named
    has_moves = "moved" in verbs
    has_few_formulas = sum(any(cell.formula for cell in part.cells) for part in new.parts) <= _FEW_FORMULAS
    for index, (change, verb) in enumerate(zip(changes, verbs, strict=True)):
        was, part = change.before, change.after
        if part is None:
            assert was
            text = f"removed {was.place}: {describe(was)}{_content(was, evidence)}"
            # The number of a slide that has gone is now another's.
            yield Exhibit(source, text, "news", Need.ESSENTIAL, "removed" if new.kind == "slides" else was.section)
        elif verb:
            moved = f" <- from {was.place}" if was and change.is_moved and part.unit == "start" else ""
            edits = f" <- {change.edits}" * (verb != "moved" and change.is_altered)
            text = f"{verb} " * bool(old) + texts.get(id(part), _line(part, describe(part))) + edits + moved
            # The summary of a sort says that no row was lost or altered.
            is_told = (copy and copy.has_matched(part)) or (index in bulk and id(part) not in singled_out)
            need = Need.SPARE if is_told else Need.USEFUL if verb == "moved" else Need.ESSENTIAL
            yield Exhibit(source, text, "news", need, part.section)
        elif id(part) in texts:
            is_near = (
                part.number <= 1
                or index >= len(changes) - _LAST
                or any(verbs[max(index - reach, 0) : index + reach + 1])
            )
            # A formula that few rows have may be a total, which a new row is in or not.
            is_near |= has_few_formulas and any(cell.formula for cell in part.cells)
            is_useful = is_small or is_near or id(part) in named or has_moves
            need = Need.ESSENTIAL if id(part) in odd else Need.USEFUL if is_useful else Need.SPARE
            yield Exhibit(source, texts[id(part)], "state", need, part.section)


def _content(entry: Part, evidence: Evidence) -> str:
    digest = evidence.digests.get(entry.identity)
    return f" (checksum {digest[:8]})" if digest else ""


def _is_restyled(change: Change) -> bool:
    old, new = change.before, change.after
    return bool(old and new and old.style != new.style and old.text == new.text and new.unit != "entry")


def _verb(change: Change) -> str:
    if change.before is None or change.after is None:
        return "added" if change.after else "removed"
    if change.is_altered:
        return "renamed" if change.after.unit == "entry" and change.after.text != change.before.text else "changed"
    return "moved" * change.is_moved


def _described(document: Document) -> Iterator[tuple[Part, str]]:
    """The parts that say something. A row with just the columns of its table's first row does not name them."""
    columns: dict[str, list[str]] = {}
    last_size = ""
    for part in document.parts:
        is_repeated = part.unit == "size" and part.text == last_size
        last_size = part.text if part.unit == "size" else last_size
        if (part.text or part.style or part.cells or not part.number) and not is_repeated:
            text = describe(part, columns.get(part.section, ()), _SMALL)
            yield part, text if document.kind == "pdf" and part.number else _line(part, text)
        if part.cells:
            columns.setdefault(part.section, [cell.column for cell in part.cells])


def _line(part: Part, text: str) -> str:
    if part.unit == "entry":
        return text
    place = f"{part.unit} {part.number}" if part.number else part.unit
    text = _INVISIBLE.sub(lambda found: f"<U+{ord(found[0]):04X}>", text)
    # A line's own spaces are lost when it is listed.
    if part.unit == "line" and (indent := re.match(r" +(?=\S)", part.text)):
        place += f", indented by {len(indent[0])}"
    elif part.unit in ("line", "paragraph") and re.search(r"\S  +\S", part.text):
        text = re.sub(r" {2,}", lambda run: "␣" * len(run[0]), text)
    return f"{place}: {text}"
