"""Splits a picture into panels, the smooth areas that things are drawn on, and lifts the ink off each.

Interfaces are drawn, not photographed. Their flat backgrounds give exact boxes in milliseconds, where a text
detector takes most of a second and misses lone digits, empty fields and shapes.
"""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from truehand.geometry import Box, Pixels
from truehand.sight.pixels.colours import Colour, by_strips, contrast, strongest, typical
from truehand.sight.pixels.shapes import filled

_SMOOTH = 7
"""The largest step between neighbouring pixels of one panel."""
FAINTEST_INK = 28
_MIN_WIDTH, _MIN_HEIGHT = 20, 11
_MAX_BORDER = 6
_GLYPH_SIZE = 100
"""Up to this size, a smooth area may be just a stroke of a large letter."""
_SQUARE = np.ones((2, 2), np.uint8)


@dataclass(eq=False, slots=True)
class Panel:
    box: Box
    """Without its border."""
    colour: Colour
    smooth: Pixels
    """1 where the background shows."""
    outline: Pixels | None = None
    """1 within it; None when it fills its box."""
    shaded: bool = False
    is_highlight: bool = False
    """A bare block that letters fill from end to end. They are read with the rest of their line."""
    borders: tuple[int, int, int, int] = (0, 0, 0, 0)
    """Their thickness: left, top, right, bottom."""
    parent: Panel | None = None
    inner: list[Panel] = field(default_factory=list)
    """Every smaller panel that reaches into its box."""

    @property
    def children(self) -> list[Panel]:
        """The inner panels that are read by themselves."""
        return [other for other in self.inner if not other.is_highlight]

    @property
    def frame(self) -> Box:
        """With its border, evenly, so that a shadow or a neighbour's border does not shift the centre."""
        left, top, right, bottom = self.borders
        across, down = (side if side <= 3 else 1 for side in (min(left, right), min(top, bottom)))
        x, y, width, height = self.box
        return Box(x - across, y - down, width + 2 * across, height + 2 * down)

    @property
    def footprint(self) -> Box:
        left, top, right, bottom = self.borders
        return Box.from_edges(self.box.x - left, self.box.y - top, self.box.right + right, self.box.bottom + bottom)


def find_panels(pixels: Pixels, hidden: Sequence[Box]) -> list[Panel]:
    """Largest first. The first is the whole picture."""
    steps = by_strips(pixels, lambda rows: _steps(pixels, rows))
    cells = (steps <= _SMOOTH).view(np.uint8)
    labels, stats = _regions(cells, hidden)
    if ruled := _ruled_area(stats):
        # Faint rulings, as on a chart or a drawing board, are part of the background.
        ruled.crop(cells)[:] = ruled.crop(steps) <= FAINTEST_INK
        del labels
        labels, stats = _regions(cells, hidden)
    del steps, cells
    roomy = (stats[:, 2] >= _MIN_WIDTH) & (stats[:, 3] >= _MIN_HEIGHT)

    found: dict[Box, Panel] = {}
    is_ground = np.zeros(len(stats), bool)
    for label in np.flatnonzero(roomy[1:]) + 1:
        x, y, width, height, area = stats[label].tolist()
        if area < 3 * (width + height):
            continue  # A thick border.
        box = Box.from_edges(max(0, x - 1), max(0, y - 1), x + width, y + height)
        smooth = np.asarray(cv2.dilate((box.crop(labels) == label).view(np.uint8), _SQUARE, anchor=(0, 0)), np.uint8)
        if panel := _panel(box, smooth, box.crop(pixels)):
            panel = _across_caret(panel, pixels)
            found[panel.box] = panel
            is_ground[label] = True
    for panel in found.values():
        panel.borders = _borders(panel.box, labels, is_ground)

    panels = sorted(found.values(), key=lambda panel: -panel.box.area)
    whole = Box(0, 0, pixels.shape[1], pixels.shape[0])
    if not panels or panels[0].box != whole or panels[0].outline is not None:
        colour = typical(pixels[::8, ::8].reshape(-1, 4))
        panels.insert(0, Panel(whole, colour, np.zeros(pixels.shape[:2], np.uint8)))
    _nest(panels)
    for panel in panels[1:]:
        panel.is_highlight = not panel.inner and _is_highlight(panel, pixels)
    return [panel for panel in panels if not panel.is_highlight]


def lift_ink(panel: Panel, pixels: Pixels, hidden: Sequence[Box]) -> Pixels:
    """How strongly each pixel in the panel's box stands out from its background; 0 under whatever lies on top."""
    image = panel.box.crop(pixels)
    if panel.shaded:
        ink = by_strips(image, lambda rows: _shaded_contrast(image[rows], panel.smooth[rows]))
    else:
        ink = contrast(image, panel.colour)
    if panel.outline is not None:
        ink *= np.asarray(cv2.erode(panel.outline, np.ones((5, 5), np.uint8), borderValue=0), np.uint8)
    for other in panel.inner:
        if other.is_highlight and other.parent is panel:
            other.box.within(panel.box).crop(ink)[:] = contrast(other.box.crop(pixels), other.colour)
        elif other.outline is not None and min(other.box.width, other.box.height) > _GLYPH_SIZE:
            # The corners of a large round or slanted thing's box may hold other things.
            shared = other.box.intersect(panel.box)
            cover = cv2.dilate(other.outline, np.ones((7, 7), np.uint8))
            shared.within(panel.box).crop(ink)[shared.within(other.box).crop(cover) > 0] = 0
            for edge in other.footprint.minus(other.box):
                edge.within(panel.box).crop(ink)[:] = 0
        else:
            other.footprint.within(panel.box).crop(ink)[:] = 0
    for box in hidden:
        box.within(panel.box).crop(ink)[:] = 0
    return ink


def _steps(pixels: Pixels, rows: slice) -> Pixels:
    """The range of colour in each cell: four neighbouring pixels, named by the one at the bottom right."""
    above = min(1, rows.start)
    return strongest(cv2.morphologyEx(pixels[rows.start - above : rows.stop], cv2.MORPH_GRADIENT, _SQUARE))[above:]


def _regions(cells: Pixels, hidden: Sequence[Box]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each cell's label, and each label's x, y, width, height and area."""
    for box in hidden:
        box.crop(cells)[:] = 0
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cells, connectivity=4)
    return np.asarray(labels, np.int32), np.asarray(stats, np.int32)


def _ruled_area(stats: NDArray[np.int32]) -> Box | None:
    """Where empty tiles of one size repeat both across and down, and as far on as things may cover them."""
    empty = stats[(stats[:, 4] == stats[:, 2] * stats[:, 3]) & (stats[:, 2] >= 8) & (stats[:, 3] >= 8)]
    tiles = {Box(*row[:4]) for row in empty.tolist()}
    repeated = [
        tile
        for tile in tiles
        if any(tile.moved(tile.width + rule, 0) in tiles for rule in (2, 3, 4))
        or any(tile.moved(0, tile.height + rule) in tiles for rule in (2, 3, 4))
    ]
    if len({tile.x for tile in repeated}) < 2 or len({tile.y for tile in repeated}) < 2:
        return None
    size = statistics.mode((tile.width, tile.height) for tile in repeated)
    return Box.around(tile for tile in tiles if (tile.width, tile.height) == size).grown(3 * min(size))


def _panel(box: Box, smooth: Pixels, image: Pixels) -> Panel | None:
    outline = None if smooth[[0, 0, -1, -1], [0, -1, 0, -1]].all() else _hull(smooth)
    if not _is_ground(box, smooth, box.area if outline is None else cv2.countNonZero(outline)):
        return None
    stride = max(1, min(box.width, box.height) // 24)
    samples = image[::stride, ::stride][smooth[::stride, ::stride] > 0]
    if not len(samples):
        samples = image[smooth > 0]
    colour = typical(samples)
    spread = contrast(samples[None], colour)
    shaded = bool(spread.max() > 20 and (spread > 4).mean() > 0.15)
    return Panel(box, colour, smooth, outline, shaded)


def _is_ground(box: Box, smooth: Pixels, extent: int) -> bool:
    """The stroke of a large letter is smooth too, and so is a toggle or a dot."""
    showing = cv2.countNonZero(smooth)
    if box.height < 16 and extent < box.area and showing > 0.98 * extent:
        return False  # The track of a slider.
    if box.height > _GLYPH_SIZE or box.width > 3 * box.height:
        return box.height > _GLYPH_SIZE or showing > (0.25 if extent > 0.9 * box.area else 0.7) * extent
    enclosed = cv2.countNonZero(filled(smooth))
    if box.width >= 1.5 * box.height:
        is_boxy = extent > 0.93 * box.area
        return (
            showing > 0.45 * extent
            and (extent == box.area or enclosed > 0.9 * extent)
            and (is_boxy or showing < enclosed)
        )
    bears_something = showing < enclosed
    return (
        bears_something and enclosed > 0.92 * extent and showing > (0.72 if extent > 0.92 * box.area else 0.85) * extent
    )


def _across_caret(panel: Panel, pixels: Pixels) -> Panel:
    """The whole of a snug field that a caret or a selection cuts in two, leaving it one row of pixels."""
    box = panel.box
    if box.height > _GLYPH_SIZE / 2 or panel.outline is not None:
        return panel
    differs = (pixels[[box.y, box.bottom - 1], :, :3] != panel.colour).any(axis=2).all(axis=0)
    before, after = np.flatnonzero(differs[: box.x]), np.flatnonzero(differs[box.right :])
    if not (len(before) and len(after)):
        return panel
    whole = Box.from_edges(int(before[-1]) + 1, box.y, box.right + int(after[0]), box.bottom)
    if whole == box:
        return panel
    return Panel(whole, panel.colour, (contrast(whole.crop(pixels), panel.colour) == 0).view(np.uint8))


def _is_highlight(panel: Panel, pixels: Pixels) -> bool:
    box, parent = panel.box, panel.parent
    if parent is None or not 12 <= box.height <= 48 or not parent.box.grown(-1).encloses(box):
        return False
    is_bare = (pixels[[box.y - 1, box.bottom], box.center.x, :3] == parent.colour).all()
    inked = panel.smooth.min(axis=0) == 0
    return bool(is_bare and inked[:3].any() and inked[-3:].any() and panel.smooth[0].mean() > 0.95)


def _hull(mask: Pixels) -> Pixels:
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    hull = np.zeros_like(mask)
    cv2.fillConvexPoly(hull, cv2.convexHull(np.concatenate(contours)), 1)
    return hull


def _borders(box: Box, labels: NDArray[np.int32], is_ground: NDArray[np.bool_]) -> tuple[int, int, int, int]:
    """How many pixels lie between each side and the next panel."""
    rows = slice(box.y + box.height // 3, box.bottom - box.height // 3)
    columns = slice(box.x + box.width // 4, box.right - box.width // 4)
    reach = _MAX_BORDER + 1
    outwards = (
        labels[rows, max(0, box.x - reach) : box.x][:, ::-1].T,
        labels[max(0, box.y - reach) : box.y, columns][::-1],
        labels[rows, box.right + 1 : box.right + 1 + reach].T,
        labels[box.bottom + 1 : box.bottom + 1 + reach, columns],
    )
    thickness = []
    for side in outwards:
        reached = np.flatnonzero(is_ground[side].mean(axis=1) > 0.3)
        thickness.append(int(reached[0]) if len(reached) else min(2, len(side)))
    left, top, right, bottom = thickness
    # With no border above or below, what lies beside it is a neighbour's letters.
    return (left, top, right, bottom) if top or bottom else (0, 0, 0, 0)


def _nest(panels: list[Panel]) -> None:
    edges = np.array([(p.box.x, p.box.y, p.box.right, p.box.bottom) for p in panels])
    for index, panel in enumerate(panels):
        box, later = panel.box, edges[index + 1 :]
        overlap = (later[:, 0] < box.right) & (later[:, 2] > box.x) & (later[:, 1] < box.bottom) & (later[:, 3] > box.y)
        panel.inner = [panels[index + 1 + offset] for offset in np.flatnonzero(overlap)]
        for other in panel.inner:
            if box.encloses(other.box):
                other.parent = panel


def _shaded_contrast(image: Pixels, smooth: Pixels) -> Pixels:
    """On a gradient, the background behind a pixel is the nearest that shows in its row."""
    shown = np.where(
        smooth, np.arange(smooth.shape[1], dtype=np.int16), smooth.argmax(axis=1).astype(np.int16)[:, None]
    )
    nearest = np.maximum.accumulate(shown, axis=1)
    whole_pixels = image.view(np.uint32)[..., 0]
    ground = np.take_along_axis(whole_pixels, nearest, axis=1).view(np.uint8).reshape(image.shape)
    return strongest(cv2.absdiff(image, ground))
