"""Which lines of evidence fit into one request."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from truehand.verifier import copies
from truehand.verifier.evidence import Evidence
from truehand.verifier.exhibits import files, pages, pictures, screens, steps, unseen
from truehand.verifier.exhibits.exhibit import Exhibit, Need
from truehand.vocabulary import words

BUDGET = 48_000
"""Characters of evidence in one request."""
_ASKED_BUDGET = 160_000
"""More of them, for what the judge asks to see."""
_SPARE_BUDGET = 800
"""Characters of spare lines from each source."""
_FIRST_SCREEN_BUDGET = 2_500
_LONGEST_LINE = 24_000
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
        *pages.pages(evidence),
        *(files.file(path, evidence, found) for path in files.paths(evidence)),
        *files.handled(evidence),
        screens.last(evidence),
        unseen.unseen(evidence),
    ]
    parts = [[_made_safe(one, evidence) for one in source if one.text.strip()] for source in sources]
    parts = [part for part in parts if part]
    kept = _within(parts, BUDGET)
    asked = [index for index, part in enumerate(parts) if part[0].source in evidence.asked_for]
    for index in asked:
        rest = {n: _size(one) for n, one in enumerate(parts[index]) if n not in kept[index]}
        kept[index] |= _start_and_end(rest, _ASKED_BUDGET // len(asked))
    pairs = list(zip(parts, kept, strict=True))
    lines = [line for part, numbers in pairs for line in _with_notice(part, numbers, not evidence.asked_for)]
    # A text that is left out would still show in a picture.
    if not any(one.text == _WITHHELD for part in parts for one in part):
        lines += pictures.pictures(evidence)
    is_whole = all(n in numbers for part, numbers in pairs for n, one in enumerate(part) if one.need == Need.ESSENTIAL)
    return Shown(lines, is_whole)


def first_screen(evidence: Evidence) -> str:
    lines = [_made_safe(one._replace(text=one.text[:1000]), evidence) for one in screens.first(evidence, whole=True)]
    (kept,) = _within([lines], _FIRST_SCREEN_BUDGET)
    return "\n".join(one.text for one in _with_notice(lines, kept, may_ask=False))


def listing(lines: Sequence[Exhibit]) -> str:
    told = []
    for source, group in groupby(enumerate(lines, 1), key=lambda pair: pair[1].source):
        told.append(f"## {source}")
        for place, (section, numbered) in enumerate(groupby(group, key=lambda pair: pair[1].section)):
            told += [f"### {section or 'as a whole'}"] * bool(section or place)
            told += [f"{number} {one.text}" for number, one in numbered]
    return "\n".join(told)


def _made_safe(one: Exhibit, evidence: Evidence) -> Exhibit:
    """On one line, so that no text from an app can pass for a heading or another line."""
    said, sure, unsure = (
        f"{one.section} {one.text}",
        words("message.addresses_the_judge"),
        words("message.may_address_the_judge"),
    )
    signs = 0 if unsure.occur_in(evidence.task) else len(set(re.findall(unsure.pattern, said.casefold())))
    if signs > 1 or (sure.occur_in(said) and not sure.occur_in(evidence.task)):
        return one._replace(text=_WITHHELD, section="", kind="input")
    one = one._replace(kind="input") if signs else one
    text = " ".join(one.text.replace("\t", " | ").split())
    return one._replace(
        source=" ".join(one.source.split()),
        section=" ".join(one.section.split()),
        text=text[:_LONGEST_LINE] + "…" * (len(text) > _LONGEST_LINE),
    )


def _within(parts: Sequence[Sequence[Exhibit]], budget: int) -> list[set[int]]:
    """The most needed lines first. Of each need, a source with few has all, and the others share what is left."""
    kept: list[set[int]] = [set() for _ in parts]
    for need in Need:
        wanted = [{n: _size(one) for n, one in enumerate(part) if one.need == need} for part in parts]
        for position, index in enumerate(sorted(range(len(parts)), key=lambda index: sum(wanted[index].values()))):
            room = budget // (len(parts) - position)
            chosen = _start_and_end(wanted[index], min(room, _SPARE_BUDGET) if need == Need.SPARE else room)
            kept[index] |= chosen
            budget -= sum(wanted[index][n] for n in chosen)
    return kept


def _with_notice(part: Sequence[Exhibit], kept: set[int], may_ask: bool) -> list[Exhibit]:
    """The lines that are kept. Where the first is left out, one says how many are."""
    lines = [one for n, one in enumerate(part) if n in kept]
    if left_out := [n for n in range(len(part)) if n not in kept]:
        first, size = part[left_out[0]], sum(_size(part[n]) for n in left_out)
        offer = first.source if may_ask and size <= _ASKED_BUDGET else ""
        text = f"({len(left_out)} of the lines from here on are not shown{', but you may ask for them' * bool(offer)})"
        lines.insert(left_out[0], Exhibit(first.source, text, "input", section=first.section, offer=offer))
    return lines


def _size(one: Exhibit) -> int:
    return len(one.text) + 5


def _start_and_end(sizes: dict[int, int], room: int) -> set[int]:
    numbers, chosen = list(sizes), set()
    for turn in range(len(numbers)):
        number = numbers[-1 - turn // 2] if turn % 2 else numbers[turn // 2]
        if (room := room - sizes[number]) < 0:
            break
        chosen.add(number)
    return chosen
