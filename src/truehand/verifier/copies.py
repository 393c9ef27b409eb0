"""Compares many rows that a document gained with the rows that they came from. A model would miss one in 200."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePath

from truehand import documents
from truehand.documents import Part
from truehand.instructions.task import terms_in
from truehand.names import quoted
from truehand.verifier.evidence import Evidence

_FEWEST_ROWS = 10
_LEAST_SHARE = 0.6
_Values = tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Copy:
    path: str
    matched: frozenset[Part]
    """Added rows whose values all stand, in that order, in a row of their own that the run saw elsewhere."""
    taken: frozenset[_Values]
    """Those rows."""
    unmatched: tuple[Part, ...]
    left: tuple[str, ...]
    """Rows that look like those that were taken, and were not."""
    is_in_order: bool

    def has_matched(self, part: Part) -> bool:
        return part in self.matched

    def has_taken(self, text: str) -> bool:
        return _values(text) in self.taken

    def __str__(self) -> str:
        order = "in the order in which they were first seen" if self.is_in_order else "not all in the order seen"
        return (
            f"Code compared its {len(self.matched) + len(self.unmatched)} added rows with what the run saw elsewhere: "
            f"{len(self.matched)} each equal a row of their own there, {order}. {len(self.unmatched)} do not. "
            f"{len(self.left)} such rows were seen and not copied."
        )

    def faults(self) -> Iterator[str]:
        name = quoted(PurePath(self.path).name)
        for part in self.unmatched[:1]:
            yield f"{part.place} of {name}, {quoted(part.text)}, equals no row that was seen, or is there twice"
        for text in self.left[:1]:
            yield f"the row {quoted(text)} was seen, and is not in {name}"


def find(evidence: Evidence) -> list[Copy]:
    found = []
    for path, now in evidence.after.files.items():
        if now.written and now.document:
            was = evidence.before.files.get(path)
            changes = documents.changes(was.document if was else None, now.document)
            added = [one.after for one in changes if one.after and not one.before and len(one.after.cells) > 1]
            if len(added) >= _FEWEST_ROWS and (copy := _compare(path, added, list(_seen(path, evidence)))):
                found.append(copy)
    return found


def _seen(path: str, evidence: Evidence) -> Iterator[str]:
    """Rows of other documents, and of windows that show no file. Whole tables come before glimpses."""
    for other, file in evidence.before.files.items():
        yield from (part.text for part in file.document.parts) if other != path and file.document else ()
    editors = evidence.document_apps
    yield from (line for one in evidence.readings if one.pid not in editors for line in one.text.splitlines())
    windows = (*evidence.before.windows, *evidence.after.windows, *(one.window for one in evidence.inputs))
    others = {window.id for window in windows if window and window.pid not in editors}
    rows = (*evidence.first_rows, *(row for one in evidence.inputs for row in one.appeared))
    yield from (row.text for row in rows if row.window in others and row.is_content)


def _compare(path: str, added: Sequence[Part], seen: Sequence[str]) -> Copy | None:
    texts: dict[_Values, str] = {}
    for text in seen:
        texts.setdefault(_values(text), text)
    rows, having = list(texts), defaultdict[str, list[int]](list)
    for number, values in enumerate(rows):
        for value in set(values):
            having[value].append(number)
    sources: dict[Part, int] = {}
    taken: set[int] = set()
    for part in added:
        values = _values(part.text)
        fitting = [n for n in min((having[v] for v in values), key=len, default=[]) if _lies_in(values, rows[n])]
        # One row may have been seen in several ways: on the screen with its Edit link, and in a table without.
        if fitting and taken.isdisjoint(fitting):
            sources[part] = fitting[0]
            taken.update(fitting)
    # Where only some of a row's values were taken, whether they are the right ones is for a model to say.
    is_partial = any(_numbers(rows[n]) != _numbers(_values(part.text)) for part, n in sources.items())
    if len(sources) < _LEAST_SHARE * len(added) or is_partial:
        return None
    shapes = {_shape(rows[n]) for n in sources.values()}
    return Copy(
        path=path,
        matched=frozenset(sources),
        taken=frozenset(rows[n] for n in taken),
        unmatched=tuple(part for part in added if part not in sources),
        left=tuple(texts[row] for n, row in enumerate(rows) if n not in taken and _shape(row) in shapes),
        is_in_order=all(first < second for first, second in pairwise(sources.values())),
    )


def _values(text: str) -> _Values:
    """`1,250.50` and `1250.5` are one."""
    return tuple(terms_in(re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=\d)\.0+\b|(?<=\.\d)0+\b", "", text)))


def _numbers(values: _Values) -> int:
    return sum(not value.isalpha() for value in values)


def _shape(values: _Values) -> str:
    """`wnwn` for words, a number, words and a number."""
    return re.sub("w+", "w", "".join("w" if value.isalpha() else "n" for value in values))


def _lies_in(values: _Values, row: _Values) -> bool:
    rest = iter(row)
    return all(value in rest for value in values)
