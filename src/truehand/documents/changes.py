"""What changed between two readings of a document. A row that only moved down has not."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from truehand.documents.content import Cell, Document, Part
from truehand.names import quoted

_LONGEST_TEXT = 400


@dataclass(frozen=True, slots=True)
class Change:
    """A part that was added (no `before`), removed (no `after`) or altered."""

    before: Part | None
    after: Part | None

    def __str__(self) -> str:
        old, new = self.before, self.after
        if old and new and (old.cells or new.cells):
            return f"{new.place} {quoted(new.text.replace(chr(9), ' | '))}: {'; '.join(_cell_changes(old, new))}"
        if old and new:
            return f"{new.place} was {describe(old)}, is now {describe(new)}"
        part = new or old
        return f"{part.place} {'added' if new else 'removed'}: {describe(part)}" if part else ""


def changes(before: Document | None, after: Document) -> list[Change]:
    """In the document's order. With no `before`, every part is new."""
    old, new = before.parts if before else (), after.parts
    old_keys, new_keys = ([_key(part, after) for part in parts] for parts in (old, new))
    found = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old_keys, new_keys).get_opcodes():
        if tag != "equal":
            for was, now in zip_longest(old[old_start:old_end], new[new_start:new_end]):
                if was and now and (was.unit != now.unit or (was.cells and was.section != now.section)):
                    found += [Change(was, None), Change(None, now)]
                elif not (was and now and _key(was, after) == _key(now, after)):
                    found.append(Change(was, now))
    return found


def describe(part: Part) -> str:
    """Its text with its formulas and formats, on one line."""
    if part.cells:
        return ", ".join(f"{cell.column}={_describe_cell(cell)}" for cell in part.cells)
    return quoted(part.text, _LONGEST_TEXT) + (f" ({part.style})" if part.style else "")


def _key(part: Part, document: Document) -> Hashable:
    # Pages and slides are known by their numbers, which change when another is put before them.
    section = "" if document.kind in ("slides", "pdf") else part.section
    return section, part.unit, part.text, part.style, part.cells


def _describe_cell(cell: Cell) -> str:
    details = ", ".join(filter(None, (cell.formula and f"formula {quoted(cell.formula)}", cell.style)))
    return quoted(cell.text, _LONGEST_TEXT) + (f" ({details})" if details else "")


def _cell_changes(old: Part, new: Part) -> Iterator[str]:
    was, now = ({cell.column: cell for cell in part.cells} for part in (old, new))
    for column in now | was:
        first, last = (cells.get(column, Cell(column, "")) for cells in (was, now))
        if first != last:
            yield f"{column} was {_describe_cell(first)}, is now {_describe_cell(last)}"
