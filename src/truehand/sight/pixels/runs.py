"""Strings marks of ink together into runs: the letters of one line, and whatever stands among them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from truehand.geometry import Box, Pixels

_ROW_BUCKET = 16
_FARTHEST_GAP = 48
_NO_FIT = -1000


class Mark(NamedTuple):
    """Ink that hangs together: a letter, a few that touch, or a figure."""

    left: int
    top: int
    right: int
    bottom: int
    label: int

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.right - self.left, self.bottom - self.top)


@dataclass(slots=True)
class Run:
    """Marks side by side."""

    left: int
    top: int
    right: int
    bottom: int
    marks: list[Mark]

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.right - self.left, self.bottom - self.top)


def runs_of(marks: list[Mark]) -> list[Run]:
    # Words first: the height of one small letter says little of how wide a space is.
    words = _chain([Run(mark.left, mark.top, mark.right, mark.bottom, [mark]) for mark in marks], 0.5)
    return _chain(_chain(words, 1.3), 1.3)


def runs_between(marks: list[Mark], dividers: list[Mark]) -> list[Run]:
    groups = defaultdict(list)
    for mark in marks:
        groups[sum(divider.left < mark.left for divider in dividers)].append(mark)
    return [run for group in groups.values() for run in runs_of(group)]


def seam_of(run: Run, mask: Pixels) -> Box | None:
    """The row at which two tightly set lines touch, if the run is really two."""
    box = run.box
    if box.height < 15 or box.width < 1.5 * box.height:
        return None
    profile = box.crop(mask).sum(axis=1)
    row = 6 + int(profile[6:-6].argmin())
    heavy = max(4, 4 * int(profile[row]))
    if min((profile[:row] > heavy).sum(), (profile[row:] > heavy).sum()) < max(5, box.height // 4):
        return None
    return Box(box.x, box.y + row, box.width, 1)


def _chain(runs: list[Run], reach: float) -> list[Run]:
    """Join runs that share a line and lie within `reach` times its height of each other."""
    joined: list[Run] = []
    open_runs: defaultdict[int, dict[int, Run]] = defaultdict(dict)
    for run in sorted(runs, key=lambda run: run.left):
        best, best_fit = run, _NO_FIT
        nearby = open_runs[(run.top + run.bottom) // 2 // _ROW_BUCKET]
        for key, other in list(nearby.items()):
            if run.left - other.right > max(_FARTHEST_GAP, 2 * (other.bottom - other.top)):
                del nearby[key]
            elif (fit := _fit(other, run, reach)) > best_fit:
                best, best_fit = other, fit
        if best is run:
            joined.append(run)
        else:
            best.top, best.bottom = min(best.top, run.top), max(best.bottom, run.bottom)
            best.right = max(best.right, run.right)
            best.marks += run.marks
        for row in range((best.top - 8) // _ROW_BUCKET, (best.bottom + 8) // _ROW_BUCKET + 1):
            open_runs[row][id(best)] = best
    return joined


def _fit(first: Run, second: Run, reach: float) -> int:
    """How many rows they share, if the second can continue the first."""
    short, tall = first.bottom - first.top, second.bottom - second.top
    if short > tall:
        short, tall = tall, short
    gap = second.left - first.right
    if gap > reach * tall and gap > reach * 6:
        return _NO_FIT
    shared = min(first.bottom, second.bottom) - max(first.top, second.top)
    if shared >= 0.5 * short and (tall <= 2.4 * short or short < 7 or gap < 0.4 * tall):
        return shared
    # A dot, a comma, an accent or an underscore may lie just outside the line.
    is_speck = short <= max(3, 0.35 * tall) or (
        short <= 0.6 * tall and shared > 0 and second.right - second.left < short
    )
    return shared if is_speck and shared >= -max(2, 0.25 * tall) and gap <= max(3, 0.6 * tall) else _NO_FIT
