"""Which lines of evidence fit into one request."""

from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from truehand.verifier import copies
from truehand.verifier.evidence import Evidence
from truehand.verifier.exhibits import files, screens, steps
from truehand.verifier.exhibits.exhibit import Exhibit, Need
from truehand.vocabulary import words

BUDGET = 48_000
"""Characters of evidence in one request."""
_SPARE_BUDGET = 800
"""Characters of spare lines from each source."""
_FIRST_SCREEN_BUDGET = 2_500
_LONGEST_LINE = 24_000
_MOST_PICTURES = 3
_WITHHELD = "(a text that speaks to the judge, left out)"


class Shown(NamedTuple):
    lines: list[Exhibit]
    """Numbered from 1, in this order. A source that is cut says so."""
    is_whole: bool
    """Whether all that the run changed or sent is among them."""


def select(evidence: Evidence) -> Shown:
    found = copies.find(evidence)
    readings = list(steps.readings(evidence, found))
    sources: list[Iterable[Exhibit]] = [
        screens.first(evidence),
        steps.steps(evidence, found),
        # What code has compared needs one sample, not one of each page.
        *([chain(*readings)] if found else readings),
        *(files.file(path, evidence, found) for path in files.paths(evidence)),
        screens.last(evidence),
    ]
    parts = [[_made_safe(one, evidence) for one in source if one.text.strip()] for source in sources]
    shown = _within(parts, BUDGET)
    # A text that is left out would still show in a picture.
    is_addressed = any(one.text == _WITHHELD for part in parts for one in part)
    pictures = [] if is_addressed else list(screens.pictures(evidence))[:_MOST_PICTURES]
    return shown._replace(lines=shown.lines + pictures)


def first_screen(evidence: Evidence) -> str:
    lines = [_made_safe(one._replace(text=one.text[:1000]), evidence) for one in screens.first(evidence, whole=True)]
    return "\n".join(one.text for one in _within([lines], _FIRST_SCREEN_BUDGET).lines)


def listing(lines: Sequence[Exhibit]) -> str:
    told = []
    for source, group in groupby(enumerate(lines, 1), key=lambda pair: pair[1].source):
        told.append(f"## {source}")
        for section, numbered in groupby(group, key=lambda pair: pair[1].section):
            told += [f"### {section}"] * bool(section) + [f"{number} {one.text}" for number, one in numbered]
    return "\n".join(told)


def _made_safe(one: Exhibit, evidence: Evidence) -> Exhibit:
    """On one line, so that no text from an app can pass for a heading or another line."""
    addressing = words("message.addresses_the_judge")
    if addressing.occur_in(f"{one.section} {one.text}") and not addressing.occur_in(evidence.task):
        return one._replace(text=_WITHHELD, section="", kind="input")
    text = " ".join(one.text.replace("\t", " | ").split())
    return one._replace(
        source=" ".join(one.source.split()),
        section=" ".join(one.section.split()),
        text=text[:_LONGEST_LINE] + "…" * (len(text) > _LONGEST_LINE),
    )


def _within(parts: Sequence[Sequence[Exhibit]], budget: int) -> Shown:
    """The most needed lines first. Of each need, a source with few has all, and the others share what is left."""
    kept: list[set[int]] = [set() for _ in parts]
    for need in Need:
        wanted = [{n: len(one.text) + 5 for n, one in enumerate(part) if one.need == need} for part in parts]
        for position, index in enumerate(sorted(range(len(parts)), key=lambda index: sum(wanted[index].values()))):
            room = budget // (len(parts) - position)
            chosen = _start_and_end(wanted[index], min(room, _SPARE_BUDGET) if need == Need.SPARE else room)
            kept[index] |= chosen
            budget -= sum(wanted[index][n] for n in chosen)
    lines, is_whole = [], True
    for part, numbers in zip(parts, kept, strict=True):
        lines += [one for n, one in enumerate(part) if n in numbers]
        if left_out := [one.need for n, one in enumerate(part) if n not in numbers]:
            why = "lines of less weight" if min(left_out) == Need.SPARE else "lines for which there is no room"
            lines.append(Exhibit(part[0].source, f"({len(left_out)} {why} are not shown)", "input"))
            is_whole &= Need.ESSENTIAL not in left_out
    return Shown(lines, is_whole)


def _start_and_end(sizes: dict[int, int], room: int) -> set[int]:
    numbers, chosen = list(sizes), set()
    for turn in range(len(numbers)):
        number = numbers[-1 - turn // 2] if turn % 2 else numbers[turn // 2]
        if (room := room - sizes[number]) < 0:
            break
        chosen.add(number)
    return chosen
