"""Finds what is drawn on each panel, doing no work twice for the same pixels wherever they have moved."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from truehand.geometry import Box, Pixels
from truehand.nodes import UNREAD_TEXT, Word
from truehand.platforms import malloc_tuning
from truehand.sight.pixels import engine, tesseract
from truehand.sight.pixels.colours import contrast, typical
from truehand.sight.pixels.layout import Layout, lay_out, patches
from truehand.sight.pixels.lines import Line, is_unreadable, may_be_other_script, read_line, unread_icons
from truehand.sight.pixels.memo import Memo, fingerprint
from truehand.sight.pixels.panels import Panel, find_panels, lift_ink
from truehand.sight.pixels.shapes import Figure
from truehand.sight.pixels.strokes import lift_caret

_WORKERS = min(4, os.cpu_count() or 1)
_REMEMBERED_LINES = 8000
_LARGE_PICTURE_BYTES = 12 * 1024 * 1024
_MOST_DOUBTFUL = 120
_LEAST_UNREAD = 0.1


@dataclass(slots=True)
class Content:
    lines: list[Line] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    has_caret: bool = False

    def add(self, other: "Content", dx: int, dy: int) -> None:
        self.lines += [line.moved(dx, dy) for line in other.lines]
        self.figures += [figure.moved(dx, dy) for figure in other.figures]
        self.has_caret |= other.has_caret


Scene = dict[Panel, Content]
"""Largest panel first, with boxes measured from the corner of the picture."""


class Scanner:
    def __init__(self) -> None:
        self._patches: Memo[Content] = Memo(_REMEMBERED_LINES, lambda seen: 1 + len(seen.lines) + len(seen.figures))
        self._lines: Memo[list[Line]] = Memo(_REMEMBERED_LINES)

    def scan(self, pixels: Pixels, hidden: Sequence[Box]) -> Scene:
        # Each stage of a 4K scan frees 100 MB in blocks that the next cannot use.
        release = malloc_tuning.release_freed if pixels.nbytes > _LARGE_PICTURE_BYTES else lambda: None
        release()
        scene = {panel: Content() for panel in find_panels(pixels, hidden)}
        release()
        places = []
        known: dict[bytes, Content] = {}
        fresh: dict[bytes, Layout] = {}
        for panel in scene:
            ink = lift_ink(panel, pixels, hidden)
            for patch in patches(ink):
                place = patch.moved(panel.box.x, panel.box.y)
                image, patch_ink = place.crop(pixels), patch.crop(ink)
                key = fingerprint(image, patch_ink)
                places.append((panel, place, key))
                if content := self._patches.get(key):
                    known[key] = content
                elif key not in fresh:
                    fresh[key] = _with_text_in_pictures(lay_out(image, patch_ink), image, patch_ink)
        release()
        known |= self._read(fresh)
        release()
        for panel, place, key in places:
            scene[panel].add(known[key], place.x, place.y)
        return scene

    def _read(self, layouts: dict[bytes, Layout]) -> dict[bytes, Content]:
        contents = {key: Content(figures=layout.figures) for key, layout in layouts.items()}
        runs = []
        for key, layout in layouts.items():
            for box, ink in layout.runs:
                contents[key].has_caret |= lift_caret(ink)
                rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
                if len(rows):
                    tight = Box.from_edges(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)
                    runs.append((contents[key], tight.moved(box.x, box.y), tight.crop(ink)))
        for (content, box, ink), lines in zip(runs, self._read_lines([ink for *_, ink in runs]), strict=True):
            content.lines += [line.moved(box.x, box.y) for line in lines]
            content.figures += [Figure(icon.moved(box.x, box.y)) for icon in unread_icons(ink, lines)]
        for key, content in contents.items():
            self._patches.put(key, content)
        return contents

    def _read_lines(self, inks: list[Pixels]) -> list[list[Line]]:
        keys = [fingerprint(ink) for ink in inks]
        found = {key: lines for key in keys if (lines := self._lines.get(key)) is not None}
        missing = {key: ink for key, ink in zip(keys, inks, strict=True) if key not in found}
        with ThreadPoolExecutor(_WORKERS, "truehand-ocr") as pool:
            fresh = dict(zip(missing, pool.map(read_line, missing.values()), strict=True))
        fresh |= _in_other_scripts({key: (ink, fresh[key]) for key, ink in missing.items()})
        for key, lines in fresh.items():
            found[key] = lines
            self._lines.put(key, lines)
        return [found[key] for key in keys]


def _in_other_scripts(runs: dict[bytes, tuple[Pixels, list[Line]]]) -> dict[bytes, list[Line]]:
    """Better readings of the runs that the recogniser was unsure of, or else a mark that they could not be read."""
    doubtful = {key: ink for key, (ink, lines) in runs.items() if may_be_other_script(ink, lines)}
    asked = list(doubtful)[:_MOST_DOUBTFUL] if doubtful and tesseract.is_available() else []
    second = dict(zip(asked, tesseract.read_lines([doubtful[key] for key in asked]), strict=True)) if asked else {}
    better = {key: [line] for key, line in second.items() if line}
    unread = {key: ink for key, ink in doubtful.items() if key not in better and is_unreadable(*runs[key])}
    # A few among many lines that read well are rows of icons.
    if len(unread) >= _LEAST_UNREAD * sum(bool(lines) for _, lines in runs.values()):
        for key, ink in unread.items():
            better[key] = [Line((Word(UNREAD_TEXT, Box(0, 0, ink.shape[1], ink.shape[0])),), 0.0, (False,))]
    return better


def _with_text_in_pictures(layout: Layout, image: Pixels, ink: Pixels) -> Layout:
    """Text on a photograph has no smooth ground to be lifted from, so the detector looks for it."""
    for picture in layout.pictures:
        for found in engine.detect(picture.crop(image)):
            box = found.moved(picture.x, picture.y)
            # Where there is no ink, the picture is hidden or lies under a panel.
            if np.count_nonzero(box.crop(ink)) > box.area / 3:
                crop = box.crop(image)
                layout.runs.append((box, contrast(crop, typical(np.concatenate([crop[0], crop[-1]])))))
    return layout
