"""Displays and capture, at their full Retina resolution."""

import threading
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from Quartz import (
    CGDisplayBounds,
    CGDisplayCopyDisplayMode,
    CGDisplayModeGetPixelWidth,
    CGDisplayModeGetWidth,
    CGGetActiveDisplayList,
    CGSessionCopyCurrentDictionary,
)  # fmt: skip

from truehand import threads
from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels
from truehand.platforms.base import Monitor
from truehand.platforms.macos import privacy
from truehand.platforms.macos.capture import CAPTURE_SECONDS, LATE, DisplayCapture
from truehand.platforms.macos.layout import Display, Layout

_MAX_DISPLAYS = 32
# Captures that overlap in one process can stall each other. One that is past its deadline still holds this.
_capturing = threading.Lock()


def session() -> Mapping[str, Any] | None:
    details: Mapping[str, Any] | None = CGSessionCopyCurrentDictionary()
    return details


def current_layout() -> Layout:
    """The main display comes first."""
    _, ids, _ = CGGetActiveDisplayList(_MAX_DISPLAYS, None, None)
    displays: dict[Box, Display] = {}
    for display in ids or ():
        (x, y), (width, height) = CGDisplayBounds(display)
        points = Box(int(x), int(y), int(width), int(height))
        mode = CGDisplayCopyDisplayMode(display)
        scale = CGDisplayModeGetPixelWidth(mode) / CGDisplayModeGetWidth(mode) if mode else 1.0
        # A mirror has the same bounds as what it mirrors.
        displays.setdefault(points, Display(display, points, scale))
    if not displays:
        raise TruehandError("unavailable", "macOS reports no display that is awake. Wake it, or connect one.")
    return Layout(list(displays.values()))


class MacScreen:
    def __init__(self) -> None:
        self._displays = DisplayCapture()

    def monitors(self) -> list[Monitor]:
        layout = current_layout()
        return [Monitor(f"display-{each.id}", layout.pixels(each), each.scale) for each in layout.displays]

    def capture(self, box: Box) -> Pixels:
        privacy.require_screen_recording()
        if not _capturing.acquire(timeout=CAPTURE_SECONDS):
            raise TruehandError("timeout", LATE)
        return threads.with_timeout(partial(self._capture_and_unlock, box), CAPTURE_SECONDS, LATE)

    def locked(self) -> bool:
        details = session() or {}
        return bool(details.get("CGSSessionScreenIsLocked") or not details.get("kCGSSessionOnConsoleKey"))

    def _capture_and_unlock(self, box: Box) -> Pixels:
        try:
            layout = current_layout()
            picture = np.zeros((box.height, box.width, 4), np.uint8)
            for display in layout.displays:
                part = box.intersect(layout.pixels(display))
                if part.area:
                    points = layout.points_around(display, part)
                    covered = layout.box_to_pixels(points)
                    grabbed = self._displays.grab(display, points, covered)
                    part.within(box).crop(picture)[:] = part.within(covered).crop(grabbed)
            return picture
        finally:
            _capturing.release()
