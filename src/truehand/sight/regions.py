"""Where two pictures of the same area differ."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from truehand.geometry import Box, Pixels

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_GAP = 12  # Changes closer than this are one region.
_MOST = 64
_MOST_CLUSTERS = 16
_MOST_NOISE = 50_000
_CARET_WIDTH = 4
_CARET_HEIGHTS = range(7, 96)


def changed_regions(old: Pixels, new: Pixels, skipped: Iterable[Box] = (), *, noise: int = 0) -> list[Box]:
    """A few pixels that differ by no more than `noise` levels are no change."""
    differs = _differs(old, new)
    if not differs.any():
        return []
    for box in skipped:
        box.crop(differs)[:] = False
    if noise:
        _drop_noise(differs, old, new, noise)
    regions = []
    for top, bottom in _runs(differs.any(axis=1)):
        band = differs[top:bottom]
        for left, right in _runs(band.any(axis=0)):
            for first, last in _runs(band[:, left:right].any(axis=1)):
                regions.append(Box.from_edges(left, top + first, right, top + last))
    return regions if len(regions) <= _MOST else [Box.around(regions)]


def clustered(boxes: Sequence[Box]) -> list[Box]:
    """A few boxes that hold all of these, and that are apart by more than the changes of one region are."""
    clusters: list[Box] = []
    for box in boxes:
        while near := [other for other in clusters if other.grown(_GAP).overlaps(box)]:
            clusters = [other for other in clusters if other not in near]
            box = Box.around((box, *near))
        clusters.append(box)
        if len(clusters) > _MOST_CLUSTERS:
            return [Box.around(boxes)]
    return clusters


def is_caret(old: Pixels, new: Pixels) -> bool:
    """A thin upright bar, or a terminal's solid block."""
    height, width = old.shape[:2]
    if height not in _CARET_HEIGHTS:
        return False
    return width <= _CARET_WIDTH or (width < 0.7 * height and is_flat(old) and is_flat(new))


def is_flat(pixels: Pixels) -> bool:
    return not _differs(pixels, pixels[:1, :1]).any()


def _differs(old: Pixels, new: Pixels) -> NDArray[np.bool_]:
    # One comparison a pixel instead of four.
    differs: NDArray[np.bool_] = old.view("uint32")[..., 0] != new.view("uint32")[..., 0]
    return differs


def _drop_noise(differs: NDArray[np.bool_], old: Pixels, new: Pixels, noise: int) -> None:
    import numpy as np

    if np.count_nonzero(differs) <= _MOST_NOISE:
        at = np.divmod(np.flatnonzero(differs), differs.shape[1])
        differs[at] = np.abs(old[at][:, :3].astype(np.int16) - new[at][:, :3]).max(axis=1, initial=0) > noise


def _runs(flags: NDArray[np.bool_] | np.bool_) -> list[tuple[int, int]]:
    import numpy as np

    places = np.flatnonzero(flags)
    if not places.size:
        return []
    breaks = np.flatnonzero(np.diff(places) > _GAP)
    starts, ends = places[np.r_[0, breaks + 1]], places[np.r_[breaks, -1]] + 1
    return list(zip(starts.tolist(), ends.tolist(), strict=True))
