"""The way in: reads a window's pixels, and answers at once when they are as they were."""

import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from truehand.geometry import Box, Pixels
from truehand.nodes import Node
from truehand.sight.pixels.memo import Memo

if TYPE_CHECKING:
    from truehand.sight.pixels.scanner import Scanner

_REMEMBERED_BYTES = 40 * 1024 * 1024
_WIDEST_CARET = 4
_SHORTEST_CARET = 11


@dataclass(frozen=True, slots=True)
class _Reading:
    pixels: Pixels
    hidden: tuple[Box, ...]
    elements: list[Node]
    text: list[Node]
    panels: list[Box]
    """Smallest first."""
    typed_in: frozenset[Box]
    """Panels in which a caret has shown: they stay fields while it blinks."""


class PixelReader:
    """Any thread may call it. OpenCV loads at the first read, and the OCR model at the first text."""

    def __init__(self) -> None:
        self._readings: Memo[_Reading] = Memo(_REMEMBERED_BYTES, lambda reading: reading.pixels.nbytes + 65536)
        self._scanner: Scanner | None = None
        self._scanning = threading.Lock()

    def read(self, pixels: Pixels, surface: Hashable, hidden: Sequence[Box] = ()) -> list[Node]:
        """Everything outside `hidden`, in reading order, with boxes measured from the corner of `pixels`.

        `surface` names the window or canvas, so that this picture is compared with its last one.
        """
        return list(self._reading(pixels, surface, tuple(hidden)).elements) if pixels.size else []

    def read_text(self, pixels: Pixels, surface: Hashable, hidden: Sequence[Box] = ()) -> list[Node]:
        """Only the lines of text, those on buttons and in fields included."""
        return list(self._reading(pixels, surface, tuple(hidden)).text) if pixels.size else []

    def _reading(self, pixels: Pixels, surface: Hashable, hidden: tuple[Box, ...]) -> _Reading:
        last = self._readings.get(surface)
        typed_in = last.typed_in if last else frozenset()
        if last and last.hidden == hidden and last.pixels.shape == pixels.shape:
            change = _change(last.pixels, pixels, hidden)
            if not change.area:
                return last
            if _caret_came(change, pixels, last):
                field = next(box for box in last.panels if box.contains(change.center))
                if field in typed_in:
                    return last
                # The picture without it is the better one to read.
                pixels, typed_in = last.pixels, typed_in | {field}
        # At 4K a picture takes 33 MB, so the last one goes before the scan, and the next is copied only after it.
        del last
        self._readings.drop(surface)
        reading = self._read_afresh(np.ascontiguousarray(pixels), hidden, typed_in)
        self._readings.put(surface, reading)
        return reading

    def _read_afresh(self, pixels: Pixels, hidden: tuple[Box, ...], typed_in: frozenset[Box]) -> _Reading:
        from truehand.sight.pixels.assembly import elements_of, text_of
        from truehand.sight.pixels.scanner import Scanner

        with self._scanning:
            self._scanner = self._scanner or Scanner()
            scene = self._scanner.scan(pixels, hidden)
        typed_in = frozenset(
            panel.box for panel, content in scene.items() if content.has_caret or panel.box in typed_in
        )
        elements = elements_of(scene, pixels, hidden, typed_in)
        panels = [panel.box for panel in reversed(scene)]
        return _Reading(pixels.copy(), hidden, elements, text_of(scene), panels, typed_in)


def _change(before: Pixels, after: Pixels, hidden: Sequence[Box]) -> Box:
    differs = before.view(np.uint32)[..., 0] != after.view(np.uint32)[..., 0]
    for box in hidden:
        box.crop(differs)[:] = False
    rows = np.flatnonzero(differs.any(axis=1))
    if not len(rows):
        return Box(0, 0, 0, 0)
    columns = np.flatnonzero(differs[rows[0] : rows[-1] + 1].any(axis=0))
    return Box.from_edges(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)


def _caret_came(change: Box, pixels: Pixels, last: _Reading) -> bool:
    """Whether all that is new is a bar that spans a line of text. A newly typed `l` stops at the baseline."""
    if change.width > _WIDEST_CARET or change.height < _SHORTEST_CARET:
        return False
    bar, was = change.crop(pixels)[..., :3], change.crop(last.pixels)[..., :3]
    beside = change.moved(change.width, 0).crop(pixels)[..., :3]
    if (bar != bar[0]).any() or not beside.size or (bar[0, -1] == beside[0, 0]).all() or (bar[0] == was[0]).all():
        return False
    line = change._replace(x=change.x - 2 * change.height, width=4 * change.height)
    words = [word.box for node in last.text for word in node.words if word.box.overlaps(line)]
    return any(change.y < word.y and change.bottom >= word.bottom + 2 for word in words)
