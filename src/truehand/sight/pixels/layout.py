"""Sorts a patch of ink into runs that may be text, figures, and pictures, by geometry alone."""

import statistics
from dataclasses import dataclass, field

import cv2
import numpy as np

from truehand.geometry import Box, Pixels
from truehand.sight.pixels.colours import Colour, contrast, distance, typical
from truehand.sight.pixels.panels import FAINTEST_INK
from truehand.sight.pixels.runs import Mark, Run, runs_between, runs_of, seam_of
from truehand.sight.pixels.shapes import CHEVRON, ICON, SLIDER, Figure, describe, is_chevron, slider_handle

_TALLEST_LETTER = 120
_RULE_LENGTH = 32
_BLOT = np.ones((13, 13), np.uint8)
"""More solid ink than a letter has."""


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
    if _is_textured(ink):
        return Layout(pictures=[Box(0, 0, ink.shape[1], ink.shape[0])])
    mask = (ink > FAINTEST_INK).view(np.uint8)
    patch = _Patch(image, ink, mask)
    if [box for box in patch.blocks if _lift_highlight(box.crop(image), box.crop(ink))]:
        del patch  # Its labels take four bytes a pixel.
        mask = (ink > FAINTEST_INK).view(np.uint8)
        patch = _Patch(image, ink, mask)
    for _ in range(3):
        seams = [seam for run in patch.runs if (seam := seam_of(run, mask))]
        if not seams:
            break
        for seam in seams:
            seam.crop(mask)[:] = 0
        del patch
        patch = _Patch(image, ink, mask)
    return patch.finish()


def _is_textured(ink: Pixels) -> bool:
    """Whether there is hardly any even ground between the marks, as in a photograph."""
    sample = ink[::3, ::3]
    uneven = sample > 4
    return bool(min(ink.shape) > 100 and uneven.mean() > 0.7 and (uneven & (sample <= FAINTEST_INK)).mean() > 0.15)


def _lift_highlight(image: Pixels, ink: Pixels) -> bool:
    """Where a block too tight to be a panel bears letters, as a short selection does, make them the ink."""
    letters = contrast(image, typical(image[0]))
    if letters[[0, -1]].mean() > 24 or letters.max() < 100 or (letters == 0).mean() < 0.35:
        return False
    if ink.shape[1] < ink.shape[0] and (letters[:, [0, -1]] > 60).mean(axis=0).max() > 0.25:
        return False  # A bold Z, E or l is solid at top and bottom too, but not down its sides.
    ink[:] = letters
    return True


def _is_underline(bar: Box, mask: Pixels) -> bool:
    """A short one, left among the letters, may be strung on to the line below or beside its own."""
    above = Box(bar.x, bar.y - 6, bar.width, 4).crop(mask)
    return bool(bar.width >= 14 and len(above) == 4 and above.any(axis=1).all() and above.any(axis=0).mean() > 0.45)


class _Patch:
    def __init__(self, image: Pixels, ink: Pixels, mask: Pixels) -> None:
        self._image, self._ink = image, ink
        _, self._labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=8)
        cores = cv2.erode(mask, np.ones((5, 5), np.uint8), borderValue=0)
        self._thick = set(self._labels[:, 1:][cores[:, 1:] > cores[:, :-1]].tolist())
        self._layout = Layout()
        self._rules: list[Mark] = []
        self.blocks: list[Box] = []
        """Solid rectangles as tall as a line of text."""
        marks = []
        for label, (x, y, width, height, area) in enumerate(stats[1:].tolist(), 1):
            mark = Mark(x, y, x + width, y + height, label)
            oblong = 12 <= height <= 48 and abs(width - height) > 2
            if oblong and label in self._thick and mark.box.crop(mask)[[0, -1]].all():
                self.blocks.append(mark.box)
            if height <= 3 and (width >= _RULE_LENGTH or _is_underline(mark.box, mask)):
                self._rules.append(mark)
            elif max(width, height) < _RULE_LENGTH or self._is_letter_like(mark, area):
                marks.append(mark)
        self.runs = runs_of([m for m in marks if not any(box.encloses(m.box) for box in self._layout.pictures)])

    def finish(self) -> Layout:
        for run in self.runs:
            last = max(run.marks)
            has_cursor = self._is_block_cursor(last, run)
            for part in runs_of([mark for mark in run.marks if mark != last]) if has_cursor else [run]:
                self._sort(part)
        return self._layout

    def _sort(self, run: Run) -> None:
        figures = self._figures_in(run)
        self._layout.figures += figures.values()
        rest = [mark for mark in run.marks if mark not in figures]
        for part in runs_between(rest, list(figures)) if figures else [run]:
            self._add_run(part)

    def _is_letter_like(self, mark: Mark, area: int) -> bool:
        """Sort a large mark. Frames and lines are dropped, pictures and large shapes kept as such."""
        box = mark.box
        if handle := slider_handle(self._mask(mark)) if 9 <= box.height <= min(64, box.width / 5) else None:
            self._layout.figures += [Figure(box, SLIDER), Figure(handle.moved(box.x, box.y), "slider handle")]
            return False
        if area < 0.12 * box.area or (box.width <= 4 and box.height > 12 * box.width):
            return False
        if box.height <= _TALLEST_LETTER and (box.height < 32 or box.width < 2 * box.height):
            return True
        # A plain shape any larger would be a panel.
        figure = self._describe(mark) if box.height <= _TALLEST_LETTER else Figure(box)
        if figure.name != ICON:
            self._layout.figures.append(figure)
        elif min(box.width, box.height) >= 32:
            self._layout.pictures.append(box)
        return False

    def _figures_in(self, run: Run) -> dict[Mark, Figure]:
        """Shapes, toggles and icons, which would otherwise be read as letters of the text beside them."""
        marks = sorted(run.marks, key=lambda mark: (mark.left, -mark.right))
        figures = {}
        edge = -_TALLEST_LETTER
        for index, mark in enumerate(marks):
            before, edge = mark.left - edge, max(edge, mark.right)
            thick = mark.label in self._thick
            if before < (0 if thick else 3) or mark.bottom - mark.top < 3:
                continue
            box = mark.box
            parts = [other for other in marks[index : index + 12] if box.encloses(other.box)]
            earlier = marks[max(0, index - 5) : index]
            later = [other for other in marks[index : index + len(parts) + 8] if other not in parts]
            after = later[0].left - mark.right if later else _TALLEST_LETTER
            apart = min(before, after) >= max(3, 0.18 * box.height)
            if (apart or thick) and (figure := self._figure(mark, earlier, later, apart)):
                figures[mark] = figure
                run.marks = [other for other in run.marks if other not in parts[1:]]
        return figures

    def _figure(self, mark: Mark, earlier: list[Mark], later: list[Mark], apart: bool) -> Figure | None:
        box = mark.box
        if apart and not later and is_chevron(self._mask(mark)):
            return Figure(box, CHEVRON)
        squarish = box.height >= 9 and 0.75 <= box.width / box.height <= 1.35
        if not (squarish or mark.label in self._thick):
            return None
        figure = self._describe(mark)
        solid = figure.name != ICON and min(box.width, box.height) >= 6
        if min(box.width, box.height) >= 16 and cv2.erode(self._mask(mark), _BLOT, borderValue=0).sum() > box.area / 8:
            return figure
        nearby = [*earlier, *later]
        if not nearby:
            return figure if solid or (figure.toggle and box.width == box.height and box.height > 12) else None
        capitals = statistics.median_low(other.bottom for other in nearby) - min(other.top for other in nearby)
        if solid and min(box.width, box.height) >= 0.45 * max(capitals, box.height):
            return None if self._is_bullet(mark, nearby) else figure
        if not (solid or (apart and squarish)):
            return None
        colour = self._colour(mark)
        if all(distance(colour, self._colour(other)) > 70 for other in [*earlier[-1:], *later[:2]]):
            return figure if solid or figure.toggle or box.height > capitals else None
        room = later[0].left - mark.right if later else 0
        # With letters close before it, it is a bold e or o that ends a word.
        stands_off = min([room, *(mark.left - other.right for other in earlier)]) >= 0.4 * box.height
        is_filled = mark.label in self._thick or self._is_sunken_box(mark)
        if figure.toggle and is_filled and stands_off and box.height >= 0.8 * capitals:
            return figure
        if len(nearby) < 3:
            capitals = max(10, *(other.bottom - other.top for other in nearby))
        if earlier and mark.left - earlier[-1].right < 0.4 * box.height and box.height <= capitals + 2:
            return None  # A round letter overshoots a flat one before it.
        leads = not earlier and room > 0.3 * box.height
        # A capital O is taller than the rest of its word, but stands closer to it than a radio button to its label.
        is_toggle = figure.toggle and (figure.toggle.role != "radio" or not later or room >= 0.25 * box.height)
        is_larger = box.height > capitals * (1.05 if is_toggle else 1.25 if leads else 1.5)
        return figure if squarish and is_larger else None

    def _is_bullet(self, mark: Mark, nearby: list[Mark]) -> bool:
        """One of a password's row of discs."""
        box = mark.box
        alike = all((m.top, m.bottom) == (mark.top, mark.bottom) and abs(m.box.width - box.width) <= 1 for m in nearby)
        close = any(abs(other.left - mark.left) <= 2 * box.width for other in nearby)
        return box.height <= 20 and alike and close and distance(self._colour(mark), self._colour(nearby[0])) < 32

    def _is_block_cursor(self, mark: Mark, run: Run) -> bool:
        """A terminal's: a solid or hollow rectangle as tall as the whole line."""
        box = mark.box
        if not max(11, run.box.height) <= box.height <= 40 or not 0.35 * box.height <= box.width <= 0.65 * box.height:
            return False
        mask = self._mask(mark)
        inside = mask[2:-2, 2:-2]
        # A solid one on its own may as well be a shape.
        plain = not inside.any() or (inside.all() and len(run.marks) > 1)
        return bool(plain and mask[[0, -1]].all() and mask[:, [0, -1]].all())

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
        mask, ink = self._mask(mark), mark.box.crop(self._ink)
        body = np.ones_like(mask) if self._is_sunken_box(mark) else mask
        return describe(mark.box, body, mark.box.crop(self._image), ink)

    def _is_sunken_box(self, mark: Mark) -> bool:
        """A white one on a pale ground, as under the pointer in Tk, shows only its grey top and left edges."""
        mask, ink = self._mask(mark), mark.box.crop(self._ink)
        is_corner = mask[0].all() and mask[:, 0].all() and not mask[-1, 2:].any()
        return bool(mark.box.width == mark.box.height >= 9 and is_corner and ink[0].max() < 140)

    def _colour(self, mark: Mark) -> Colour:
        ink = mark.box.crop(self._ink) * self._mask(mark)
        return typical(mark.box.crop(self._image)[ink >= 0.9 * ink.max()])
