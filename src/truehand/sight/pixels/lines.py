"""Reads one run of ink: clears away what misleads the recogniser, then gives each word its exact box."""

import itertools
import statistics
from typing import NamedTuple

import cv2
import numpy as np

from truehand.geometry import Box, Pixels
from truehand.nodes import Word
from truehand.sight.pixels import engine
from truehand.sight.pixels.engine import Letter

_MASKS = frozenset("*•●·∗＊★⚫")
_SIGNS = frozenset("+-−×÷/*=()[]<>%^±#$?!")
_SMALLEST_ICON = 7
_COLUMN_GAP = 1.7
"""In mean letter widths. A space is narrower, even in a fixed-width face; the gap between menu titles is wider."""
_LONGEST_PIECE = 40
"""In line heights. The recogniser's time and memory grow faster than its input."""


class Line(NamedTuple):
    words: tuple[Word, ...]
    confidence: float
    underlined: tuple[bool, ...]
    """For each word."""
    fixed_width: bool = False

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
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
        return self._replace(words=tuple(Word(text, box.moved(dx, dy)) for text, box in self.words))


def lift_caret(ink: Pixels) -> Box | None:
    """Erase a text caret from `ink`: a crisp bar that reaches above the letters and below their baseline."""
    height, width = ink.shape
    if height < 11:
        return None
    bar = np.flatnonzero((ink.min(axis=0) > 60) & (np.ptp(ink, axis=0) < 12))
    if not len(bar) or bar[-1] - bar[0] >= max(2, height // 8):
        return None
    left, right = int(bar[0]), int(bar[-1]) + 1
    before, after = ink[:, max(0, left - 1) : left], ink[:, right : right + 1]
    rest = np.delete(ink, np.s_[left:right], axis=1) > 40
    hangs = False
    if rest.any():
        marks = cv2.connectedComponentsWithStats(rest.view(np.uint8))[2][1:].tolist()
        bottoms = [y + h for _, y, _, h, _ in marks if h >= 0.4 * height]
        hangs = bool(bottoms) and statistics.median_high(bottoms) <= height - 2
        spaced = left > 4 and right < width - 4 and not rest[:, left - 4 : left + 4].any()
        if rest[0].any() or before[-1].any() or after[-1].any() or spaced:
            return None
    if not hangs and (height < 13 or rest[-1].any()):
        return None
    # A stroke that the caret crosses shows on both sides of it.
    ink[:, left:right] = np.minimum(before, after) if before.size and after.size else 0
    return Box(left, 0, right - left, height)


def read_line(ink: Pixels) -> list[Line]:
    """Nothing if the ink is not text; several lines if it holds columns or menu titles."""
    ink = ink.copy()
    underline = _lift_underlines(ink)
    box = Box(*cv2.boundingRect((ink > ink.max() // 4).view(np.uint8)))
    if not box.area:
        return []
    ink, underline = box.crop(ink), underline[box.x : box.right]
    solid = (ink > ink.max() // 3).view(np.uint8)
    if sign := _sign(solid):
        return [Line((Word(sign, box),), 0.9, (False,))]

    gaps = _spans(~solid.any(axis=0))
    letters = _recognise(ink, gaps)
    if box.width <= 2.5 * max(box.height, 6) and len(letters) <= 3:
        letters = _reconsidered(letters, ink)
        strokes = cv2.connectedComponents(solid)[0] - 1
        if all(letter.text.isascii() for letter in letters) and strokes > sum(2 + (x.text == "%") for x in letters):
            return []
    if not letters:
        return []
    letters = _with_wide_zeros_as_o(letters, solid)
    lines = []
    fixed_width = _is_fixed_width(letters, solid)
    for column in _columns(letters, gaps, box.width, fixed_width):
        words = [Word(text, _tight(solid, left, right)) for text, left, right, _ in column]
        underlined = tuple(bool(underline[word.box.x : word.box.right].mean() > 0.45) for word in words)
        line = Line(tuple(words), round(statistics.fmean(c for *_, c in column), 3), underlined, fixed_width)
        if _is_believable(line):
            lines.append(line.moved(box.x, box.y))
    return lines


def unread_icons(ink: Pixels, lines: list[Line]) -> list[Box]:
    """What is left of a run after its text was read."""
    if len(lines) == 1 and lines[0].box.width >= ink.shape[1] - _SMALLEST_ICON:
        return []
    left_over = (ink > ink.max() // 6).view(np.uint8)
    for line in lines:
        left_over[:, max(0, line.box.x - 1) : line.box.right + 1] = 0
    bridged = np.convolve(left_over.any(axis=0), [1, 1, 1])[1:-1] > 0
    boxes = [_tight(left_over, left, right) for left, right in _spans(bridged)]
    return [box for box in boxes if min(box.width, box.height) >= _SMALLEST_ICON and box.crop(left_over).mean() > 0.12]


def _lift_underlines(ink: Pixels) -> Pixels:
    """Erase underlines, which turn F into E, and return 1 for each column that had one. Underscores stay."""
    height, width = ink.shape
    underline = np.zeros(width, np.uint8)
    if height < 8:
        return underline
    solid = (ink > ink.max() // 3).view(np.uint8)
    marks = [Box(*row[:4]) for row in cv2.connectedComponentsWithStats(solid)[2][1:].tolist()]
    bottoms = [mark.bottom for mark in marks if mark.height >= 0.4 * height]
    if not bottoms:
        return underline
    baseline = statistics.median_low(bottoms)
    # Below the baseline, a tail is ragged and an underline is a full rectangle.
    below = (
        cv2.connectedComponentsWithStats((ink[baseline:] > ink.max() // 5).view(np.uint8))[2]
        if baseline < height
        else []
    )
    strokes = [
        Box(x, baseline + y, w, h)
        for x, y, w, h, area in below[1:]
        if h <= max(2, height // 7) and w >= max(4, 2 * h) and area >= 0.85 * w * h
    ]
    for row in range(min(baseline, height - height // 4), height):
        # One that touches the letters is known by its length.
        shortest = height * (0.9 if row >= baseline else 2.5)
        strokes += [Box(a, row, b - a, 1) for a, b in _spans(solid[row] > 0) if b - a > shortest]
    under_letters = [s for s in strokes if solid[: s.y - 1, s.x : s.right].any(axis=0).mean() > 0.45]
    for stroke in strokes:
        # An underline breaks round tails, which leaves pieces under spaces.
        if any(stroke.overlaps(Box(s.x - height, s.y, s.width + 2 * height, s.height)) for s in under_letters):
            underline[stroke.x : stroke.right] = 1
            columns = slice(max(0, stroke.x - 1), stroke.right + 1)
            # Tails that cross it show beneath it.
            ink[stroke.y :, columns] *= solid[stroke.bottom, columns] if stroke.bottom < height else 0
    return underline


def _sign(solid: Pixels) -> str:
    """What is too plain for the recogniser to place without neighbours: a dot, a dash, or a row of bullets."""
    height, width = solid.shape
    if height <= 4 and solid.mean() > 0.7 and (height < 4 or width > height):
        return "." if width <= height + 1 else "-"
    marks = cv2.connectedComponentsWithStats(solid)[2][1:]
    widths, heights, areas = marks[:, 2], marks[:, 3], marks[:, 4]
    discs = (heights >= height - 1) & (abs(widths - heights) <= 1) & (areas >= 0.68 * widths * heights)
    centres = solid[height // 2, marks[:, 0] + widths // 2]
    return (
        "•" * len(marks)
        if height >= 3 and discs.all() and centres.all() and (height < 7 or np.ptp(areas) <= areas.max() // 6)
        else ""
    )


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


def _reconsidered(letters: list[Letter], ink: Pixels) -> list[Letter]:
    """Alone, `/` reads as 1 and `=` as a Chinese numeral. Between two digits, signs read as signs."""
    height, width = ink.shape
    text = "".join(letter.text for letter in letters)
    sure = bool(letters) and min(letter.confidence for letter in letters) > 0.9
    if not (sure and text.isascii() and text.isalnum() and text not in "1X"):
        tall = max(height, 10)
        canvas = np.zeros((4 * tall, 4 * tall), np.uint8)
        cv2.putText(canvas, "2", (tall, 3 * tall), cv2.FONT_HERSHEY_SIMPLEX, tall / 14, int(ink.max()), 1, cv2.LINE_AA)
        digit = cv2.resize(
            Box(*cv2.boundingRect(canvas)).crop(canvas), (round(0.6 * tall), tall), interpolation=cv2.INTER_AREA
        )
        above = (tall - height) // 2
        middle = np.pad(ink, ((above, tall - height - above), (2, 2)))
        sum_ = engine.recognise(np.hstack([digit, middle, digit]))
        signs = [letter._replace(x=letter.x - digit.shape[1] - 2) for letter in sum_[1:-1] if not letter.text.isspace()]
        if signs and all(sign.text in _SIGNS and sign.confidence > 0.7 for sign in signs):
            return signs
    if text in tuple("COSVWXZ") and height <= 8:
        return [letters[0]._replace(text=text.lower())]
    # Few letters are as wide as they are tall, and most icons are.
    is_icon = len(text) == 1 and text.isascii() and text not in "AMWVXOQmw@%&#" and width >= 0.9 * height >= 9
    return [] if is_icon else letters


def _with_wide_zeros_as_o(letters: list[Letter], solid: Pixels) -> list[Letter]:
    """`Ctrl+O` reads as `Ctrl+0`, though a zero is never round."""
    mended = list(letters)
    for index, letter in enumerate(letters):
        if letter.text != "0" or len(letters) == 1:
            continue
        if not any(other.text.isdigit() for other in letters[max(0, index - 2) : index + 3] if other is not letter):
            left, right = min(_spans(solid.any(axis=0)), key=lambda span: abs(sum(span) / 2 - letter.x))
            glyph = _tight(solid, left, right)
            if 0.88 * glyph.height <= glyph.width <= 1.1 * glyph.height:
                mended[index] = letter._replace(text="O")
    return mended


def _columns(
    letters: list[Letter], gaps: list[tuple[int, int]], width: int, fixed_width: bool
) -> list[list[tuple[str, int, int, float]]]:
    """Groups of words, each with its text, left and right edges and confidence."""
    printed = [
        (letter, index > 0 and letters[index - 1].text.isspace())
        for index, letter in enumerate(letters)
        if not letter.text.isspace()
    ]
    steps = [b.x - a.x for (a, _), (b, spaced) in itertools.pairwise(printed) if not spaced]
    pitch = max(4.0, statistics.fmean(steps) if steps else (width - sum(b - a for a, b in gaps)) / len(printed))
    columns: list[list[tuple[str, int, int, float]]] = [[]]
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


def _is_fixed_width(letters: list[Letter], solid: Pixels) -> bool:
    """Whether the clear columns between letters recur at one pitch."""
    if len(letters) < 5:
        return False
    pitch = (letters[-1].x - letters[0].x) / (len(letters) - 1)
    if pitch < 4:
        return False
    starts = np.array([(left + right) / 2 for left, right in _spans(solid.any(axis=0)) if right - left < 1.2 * pitch])
    pitches = pitch * np.linspace(0.9, 1.1, 81)
    return len(starts) >= max(4, len(letters) / 2) and float(
        abs(np.exp(2j * np.pi * starts / pitches[:, None]).mean(axis=1)).max()
    ) > max(0.88, 1 - len(starts) / 150)


def _is_believable(line: Line) -> bool:
    """Icons come back as a doubtful letter or two, most often Chinese ones."""
    text = line.text
    if len(text) > 2:
        return line.confidence >= 0.6
    if text.isascii() or text in "×÷±−√€£¥°π":
        return line.confidence >= 0.6
    return text.isalpha() and line.confidence >= (0.98 if len(text) == 1 else 0.85)


def _spans(flags: np.ndarray[tuple[int, ...], np.dtype[np.bool_]] | np.bool_) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _tight(solid: Pixels, left: int, right: int) -> Box:
    left = min(left, solid.shape[1] - 1)
    box = Box(*cv2.boundingRect(solid[:, left:right]))
    return box.moved(left, 0) if box.area else Box(left, 0, right - left, solid.shape[0])
