"""The way in: reads a window's pixels, and answers at once when they are as they were."""

import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from truehand.geometry import Box, Pixels
from truehand.nodes import Node

_REMEMBERED_BYTES = 80 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class _Reading:
    pixels: Pixels
    hidden: tuple[Box, ...]
    elements: list[Node]
    text: list[Node]
    typed_in: frozenset[Box]
    """Panels in which a caret has shown: they stay fields while it blinks."""


class PixelReader:
    """Any thread may call it. OpenCV loads at the first read, and the OCR model at the first text."""

    def __init__(self) -> None:
        from truehand.sight.pixels.memo import Memo
        from truehand.sight.pixels.scanner import Scanner

        self._scanner = Scanner()
        self._readings: Memo[_Reading] = Memo(_REMEMBERED_BYTES, lambda reading: reading.pixels.nbytes + 65536)
        self._lock = threading.Lock()

    def read(self, pixels: Pixels, surface: Hashable, hidden: Sequence[Box] = ()) -> list[Node]:
        """Everything outside `hidden`, in reading order, with boxes measured from the corner of `pixels`.

        `surface` names the window or canvas, so that this picture is compared with its last one.
        """
        return list(self._reading(pixels, surface, hidden).elements) if pixels.size else []

    def read_text(self, pixels: Pixels, surface: Hashable, hidden: Sequence[Box] = ()) -> list[Node]:
        """Only the lines of text, those on buttons and in fields included."""
        return list(self._reading(pixels, surface, hidden).text) if pixels.size else []

    def _reading(self, pixels: Pixels, surface: Hashable, hidden: Sequence[Box]) -> _Reading:
        from truehand.sight.pixels.controls import assemble, in_reading_order, is_speck, text_node

        last = self._readings.get(surface)
        if (
            last
            and last.hidden == tuple(hidden)
            and np.array_equal(last.pixels.view(np.uint32), pixels.view(np.uint32))
        ):
            return last
        pixels = pixels.copy()
        with self._lock:
            scene = self._scanner.scan(pixels, hidden)
        typed_in = frozenset(p.box for p, c in scene.items() if c.carets or (last and p.box in last.typed_in))
        text = in_reading_order(text_node(line) for c in scene.values() for line in c.lines if not is_speck(line))
        reading = _Reading(pixels, tuple(hidden), assemble(scene, pixels, hidden, typed_in), text, typed_in)
        self._readings.put(surface, reading)
        return reading
