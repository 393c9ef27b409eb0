"""What changed between two readings of a document. A row that was only pushed down has not."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from truehand.documents.content import Cell, Document, Part
from truehand.names import quoted

_LONGEST_TEXT = 900
_MOST_COMPARED = 10_000
"""Pairs of parts that are compared for likeness. Beyond that, parts are paired by position."""
_ALIKE = 55
_MOST_EDITS = 12


@dataclass(frozen=True, slots=True)
class Change:
    """A part that was added (no `before`), removed (no `after`), altered or moved."""

    before: Part | None
    after: Part | None
    is_moved: bool = False
    """It has another place among its neighbours. It may have been altered too."""

    @property
    def is_altered(self) -> bool:
        return bool(self.before and self.after and _content(self.before) != _content(self.after))

    @property
    def edits(self) -> str:
        """How an altered part differs, such as `B was "4"`. Empty for any other."""
        old, new = self.before, self.after
        if not (old and new):
            return ""
        if old.cells or new.cells:
            return "; ".join(_cell_edits(old, new))
        is_short = len(old.text) < 80
        text = [f"was {quoted(old.text)}"] * (old.text != new.text) if is_short else _word_edits(old.text, new.text)
        rewritten = ["written anew"] * (old.identity != new.identity)
        return "; ".join((*text, *rewritten, *_style_edits(old.style, new.style)))

    def __str__(self) -> str:
        old, new = self.before, self.after
        if old and new:
            notes = filter(None, (f"moved from {old.place}" * self.is_moved, self.edits))
            return f"{new.place} is now {describe(new)}: {'; '.join(notes)}"
        part = new or old
        return f"{part.place} {'added' if new else 'removed'}: {describe(part)}" if part else ""


def changes(before: Document | None, after: Document) -> list[Change]:
    """In the document's order. With no `before`, every part is new."""
    return [one for one in aligned(before, after) if one.is_moved or one.is_altered or not (one.before and one.after)]


def aligned(before: Document | None, after: Document) -> list[Change]:
    """Every part that the document has, each with what it was, and between them those that it has lost."""
    old: Sequence[Part] = before.parts if before else ()
    new = after.parts
    if after.kind == "slides":
        return list(_by_slide(old, new))
    renamed = _renamed_sheets(old, new)
    old = [replace(part, section=renamed[part.section]) if part.section in renamed else part for part in old]
    return _aligned(old, new, after.kind == "pdf")


def _renamed_sheets(old: Sequence[Part], new: Sequence[Part]) -> dict[str, str]:
    """The new name of each that has lost its own, if a new sheet has most of its rows."""
    was, now = ([part.section for part in parts if part.unit == "sheet"] for parts in (old, new))
    added = {name: _rows_in(new, name) for name in now if name not in was}
    found = {}
    for name in (name for name in was if name not in now):
        rows = _rows_in(old, name)
        if heir := next((other for other, own in added.items() if len(rows & own) > len(rows) / 2), None):
            found[name] = heir
            del added[heir]
    return found


def _rows_in(parts: Sequence[Part], sheet: str) -> set[str]:
    return {part.text for part in parts if part.section == sheet and part.cells}


def _by_slide(old: Sequence[Part], new: Sequence[Part]) -> Iterator[Change]:
    """Whole slides are paired first. Else a line that many slides have would seem to wander between them."""
    was, now = _slides(old), _slides(new)
    for slide in _aligned(list(was), list(now), is_paged=True):
        inner = _aligned(was[slide.before] if slide.before else (), now[slide.after] if slide.after else (), True)
        for one in inner:
            yield replace(one, is_moved=slide.is_moved) if one.after and one.after.unit == "start" else one


def _slides(parts: Sequence[Part]) -> dict[Part, list[Part]]:
    """Each slide as one part, with its own parts."""
    sections = defaultdict[str, list[Part]](list)
    for part in parts:
        sections[part.section].append(part)
    return {Part("\n".join(part.text for part in own), section): own for section, own in sections.items()}


def _aligned(old: Sequence[Part], new: Sequence[Part], is_paged: bool) -> list[Change]:
    def place(part: Part) -> Hashable:
        # Pages and slides are known by their numbers, which change when another is put before them.
        return "" if is_paged else part.section, part.unit

    def whole(part: Part) -> Hashable:
        return place(part), _content(part)

    def wording(part: Part) -> Hashable:
        """An app that saves a file may restyle every part of it."""
        return (place(part), part.identity, part.text) if part.text else whole(part)

    blocks = SequenceMatcher(None, list(map(wording, old)), list(map(wording, new))).get_opcodes()
    pairs = {j: i + j - first for tag, i, _, first, end in blocks if tag == "equal" for j in range(first, end)}
    gaps = [(range(i, i_end), range(j, j_end)) for tag, i, i_end, j, j_end in blocks if tag != "equal"]
    keys: tuple[Callable[[Part], Hashable], ...] = (
        lambda part: part.identity,
        whole,
        lambda part: part.text and (place(part), part.text),
    )
    for key in keys:
        pairs |= _with_the_same(key, old, new, pairs)
    taken = set(pairs.values())
    for olds, news in gaps:
        left = {i: old[i] for i in olds if i not in taken}, {j: new[j] for j in news if j not in pairs}
        pairs |= _alike(*left, place)
    moved = {j for olds, news in gaps for j in news if j in pairs and pairs[j] not in olds and not new[j].identity}
    taken = set(pairs.values())
    lost = {news.start: [Change(old[i], None) for i in olds if i not in taken] for olds, news in gaps}
    found = []
    for j, part in enumerate(new):
        found += [*lost.get(j, ()), Change(old[pairs[j]] if j in pairs else None, part, j in moved)]
    return found + lost.get(len(new), [])


def describe(part: Part, columns: Sequence[str] = (), longest: int = _LONGEST_TEXT) -> str:
    """Its text with its formulas and formats, on one line. Cells are named unless they are just these `columns`."""
    if not part.cells:
        return quoted(part.text, longest) + (f" ({part.style})" if part.style else "")
    is_named = [cell.column for cell in part.cells] != list(columns)
    cells = (f"{cell.column}: " * is_named + _describe_cell(cell, longest) for cell in part.cells)
    return " | ".join((*cells, *[f"(the row is {part.style})"] * bool(part.style)))


def _content(part: Part) -> Hashable:
    return part.text, part.style, part.cells, part.identity


def _with_the_same(
    key: Callable[[Part], Hashable], old: Sequence[Part], new: Sequence[Part], pairs: dict[int, int]
) -> dict[int, int]:
    """More pairs, from an index in `new` to one in `old`."""
    taken, waiting = set(pairs.values()), defaultdict[Hashable, deque[int]](deque)
    for i, part in enumerate(old):
        if i not in taken and key(part):
            waiting[key(part)].append(i)
    return {j: waiting[key(part)].popleft() for j, part in enumerate(new) if j not in pairs and waiting[key(part)]}


def _alike(old: dict[int, Part], new: dict[int, Part], place: Callable[[Part], Hashable]) -> dict[int, int]:
    """Of the parts that went and came at one spot, which became which."""

    def may_be_one(i: int, j: int) -> bool:
        return place(old[i]) == place(new[j]) and old[i].unit != "entry"

    pairs: dict[int, int] = {}
    if len(old) * len(new) <= _MOST_COMPARED:
        was, now = ({n: part.text or part.style for n, part in parts.items()} for parts in (old, new))
        # A row that only gained a column at its end may by chance look more like another.
        scored = [
            (-100 if now[j].startswith(f"{was[i]}\t") else -fuzz.ratio(was[i], now[j]), i, j)
            for i in old
            for j in new
            if may_be_one(i, j)
        ]
        for score, i, j in sorted(scored):
            if -score >= _ALIKE and j not in pairs and i not in pairs.values():
                pairs[j] = i
    taken = set(pairs.values())
    rest = zip((i for i in old if i not in taken), (j for j in new if j not in pairs), strict=False)
    return pairs | {j: i for i, j in rest if may_be_one(i, j)}


def _describe_cell(cell: Cell, longest: int = _LONGEST_TEXT) -> str:
    is_bare = re.fullmatch(r'[^\s|"()]+(?: [^\s|"()]+)*', cell.text) and cell.text.isprintable()
    text = cell.text if is_bare and len(cell.text) <= longest else quoted(cell.text, longest)
    details = ", ".join(filter(None, (cell.formula and f"formula {cell.formula}", cell.style)))
    return text + (f" ({details})" if details else "")


def _cell_edits(old: Part, new: Part) -> Iterator[str]:
    was, now = ({cell.column: cell for cell in part.cells} for part in (old, new))
    for column in now | was:
        if (first := was.get(column)) != now.get(column):
            yield f"{column} was {_describe_cell(first) if first else 'empty'}"


def _word_edits(old: str, new: str) -> list[str]:
    """A long text is cut where it is shown, and the change may lie in what is left out."""
    was, now = old.split(" "), new.split(" ")
    blocks = [block for block in SequenceMatcher(None, was, now).get_opcodes() if block[0] != "equal"]
    edits = [
        f"{quoted(' '.join(was[max(i - 1, 0) : i_end + 1]), 300)} became "
        f"{quoted(' '.join(now[max(j - 1, 0) : j_end + 1]), 300)}"
        for _, i, i_end, j, j_end in blocks
    ]
    return edits[:_MOST_EDITS] + [f"{len(edits) - _MOST_EDITS} more edits"] * (len(edits) > _MOST_EDITS)


def _style_edits(old: str, new: str) -> Iterator[str]:
    was, now = (dict.fromkeys(filter(None, re.split("[,;] ", style))) for style in (old, new))
    for verb, ours, theirs in (("gained", now, was), ("lost", was, now)):
        if properties := [one for one in ours if one not in theirs]:
            yield f"{verb} ({', '.join(properties)})"
