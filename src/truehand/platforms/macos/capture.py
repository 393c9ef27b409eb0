"""A picture of part of one display: by ScreenCaptureKit from macOS 14, and by the window server's older call before."""

import importlib
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

import numpy as np
from objc import autorelease_pool
from Quartz import (
    CGDataProviderCopyData,
    CGImageGetBitmapInfo,
    CGImageGetBitsPerPixel,
    CGImageGetBytesPerRow,
    CGImageGetDataProvider,
    CGImageGetHeight,
    CGImageGetWidth,
    CGWindowListCreateImage,
    kCGBitmapByteOrder32Little,
    kCGBitmapByteOrderMask,
    kCGColorSpaceSRGB,
    kCGNullWindowID,
    kCGWindowImageBestResolution,
    kCGWindowListOptionOnScreenOnly,
)  # fmt: skip

from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels
from truehand.platforms.macos.layout import Display

CAPTURE_SECONDS = 5.0
LATE = "macOS gave no picture in time. Answer any Screen Recording prompt that it shows."
_BGRA = int.from_bytes(b"BGRA")


class DisplayCapture:
    """For one thread at a time."""

    def __init__(self) -> None:
        self._kit = _screen_capture_kit()
        self._filters: dict[Display, Any] = {}

    def grab(self, display: Display, points: Box, pixels: Box) -> Pixels:
        """What shows in `points`, at the size of `pixels`."""
        with autorelease_pool():
            if self._kit:
                return _as_array(self._screenshot(display, points, pixels), pixels)
            options = (kCGWindowListOptionOnScreenOnly, kCGNullWindowID, kCGWindowImageBestResolution)
            return _as_array(CGWindowListCreateImage(_rect(points), *options), pixels)

    def _screenshot(self, display: Display, points: Box, pixels: Box) -> Any:
        settings = self._kit.SCStreamConfiguration.alloc().init()
        settings.setSourceRect_(_rect(points.within(display.points)))
        settings.setWidth_(pixels.width)
        settings.setHeight_(pixels.height)
        settings.setPixelFormat_(_BGRA)
        settings.setColorSpaceName_(kCGColorSpaceSRGB)
        settings.setShowsCursor_(False)
        # Taken out while in use, so that one that fails is made afresh.
        content = self._filters.pop(display, None) or self._filter(display)
        take = self._kit.SCScreenshotManager.captureImageWithFilter_configuration_completionHandler_
        image = _completed(take, content, settings)
        self._filters[display] = content
        return image

    def _filter(self, display: Display) -> Any:
        """Listing what can be shared asks about every window, so the result is kept."""
        shareable = _completed(self._kit.SCShareableContent.getShareableContentWithCompletionHandler_)
        for offered in shareable.displays():
            if offered.displayID() == display.id:
                blank = self._kit.SCContentFilter.alloc()
                return blank.initWithDisplay_excludingApplications_exceptingWindows_(offered, [], [])
        raise _no_picture("the display is not offered")


def _screen_capture_kit() -> Any:
    """None before macOS 14, which first had its screenshots."""
    try:
        kit = importlib.import_module("ScreenCaptureKit")
    except ImportError:
        return None
    return kit if hasattr(kit, "SCScreenshotManager") else None


def _completed(method: Callable[..., None], *arguments: Any) -> Any:
    """Call a method that answers through a completion handler, on a queue of the system's."""
    answer: Future[tuple[Any, Any]] = Future()
    method(*arguments, lambda result, error: answer.set_result((result, error)))
    if not wait([answer], CAPTURE_SECONDS).done:
        raise TruehandError("timeout", LATE)
    result, error = answer.result()
    if result is None:
        raise _no_picture(str(error.localizedDescription()) if error else "no reason was given")
    return result


def _rect(box: Box) -> tuple[tuple[int, int], tuple[int, int]]:
    return (box.x, box.y), (box.width, box.height)


def _no_picture(cause: str) -> TruehandError:
    return TruehandError("unavailable", f"macOS gave no picture: {cause}. Unlock the screen, and run `truehand grant`.")


def _as_array(image: Any, pixels: Box) -> Pixels:
    if image is None:
        raise _no_picture("the window server refused")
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
