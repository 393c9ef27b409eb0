"""Measures a line's ink, and erases the strokes that would be misread as letters: carets and underlines."""

import statistics

import cv2
import numpy as np
from numpy.typing import ArrayLike

from truehand.geometry import Box, Pixels


def lift_caret(ink: Pixels) -> bool:
    """Erase a text caret, if there is one: a crisp bar that reaches above the letters and below their baseline."""
    height, width = ink.shape
    if height < 11:
        return False
    bar = np.flatnonzero((ink.min(axis=0) > 60) & (np.ptp(ink, axis=0) < 12))
    if not len(bar) or bar[-1] - bar[0] >= max(2, height // 8):
        return False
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
            return False
    if not hangs and (height < 13 or rest[-1].any()):
        return False
    # A stroke that the caret crosses shows on both sides of it.
    ink[:, left:right] = np.minimum(before, after) if before.size and after.size else 0
    return True


def lift_underlines(ink: Pixels) -> Pixels:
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
        strokes += [Box(a, row, b - a, 1) for a, b in spans(solid[row] > 0) if b - a > shortest]
    under_letters = [s for s in strokes if solid[: s.y - 1, s.x : s.right].any(axis=0).mean() > 0.45]
    for row in {s.y for s in under_letters if s.width > 1.5 * height}:
        # Smoothing can join a short piece to the tails on both sides of it.
        strokes += [Box(a, row, b - a, 1) for a, b in spans(solid[row] > 0) if b - a >= max(4, height // 3)]
    for stroke in strokes:
        # An underline breaks round tails, which leaves pieces under spaces.
        if any(stroke.overlaps(Box(s.x - height, s.y, s.width + 2 * height, s.height)) for s in under_letters):
            underline[stroke.x : stroke.right] = 1
            columns = slice(max(0, stroke.x - 1), stroke.right + 1)
            # Tails that cross it show beneath it.
            ink[stroke.y :, columns] *= solid[stroke.bottom, columns] if stroke.bottom < height else 0
    return underline


def spans(flags: ArrayLike) -> list[tuple[int, int]]:
    """The start and end of each stretch of true values."""
    padded = np.concatenate(([False], flags, [False]))
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def tight(solid: Pixels, left: int, right: int) -> Box:
    """The box of the ink between two columns."""
    left = min(left, solid.shape[1] - 1)
    box = Box(*cv2.boundingRect(solid[:, left:right]))
    return box.moved(left, 0) if box.area else Box(left, 0, right - left, solid.shape[0])
