"""Reads one run of ink: clears away what misleads the recogniser, then gives each word its exact box."""

import itertools
import statistics
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from truehand.geometry import Box, Pixels
from truehand.nodes import SURE_READING, Word
from truehand.sight.pixels import engine
from truehand.sight.pixels.engine import Letter
from truehand.sight.pixels.glyphs import (
    plain_sign,
    reconsidered,
    with_capital_i,
    with_latin_widths,
    with_wide_zeros_as_o,
)
from truehand.sight.pixels.strokes import lift_underlines, spans, tight

_MASKS = frozenset("*•●·∗＊★⚫")
_SMALLEST_ICON = 7
_TALLEST_LABEL = 40
_TEXT_HEIGHTS = range(7, 80)
_COLUMN_GAP = 1.7
"""In mean letter widths. A space is narrower, even in a fixed-width face; the gap between menu titles is wider."""
_LONGEST_PIECE = 40
"""In line heights. The recogniser's time and memory grow faster than its input."""


_Span = tuple[str, int, int, float]
"""A word's text, left and right edges, and confidence."""


@dataclass(frozen=True)
class Line:
    words: tuple[Word, ...]
    confidence: float
    underlined: tuple[bool, ...]
    """For each word."""
    fixed_width: bool = False

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def box(self) -> Box:
        return Box.around(word.box for word in self.words)

    @property
    def masked(self) -> bool:
        return _MASKS.issuperset(self.text.replace(" ", ""))

    @property
    def is_speck(self) -> bool:
        """A dot or a dash is a label on a button, and debris anywhere else."""
        return len(self.words) == 1 and len(self.text) < 3 and (self.masked or self.words[0].box.height < 6)

    def moved(self, dx: int, dy: int) -> "Line":
        return replace(self, words=tuple(Word(text, box.moved(dx, dy)) for text, box in self.words))


def read_line(ink: Pixels) -> list[Line]:
    """Nothing if the ink is not text; several lines if it holds columns or menu titles."""
    ink = ink.copy()
    underline = lift_underlines(ink)
    box = Box(*cv2.boundingRect((ink > ink.max() // 4).view(np.uint8)))
    if not box.area:
        return []
    ink, underline = box.crop(ink), underline[box.x : box.right]
    solid = (ink > ink.max() // 3).view(np.uint8)
    if sign := plain_sign(solid):
        return [Line((Word(sign, box),), 0.9, (False,))]

    gaps = spans(~solid.any(axis=0))
    letters = _recognise(ink, gaps)
    if box.width <= 2.5 * max(box.height, 6) and len(letters) <= 3:
        letters = reconsidered(letters, ink)
        strokes = cv2.connectedComponents(solid)[0] - 1
        if all(letter.text.isascii() for letter in letters) and strokes > sum(2 + (x.text == "%") for x in letters):
            return []
    if not letters:
        return []
    letters = with_capital_i(with_latin_widths(with_wide_zeros_as_o(letters, solid)))
    lines = []
    fixed_width = _is_fixed_width(letters, solid)
    for column in _links_apart(_columns(letters, gaps, box.width, fixed_width), underline):
        if len(column) > 1 and column[0][0] in ("•", "·") and column[1][0] != column[0][0]:
            del column[0]  # A list's bullet.
        words = [Word(text, tight(solid, left, right)) for text, left, right, _ in column]
        underlined = tuple(_is_underlined(word, underline) for word in column)
        line = Line(tuple(words), round(statistics.fmean(c for *_, c in column), 3), underlined, fixed_width)
        if _is_believable(line):
            lines.append(line.moved(box.x, box.y))
    return lines


def may_be_other_script(ink: Pixels, lines: list[Line]) -> bool:
    """Whether the ink looks like words that were not surely read. The recogniser knows Latin, Chinese and Japanese."""
    is_sure = all(line.confidence >= SURE_READING or line.masked for line in lines)
    return not (is_sure and sum(line.box.width for line in lines) >= 0.7 * ink.shape[1]) and _looks_like_words(ink)


def is_unreadable(ink: Pixels, lines: list[Line]) -> bool:
    """Of ink that may be in another script: whether it is long enough to be no icon, and its reading is worthless."""
    height, width = ink.shape
    strokes = spans((ink > ink.max() // 3).any(axis=0))
    widest_gap = max((after[0] - before[1] for before, after in itertools.pairwise(strokes)), default=0)
    is_long_line = width >= 2.2 * height and height <= _TALLEST_LABEL and widest_gap <= 0.55 * height
    if not is_long_line or any(line.confidence >= SURE_READING for line in lines):
        return False
    letters = "".join(line.text for line in lines)
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in letters if letter.isalpha()}
    return {"LATIN", "GREEK"} <= scripts or 2 * len(letters) < len(strokes)


def _looks_like_words(ink: Pixels) -> bool:
    """Many thin strokes, set close."""
    height, width = ink.shape
    solid = (ink > ink.max() // 2).view(np.uint8)
    if height not in _TEXT_HEIGHTS or width < 1.5 * height:
        return False
    is_thin = cv2.erode(solid, np.ones((2 + height // 7,) * 2, np.uint8), borderValue=0).sum() < 0.08 * solid.sum()
    marks = cv2.connectedComponents(solid)[0] - 1
    return bool(is_thin and marks >= max(3, 0.7 * width / height) and (ink > ink.max() // 4).any(axis=0).mean() > 0.55)


def unread_icons(ink: Pixels, lines: list[Line]) -> list[Box]:
    """What is left of a run after its text was read."""
    if len(lines) == 1 and lines[0].box.width >= ink.shape[1] - _SMALLEST_ICON:
        return []
    left_over = (ink > ink.max() // 6).view(np.uint8)
    for line in lines:
        left_over[:, max(0, line.box.x - 1) : line.box.right + 1] = 0
    bridged = np.convolve(left_over.any(axis=0), [1, 1, 1])[1:-1] > 0
    boxes = [tight(left_over, left, right) for left, right in spans(bridged)]
    return [box for box in boxes if min(box.width, box.height) >= _SMALLEST_ICON and box.crop(left_over).mean() > 0.12]


def _recognise(ink: Pixels, gaps: list[tuple[int, int]]) -> list[Letter]:
    height, width = ink.shape
    letters: list[Letter] = []
    start = 0
    while start < width:
        limit = start + _LONGEST_PIECE * max(height, 10)
        late = [gap for gap in gaps if (start + limit) / 2 < gap[0] < limit]
        end, resume = (width, width) if limit >= width else max(late, key=lambda g: g[1] - g[0], default=(limit, limit))
        letters += [letter._replace(x=letter.x + start) for letter in engine.recognise(ink[:, start:end])]
        if resume - end > height / 4:
            letters.append(Letter(" ", (end + resume) / 2, 1))
        start = resume
    return letters if any(not letter.text.isspace() for letter in letters) else []


def _columns(letters: list[Letter], gaps: list[tuple[int, int]], width: int, fixed_width: bool) -> list[list[_Span]]:
    """Groups of words."""
    printed = [
        (letter, index > 0 and letters[index - 1].text.isspace())
        for index, letter in enumerate(letters)
        if not letter.text.isspace()
    ]
    steps = [b.x - a.x for (a, _), (b, spaced) in itertools.pairwise(printed) if not spaced]
    pitch = max(4.0, statistics.fmean(steps) if steps else (width - sum(b - a for a, b in gaps)) / len(printed))
    columns: list[list[_Span]] = [[]]
    word, left = [printed[0][0]], 0

    def close(right: int) -> None:
        text = "".join(letter.text for letter in word)
        columns[-1].append((text, left, max(right, left + 1), statistics.fmean(letter.confidence for letter in word)))

    for (last, _), (letter, spaced) in itertools.pairwise(printed):
        middle = min(width - 1, max(left + 1, round((last.x + letter.x) / 2)))
        between = [gap for gap in gaps if gap[0] > left and last.x - 1 <= (gap[0] + gap[1]) / 2 <= letter.x + 1]
        start, end = max(between, key=lambda gap: gap[1] - gap[0], default=(middle, middle))
        # The recogniser drops a space now and then; the pixels do not.
        dropped = end - start >= 0.85 * pitch and last.text.isalnum() and letter.text.isalnum()
        # In a fixed-width face it also sees spaces in the room round quotes and commas.
        imagined = fixed_width and end - start < 0.95 * pitch and not (last.text + letter.text).isalnum()
        if ((spaced or dropped) and not imagined) or end - start > _COLUMN_GAP * pitch:
            close(start)
            word, left = [], end
            if end - start > _COLUMN_GAP * pitch:
                columns.append([])
        word.append(letter)
    close(width)
    return columns


def _is_underlined(word: _Span, underline: Pixels) -> bool:
    """An underline breaks round tails, and `page` is mostly tails."""
    _, left, right, _ = word
    return bool(underline[left:right].size and underline[left:right].mean() > 0.25)


def _links_apart(columns: list[list[_Span]], underline: Pixels) -> list[list[_Span]]:
    """One link's underline runs on through its spaces. Between two links it stops."""
    parts = []
    for column in columns:
        parts.append(column[:1])
        for before, word in itertools.pairwise(column):
            middle = (before[2] + word[1]) // 2
            is_bridged = underline[max(0, middle - 1) : middle + 2].any()
            if _is_underlined(before, underline) and _is_underlined(word, underline) and not is_bridged:
                parts.append([])
            parts[-1].append(word)
    return parts


def _is_fixed_width(letters: list[Letter], solid: Pixels) -> bool:
    """Whether the clear columns between letters recur at one pitch."""
    if len(letters) < 5:
        return False
    pitch = (letters[-1].x - letters[0].x) / (len(letters) - 1)
    if pitch < 4:
        return False
    starts = np.array([(left + right) / 2 for left, right in spans(solid.any(axis=0)) if right - left < 1.2 * pitch])
    pitches = pitch * np.linspace(0.9, 1.1, 81)
    return len(starts) >= max(4, len(letters) / 2) and float(
        abs(np.exp(2j * np.pi * starts / pitches[:, None]).mean(axis=1)).max()
    ) > max(0.88, 1 - len(starts) / 150)


def _is_believable(line: Line) -> bool:
    """Icons come back as a doubtful letter or two, most often Chinese ones."""
    text = line.text
    if len(text) > 2:
        return line.confidence >= 0.6
    if text in tuple("O0o1lI"):
        return line.confidence >= 0.3  # These share the vote with their look-alikes.
    if text.isascii() or text in "×÷±−√€£¥°π":
        return line.confidence >= 0.6
    return text.isalpha() and line.confidence >= (0.98 if len(text) == 1 else 0.85)
