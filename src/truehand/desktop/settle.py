"""Watches pixels after input, until the screen is quiet. On X11 it sleeps until the server reports drawing.

A caret, a spinner or a video never stops, and must neither hold an action up nor pass for its effect.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from truehand.desktop.session import Session
from truehand.geometry import Box
from truehand.platforms.base import Window
from truehand.sight import stack
from truehand.sight.frames import Frame, LiveFrame
from truehand.sight.regions import changed_regions, is_caret, is_flat

QUIET = 0.04
"""Without a change for this long, and with its app idle, a window has settled."""
REACTION = 0.25
"""An idle app that has shown nothing for this long is taken to have ignored the input."""
COMMAND_REACTION = 0.8
"""The same for a button or Enter, which should do something. GTK's Save dialog acts on Enter after half a second."""
MOTION = 1.5
"""The longest wait for an animation."""
WORK = 5.0
"""The longest wait for an app that is at work on the input."""
SMALL = 72
"""The longest side of what may be a spinner."""
_SMALL_SHARE = 0.1
"""A larger part of the window that changes is likely to be a scroll or a transition that has only begun."""
_LONGEST_NAP = 0.02
"""A stop, a change of focus and the caller's own test draw nothing, so they are looked for this often."""
_SLICE = 0.2


@dataclass(slots=True)
class _Spot:
    """A place that has changed."""

    box: Box
    last: float
    before_input: bool = False
    hits: int = 1
    longest_gap: float = 0.0

    @property
    def is_small(self) -> bool:
        return max(self.box.width, self.box.height) <= SMALL

    @property
    def is_animated(self) -> bool:
        return self.hits >= 3 if self.before_input else self.is_small and self.hits >= 4

    def is_alive(self, now: float) -> bool:
        """A fade has an end; a spinner is still going."""
        return now - self.last < 2.5 * self.longest_gap + QUIET


class Watch:
    """Only the app that gets the input is watched, and new windows: what other apps draw is not our doing."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._desktop = Box.around(monitor.box for monitor in session.platform.screen.monitors())
        self._window: Window | None = None
        self._windows = session.sight.windows()
        self._known = {window.id for window in self._windows}
        self._screen = LiveFrame(session.platform, self._desktop)
        self._baseline = self._screen.frame
        self._area = self._desktop
        """Around all that is watched."""
        self._drawn = Box(0, 0, 0, 0)
        """Around all that may have changed since the baseline."""
        self._sampled = self._last_event = self._sent = time.monotonic()
        self._spots: list[_Spot] = []
        self._ignored: list[Box] = []
        self._work_limit = WORK
        self.is_busy = False
        self.is_moving = False

    def follow(self, window: Window | None, ignoring: Iterable[Box]) -> None:
        """Call before input. What has changed since the last look was moving by itself."""
        self._window = window
        self._ignored += ignoring
        # An app that is never idle is not made so by waiting.
        self._work_limit = WORK if self._wait_idle(2 * _SLICE) else _SLICE
        is_recent = time.monotonic() - self._sampled < 1
        self._sample(before_input=is_recent)

    def set_baseline(self) -> None:
        self._baseline = Frame(self._desktop, self._screen.frame.pixels.copy())
        self._drawn = Box(0, 0, 0, 0)
        self._sent = self._sampled
        self._spots = [spot for spot in self._spots if spot.before_input or spot.is_animated]

    def settle(self, *, motion: float = MOTION, since: float | None = None) -> None:
        """`since` is when the input ended, if that was not just now."""
        self._watch(lambda spot: QUIET, QUIET, motion, lambda: False, since)

    def await_first_paint(self, since: float) -> bool:
        """Wait until the app has drawn something small and is idle. False if it has not, or if more is going on."""

        def drawn() -> int:
            self._sample()
            return sum(spot.box.area for spot in self._spots if spot.last > since and not spot.before_input)

        def is_idle() -> bool:
            return self._wait_idle(since + self._work_limit - time.monotonic())

        if not is_idle():
            return False
        while not drawn():
            if (left := since + QUIET - time.monotonic()) <= 0:
                return False
            self._screen.wait(left)
        return is_idle() and drawn() < _SMALL_SHARE * self._area.area and self._last_event < since

    def linger(self, reaction: float, is_answered: Callable[[], bool]) -> None:
        """Nothing clear has happened yet. Give a slow effect time to show, and a spinner time to prove itself one."""
        self._watch(lambda spot: REACTION if spot.is_small else QUIET, reaction - QUIET, MOTION, is_answered)

    def is_calm(self) -> bool:
        return self._is_quiet(lambda spot: QUIET) and (self.is_busy or self._wait_idle(0.01))

    def has_news(self) -> bool:
        return self._has_changed_since(self._sent)

    def has_changed(self) -> bool:
        """Since the last sample."""
        last = self._sampled
        self._sample()
        return self._has_changed_since(last)

    def _has_changed_since(self, moment: float) -> bool:
        return self._last_event > moment or any(spot.last > moment for spot in self._spots)

    def effects(self) -> list[Box]:
        """Where the screen differs from the baseline, apart from what moves by itself."""
        spinners = [
            spot.box
            for spot in self._spots
            if spot.is_animated
            and spot.is_alive(self._sampled)
            # One that was not there before is an effect.
            and (spot.before_input or not is_flat(self._baseline.at(spot.box)))
        ]
        # The two ends of a turning arc may have begun as spots of their own.
        parts = [spot.box for spot in self._spots if spot.is_small and any(map(spot.box.grown(4).overlaps, spinners))]
        now = Frame(self._drawn, self._screen.frame.at(self._drawn))
        return self._differences(self._baseline, now, [box.grown(4) for box in (*spinners, *parts)])

    def _watch(
        self,
        quiet: Callable[[_Spot], float],
        at_least: float,
        motion: float,
        is_answered: Callable[[], bool],
        since: float | None = None,
    ) -> None:
        start = since or time.monotonic()
        self.is_busy = not self._wait_idle(start + self._work_limit - time.monotonic())
        # Time that the app spent working is no part of an animation.
        calm_from = time.monotonic()
        while not is_answered():
            self._session.checkpoint()
            self._sample()
            if self._is_quiet(quiet) and self._sampled - start >= at_least:
                if self.is_busy or self._wait_idle(0.03):
                    # It may have drawn while finishing.
                    self._sample()
                    if self._is_quiet(quiet):
                        break
                    continue
                self.is_busy = not self._wait_idle(self._work_limit - (time.monotonic() - start))
                calm_from = self._last_event = time.monotonic()
            if time.monotonic() - calm_from > motion or time.monotonic() - start > self._work_limit + motion:
                break
            quiet_at = max(start + at_least, self._last_event + QUIET, *(spot.last + QUIET for spot in self._spots))
            left = quiet_at - time.monotonic()
            self._screen.wait(min(left, _LONGEST_NAP) if quiet_at > self._sampled else _LONGEST_NAP)
        self.is_moving = not self._is_quiet(lambda spot: QUIET)

    def _is_quiet(self, quiet: Callable[[_Spot], float]) -> bool:
        # A spinner that has missed a beat is given the time to go on, or it would seem to have been stopped.
        now = self._sampled
        return now - self._last_event >= QUIET and all(
            (spot.is_animated and spot.is_alive(now)) or now - spot.last >= quiet(spot) for spot in self._spots
        )

    def _wait_idle(self, timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        # When a dialog closes, the work goes on in the window that is left.
        ids = {window.id for window in self._windows}
        window = self._window if self._window and self._window.id in ids else stack.active(self._windows)
        while window and not self._session.platform.windows.wait_idle(window, max(0.01, min(_SLICE, timeout))):
            self._session.checkpoint()
            if time.monotonic() >= deadline:
                return False
        return True

    def _sample(self, *, before_input: bool = False) -> None:
        windows = self._session.connection.sight.windows()
        has_moved = _layout(windows) != _layout(self._windows)
        self._ignored += [w.frame for w in windows if w.kind == "tooltip" and w.frame not in self._ignored]
        self._windows = windows
        regions, now = self._changes(), time.monotonic()
        if has_moved:
            self._last_event = now
        touched: list[_Spot] = []
        for region in regions:
            spot = next((spot for spot in self._spots if _is_same_place(spot.box, region)), None)
            if spot is None:
                spot = _Spot(region, now, before_input)
                self._spots.append(spot)
            elif not any(spot is other for other in touched):
                spot.longest_gap, spot.last, spot.hits = max(spot.longest_gap, now - spot.last), now, spot.hits + 1
            spot.box = Box.around((spot.box, region))
            touched.append(spot)
        self._sampled = now
        if self._window and not before_input and not all(spot.is_animated for spot in touched):
            self._session.connection.sight.trees.catch_up(self._window)

    def _changes(self) -> list[Box]:
        """Only in what is watched, so that a sample costs by the size of the app and not of the screen."""
        boxes = [part for box, _ in self._watched() if (part := box.intersect(self._desktop)).area]
        self._area = Box.around(boxes or [self._area])
        regions = []
        for patch in self._screen.update(self._area):
            regions += self._differences(self._screen.frame, patch, [])
            self._drawn = Box.around((self._drawn, patch.area)) if self._drawn.area else patch.area
        return regions

    def _differences(self, old: Frame, new: Frame, also_ignored: list[Box]) -> list[Box]:
        found = []
        for box, covers in self._watched():
            area = box.intersect(old.area).intersect(new.area)
            if not area.area:
                continue
            before, after = old.at(area), new.at(area)
            skipped = [other.within(area) for other in (*covers, *self._ignored, *also_ignored)]
            for region in changed_regions(before, after, skipped):
                if not is_caret(region.crop(before), region.crop(after)):
                    found.append(region.moved(area.x, area.y))
        return found

    def _watched(self) -> list[tuple[Box, list[Box]]]:
        """Each watched area, with what lies over it."""
        mine = self._window
        if mine is None:
            return [
                (self._desktop, [window.frame for window in stack.showing(self._windows) if window.id in self._known])
            ]
        return [
            (window.box, [over.frame for over in stack.above(self._windows, window)])
            for window in stack.showing(self._windows)
            if window.id == mine.id or window.id not in self._known or (mine.pid and window.pid == mine.pid)
        ]


def await_quiet(session: Session) -> None:
    """Wait for the active window to settle, after input that did not wait for it."""
    watch = Watch(session)
    watch.follow(stack.active(session.sight.windows()), ())
    watch.settle()


def _is_same_place(spot: Box, region: Box) -> bool:
    """A page that changes around a spinner is not that spinner."""
    return spot.grown(16).overlaps(region) and region.area <= max(4 * spot.area, SMALL * SMALL)


def _layout(windows: Sequence[Window]) -> list[tuple[int, Box, bool]]:
    return [(window.id, window.box, window.active) for window in stack.showing(windows)]
