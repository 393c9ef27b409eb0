"""Sorts a patch of ink into runs that may be text, figures, and pictures, by geometry alone."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from truehand.geometry import Box, Pixels
from truehand.sight.pixels.colours import Colour, distance, typical
from truehand.sight.pixels.shapes import CHEVRON, ICON, Figure, describe, is_chevron

FAINTEST_INK = 28
_TALLEST_LETTER = 120
_RULE_LENGTH = 32
_ROW_BUCKET = 16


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


@dataclass(slots=True)
class Layout:
    runs: list[tuple[Box, Pixels]] = field(default_factory=list)
    """Each with its own ink and no neighbour's."""
    figures: list[Figure] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)


def patches(ink: Pixels) -> list[Box]:
    """Bands of ink with clear rows between them. Each is read, and remembered, by itself."""
    rows = np.flatnonzero(ink.max(axis=1) > FAINTEST_INK)
    if not len(rows):
        return []
    breaks = np.flatnonzero(np.diff(rows) > 3)
    bands: list[tuple[int, int]] = []
    for top, bottom in zip(rows[[0, *(breaks + 1)]].tolist(), (rows[[*breaks, -1]] + 1).tolist(), strict=True):
        if bands:
            # Dots, accents and underlines stand further off in large type.
            shorter, taller = sorted((bottom - top, bands[-1][1] - bands[-1][0]))
            if top - bands[-1][1] <= min(8, taller / 3 + shorter) and (shorter < taller / 3 or taller < 6):
                top = bands.pop()[0]
        bands.append((top, bottom))
    boxes = []
    for top, bottom in bands:
        columns = np.flatnonzero(ink[top:bottom].max(axis=0) > FAINTEST_INK)
        boxes.append(Box.from_edges(int(columns[0]), top, int(columns[-1]) + 1, bottom))
    return boxes


def lay_out(image: Pixels, ink: Pixels) -> Layout:
    mask = (ink > FAINTEST_INK).view(np.uint8)
    patch = _Patch(image, ink, mask)
    for _ in range(3):
        seams = [seam for run in patch.runs if (seam := _seam(run.box, mask))]
        if not seams:
            break
        for seam in seams:
            seam.crop(mask)[:] = 0
        patch = _Patch(image, ink, mask)
    return patch.finish()


def chain(runs: list[Run], reach: float) -> list[Run]:
    """Join runs that share a line and lie within `reach` times its height of each other."""
    joined: list[Run] = []
    by_row: defaultdict[int, list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: run.left):
        height = run.bottom - run.top
        bucket = (run.top + run.bottom) // 2 // _ROW_BUCKET
        best, best_fit = None, -1e9
        for other in by_row[bucket]:
            other_height = other.bottom - other.top
            short, tall = (height, other_height) if height < other_height else (other_height, height)
            gap = run.left - other.right
            if gap > reach * max(tall, 6):
                continue
            shared = min(run.bottom, other.bottom) - max(run.top, other.top)
            # A dot, an accent or an underscore may lie just outside the line.
            speck = short <= max(3, 0.35 * tall) and shared >= -max(2, 0.25 * tall) and gap <= max(3, 0.5 * tall)
            if (
                speck or (shared >= 0.5 * short and (tall <= 2.4 * short or short < 7 or gap < 0.4 * tall))
            ) and shared > best_fit:
                best, best_fit = other, shared
        if best is None:
            best = run
            joined.append(run)
        else:
            best.top, best.bottom = min(best.top, run.top), max(best.bottom, run.bottom)
            best.right = max(best.right, run.right)
            best.marks += run.marks
            if run.top >= best.top + 1 and run.bottom <= best.bottom - 1:
                continue
        for row in range(best.top // _ROW_BUCKET - 1, best.bottom // _ROW_BUCKET + 2):
            if not any(other is best for other in by_row[row]):
                by_row[row].append(best)
    return joined


def _lines_of(marks: list[Mark]) -> list[Run]:
    # Words first: the height of one small letter says little of how wide a space is.
    words = chain([Run(mark.left, mark.top, mark.right, mark.bottom, [mark]) for mark in marks], 0.5)
    return chain(chain(words, 1.3), 1.3)


def _seam(box: Box, mask: Pixels) -> Box | None:
    """The row at which two tightly set lines touch."""
    if box.height < 15 or box.width < 1.5 * box.height:
        return None
    profile = box.crop(mask).sum(axis=1)
    row = 6 + int(profile[6:-6].argmin())
    heavy = max(4, 4 * int(profile[row]))
    if min((profile[:row] > heavy).sum(), (profile[row:] > heavy).sum()) < max(5, box.height // 12):
        return None
    return Box(box.x, box.y + row, box.width, 1)


class _Patch:
    def __init__(self, image: Pixels, ink: Pixels, mask: Pixels) -> None:
        self._image, self._ink = image, ink
        _, self._labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=8)
        self._thick = set(
            np.unique(self._labels[cv2.erode(mask, np.ones((5, 5), np.uint8), borderValue=0) > 0]).tolist()
        )
        self._layout = Layout()
        self._rules: list[Mark] = []
        marks = []
        for label, (x, y, width, height, area) in enumerate(stats[1:].tolist(), 1):
            mark = Mark(x, y, x + width, y + height, label)
            if height <= 3 and width >= _RULE_LENGTH:
                self._rules.append(mark)
            elif max(width, height) < _RULE_LENGTH:
                marks.append(mark)
            elif self._is_letter_like(mark, area):
                marks.append(mark)
        self.runs = _lines_of([m for m in marks if not any(box.encloses(m.box) for box in self._layout.pictures)])

    def finish(self) -> Layout:
        for run in self.runs:
            figures = self._figures_in(run)
            self._layout.figures += figures.values()
            rest = [mark for mark in run.marks if mark not in figures]
            for part in _between(rest, list(figures)) if figures else [run]:
                self._add_run(part)
        return self._layout

    def _is_letter_like(self, mark: Mark, area: int) -> bool:
        """Sort a large mark. Frames and lines are dropped, pictures and large shapes kept as such."""
        box = mark.box
        if area < 0.12 * box.area or (box.width <= 4 and box.height > 12 * box.width):
            return False
        if box.height <= _TALLEST_LETTER and (box.height < 32 or box.width < 2 * box.height):
            return True
        figure = self._describe(mark)
        if figure.name != ICON:
            self._layout.figures.append(figure)
        elif min(box.width, box.height) >= 32:
            self._layout.pictures.append(box)
        return False

    def _figures_in(self, run: Run) -> dict[Mark, Figure]:
        """Shapes, toggles and icons, which would otherwise be read as letters of the text beside them."""
        marks = sorted(run.marks)
        figures = {}
        edge = -_TALLEST_LETTER
        for index, mark in enumerate(marks):
            before, edge = mark.left - edge, max(edge, mark.right)
            width, height = mark.right - mark.left, mark.bottom - mark.top
            if before < 0 or min(width, height) < 4 or (before < 2 and mark.label not in self._thick):
                continue
            box = mark.box
            parts = [other for other in marks[index : index + 12] if box.encloses(other.box)]
            after = marks[index + len(parts)].left - mark.right if index + len(parts) < len(marks) else _TALLEST_LETTER
            apart = min(before, after) >= max(3, 0.18 * height)
            if not (apart or mark.label in self._thick):
                continue
            others = [other for other in marks if other not in parts]
            if figure := self._figure(mark, others, apart):
                figures[mark] = figure
                run.marks = [other for other in run.marks if other not in parts[1:]]
        return figures

    def _figure(self, mark: Mark, others: list[Mark], apart: bool) -> Figure | None:
        box = mark.box
        if apart and is_chevron(self._mask(mark)):
            return Figure(box, CHEVRON)
        squarish = box.height >= 9 and 0.75 <= box.width / box.height <= 1.35
        if not (squarish or mark.label in self._thick):
            return None
        figure = self._describe(mark)
        solid = figure.name != ICON and min(box.width, box.height) >= 6
        if not others:
            return figure if solid or (figure.toggle and box.width == box.height and box.height > 12) else None
        nearby = sorted(others, key=lambda other: abs(other.left - mark.right))[:8]
        tallest = max(nearby, key=lambda other: other.bottom - other.top)
        letter_height = tallest.bottom - tallest.top
        if solid and min(box.width, box.height) >= 0.45 * max(letter_height, box.height):
            return None if self._is_one_of_many(mark, nearby) else figure
        if not (solid or (apart and squarish)):
            return None
        if distance(self._colour(mark), self._colour(tallest)) > 70 and (
            solid or figure.toggle or box.height >= letter_height + 2
        ):
            return figure
        larger = box.height >= letter_height + (1 if figure.toggle else 3)
        return figure if squarish and (larger or (figure.toggle and mark.label in self._thick)) else None

    def _is_one_of_many(self, mark: Mark, nearby: list[Mark]) -> bool:
        """The bullets of a password."""
        box = mark.box
        twins = [
            m for m in nearby if m.top == mark.top and m.bottom == mark.bottom and abs(m.box.width - box.width) <= 1
        ]
        close = any(abs(twin.left - mark.left) <= 2 * box.width for twin in twins)
        return (
            box.height <= 20
            and close
            and len(twins) == len(nearby)
            and distance(self._colour(mark), self._colour(twins[0])) < 32
        )

    def _add_run(self, run: Run) -> None:
        box, labels = run.box, [mark.label for mark in run.marks]
        for rule in self._rules:
            if box.y + box.height // 2 < rule.top <= box.bottom + box.height // 4 and box.grown(6).encloses(
                Box(rule.left, box.y, rule.right - rule.left, 1)
            ):
                box = Box.around([box, rule.box])
                labels.append(rule.label)
        own = np.isin(box.crop(self._labels), [0, *labels])
        self._layout.runs.append((box, box.crop(self._ink) * own))

    def _mask(self, mark: Mark) -> Pixels:
        return np.asarray(mark.box.crop(self._labels) == mark.label, np.uint8)

    def _describe(self, mark: Mark) -> Figure:
        return describe(mark.box, self._mask(mark), mark.box.crop(self._image), mark.box.crop(self._ink))

    def _colour(self, mark: Mark) -> Colour:
        ink = mark.box.crop(self._ink) * self._mask(mark)
        return typical(mark.box.crop(self._image)[ink >= 0.9 * ink.max()])


def _between(marks: list[Mark], figures: list[Mark]) -> list[Run]:
    """The runs that remain on either side of each figure."""
    groups = defaultdict(list)
    for mark in marks:
        groups[sum(figure.left < mark.left for figure in figures)].append(mark)
    return [run for group in groups.values() for run in _lines_of(group)]
