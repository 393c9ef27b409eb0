"""Displays and capture, at their full Retina resolution."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from Quartz import (
    CGDataProviderCopyData,
    CGDisplayBounds,
    CGDisplayCopyDisplayMode,
    CGDisplayModeGetPixelWidth,
    CGDisplayModeGetWidth,
    CGGetActiveDisplayList,
    CGImageGetBitmapInfo,
    CGImageGetBitsPerPixel,
    CGImageGetBytesPerRow,
    CGImageGetDataProvider,
    CGImageGetHeight,
    CGImageGetWidth,
    CGSessionCopyCurrentDictionary,
    CGWindowListCreateImage,
    kCGBitmapByteOrder32Little,
    kCGBitmapByteOrderMask,
    kCGNullWindowID,
    kCGWindowImageBestResolution,
    kCGWindowListOptionOnScreenOnly,
)  # fmt: skip

from truehand import threads
from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels
from truehand.platforms.base import Monitor
from truehand.platforms.macos import privacy
from truehand.platforms.macos.layout import Display, Layout

_MAX_DISPLAYS = 32
_CAPTURE_SECONDS = 5.0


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
    def monitors(self) -> list[Monitor]:
        layout = current_layout()
        return [Monitor(f"display-{each.id}", layout.pixels(each), each.scale) for each in layout.displays]

    def capture(self, box: Box) -> Pixels:
        privacy.require_screen_recording()
        late = "macOS gave no picture in time. Answer any Screen Recording prompt that it shows."
        return threads.with_timeout(partial(_capture, box), _CAPTURE_SECONDS, late)

    def locked(self) -> bool:
        details = session() or {}
        return bool(details.get("CGSSessionScreenIsLocked") or not details.get("kCGSSessionOnConsoleKey"))


def _capture(box: Box) -> Pixels:
    layout = current_layout()
    picture = np.zeros((box.height, box.width, 4), np.uint8)
    for display in layout.displays:
        part = box.intersect(layout.pixels(display))
        if part.area:
            points = layout.points_around(display, part)
            covered = layout.box_to_pixels(points)
            part.within(box).crop(picture)[:] = part.within(covered).crop(_grab(points, covered))
    return picture


def _grab(points: Box, pixels: Box) -> Pixels:
    rect = ((points.x, points.y), (points.width, points.height))
    image = CGWindowListCreateImage(
        rect, kCGWindowListOptionOnScreenOnly, kCGNullWindowID, kCGWindowImageBestResolution
    )
    if image is None:
        raise TruehandError("unavailable", "macOS gave no picture. Unlock the screen, and run `truehand grant`.")
    byte_order = CGImageGetBitmapInfo(image) & kCGBitmapByteOrderMask
    if CGImageGetBitsPerPixel(image) != 32 or byte_order != kCGBitmapByteOrder32Little:
        raise TruehandError("unavailable", "This display's pixels are not 8-bit colour. Turn off High Dynamic Range.")
    data = CGDataProviderCopyData(CGImageGetDataProvider(image))
    shape = (CGImageGetHeight(image), CGImageGetWidth(image), 4)
    # Rows are padded.
    picture: Pixels = np.ndarray(shape, np.uint8, data, strides=(CGImageGetBytesPerRow(image), 4, 1))
    if shape[:2] != (pixels.height, pixels.width):
        import cv2

        # Beside a Retina display, a plain one can come back at double size.
        picture = np.asarray(cv2.resize(picture, (pixels.width, pixels.height), interpolation=cv2.INTER_AREA), np.uint8)
    return picture
