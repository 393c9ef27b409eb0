"""A picture of part of the screen that is kept current by capturing only where something was drawn."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from truehand.geometry import Box, Pixels
from truehand.platforms.base import Platform
from truehand.sight.regions import changed_regions, clustered

_CHECK_SECONDS = 0.25
"""Some graphics drivers draw without a report, so the whole picture is compared this often."""
_POLL_SECONDS = 0.008
_NOISE = 4
"""Chromium rounds the corners of its controls a little differently each time that it draws them."""


class Frame(NamedTuple):
    area: Box
    pixels: Pixels

    def at(self, box: Box) -> Pixels:
        return box.within(self.area).crop(self.pixels)


class LiveFrame:
    """Where the platform does not report drawing, everything is captured each time."""

    def __init__(self, platform: Platform, area: Box) -> None:
        self._screen, self._damage = platform.screen, platform.damage
        self._mark = self._damage.since(None)[0] if self._damage else 0
        self._is_reported = self._damage is not None
        self.area = area
        self.frame = Frame(area, self._screen.capture(area))
        self._current = area
        self._checked = self._updated = time.monotonic()

    def update(self, within: Box) -> Iterator[Frame]:
        """Each part of `within` that may have changed. `frame` has its old pixels until the next is asked for."""
        within = within.intersect(self.area)
        mark, drawn = self._mark, None
        if self._damage:
            self._mark, drawn = self._damage.since(mark)
        self._is_reported = drawn is not None
        was_current, self._current = self._current.encloses(within), within
        self._updated = time.monotonic()
        if drawn is not None and was_current and self._updated - self._checked < _CHECK_SECONDS:
            parts = clustered([part for box in drawn if (part := box.intersect(within)).area])
            for part in parts:
                patch = Frame(part, self._screen.capture(part))
                yield patch
                self.frame.at(part)[:] = patch.pixels
        elif within.area:
            self._checked = self._updated
            patch = Frame(within, self._screen.capture(within))
            if drawn is not None and was_current:
                self._check_reports(mark, patch)
            yield patch
            if within == self.area:
                self.frame = patch
            else:
                self.frame.at(within)[:] = patch.pixels

    def changes(self, skipped: Sequence[Box] = ()) -> list[Box]:
        """Where the pixels differ from those of the last update."""
        return [
            region.moved(area.x, area.y)
            for area, pixels in self.update(self.area)
            for region in changed_regions(self.frame.at(area), pixels, [b.within(area) for b in skipped], noise=_NOISE)
        ]

    def wait(self, timeout: float) -> None:
        """Until something may have been drawn since the last update, or for `timeout`."""
        pause = _POLL_SECONDS
        if self._damage and self._is_reported:
            self._damage.wait(self._mark, timeout)
            # An animation is looked at no more often than it would be by polling.
            pause = min(timeout, self._updated + _POLL_SECONDS - time.monotonic())
        time.sleep(max(0.0, pause))

    def _check_reports(self, mark: int, patch: Frame) -> None:
        assert self._damage
        # Asked again, as the capture may hold what was drawn a moment before it.
        _, drawn = self._damage.since(mark)
        reported = [box.within(patch.area) for box in drawn or ()]
        if drawn is not None and changed_regions(self.frame.at(patch.area), patch.pixels, reported):
            self._damage.distrust()
