"""Windows: listed by the window server, and raised or minimised through AX."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from AppKit import NSRunningApplication, NSScreen, NSWorkspace
from objc import autorelease_pool
from Quartz import CGWindowListCopyWindowInfo, kCGNullWindowID, kCGWindowListOptionAll, kCGWindowListOptionOnScreenOnly

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.platforms.base import Window
from truehand.platforms.macos import privacy
from truehand.platforms.macos.ax import AxElement
from truehand.platforms.macos.screen import current_layout
from truehand.platforms.macos.stacking import Front, arrange

_GLANCE_SECONDS, _REQUEST_SECONDS = 0.1, 1.0
_IDLE_ROUNDS = 3


class MacToplevels:
    """macOS has no maximized state: a window counts as maximized while it fills what the menu bar and Dock leave."""

    def __init__(self) -> None:
        self._earlier_frames: dict[int, Box] = {}
        """In points, by window, for `restore`."""

    def list(self) -> list[Window]:
        # Without it every title is empty.
        privacy.require_screen_recording()
        with autorelease_pool():
            # Only the list of what shows is in stacking order.
            shown = CGWindowListCopyWindowInfo(kCGWindowListOptionOnScreenOnly, kCGNullWindowID) or ()
            everything = CGWindowListCopyWindowInfo(kCGWindowListOptionAll, kCGNullWindowID) or ()
            numbers = {entry["kCGWindowNumber"] for entry in shown}
            entries = [*shown, *(entry for entry in everything if entry["kCGWindowNumber"] not in numbers)]
            layout = current_layout()
            windows = arrange(entries, _front(), layout, _dock())
            areas = [layout.box_to_pixels(area) for area in _work_areas()]
            bundles = {pid: _bundle_id(pid) for pid in {window.pid for window in windows}}
        return [
            replace(window, app_id=bundles[window.pid], maximized=any(map(window.frame.encloses, areas)))
            for window in windows
        ]

    def focus(self, window: Window) -> None:
        privacy.require_accessibility()
        with autorelease_pool():
            app = AxElement.of_app(window.pid, _REQUEST_SECONDS)
            app.set("AXHidden", False)
            # AX lists no window that is on another Space; activating the app goes there.
            if element := _element_of(window, app):
                element.set("AXMinimized", False)
                element.set("AXMain", True)
                element.perform("AXRaise")
            app.set("AXFrontmost", True)

    def minimize(self, window: Window) -> None:
        with _reached(window) as element:
            if not element.set("AXMinimized", True):
                raise TruehandError("failed", f"{window.app} did not minimise that window. Try the key mod+m.")

    def close(self, window: Window) -> None:
        with _reached(window) as element:
            if not (button := element.element("AXCloseButton")):
                raise TruehandError("unavailable", f"The window {window.title!r} has no close button. Try Escape.")
            button.perform("AXPress")

    def maximize(self, window: Window) -> None:
        with _reached(window) as element:
            if not window.maximized:
                frame = self._earlier_frames[window.id] = current_layout().box_to_points(window.frame)
                _place(window, element, max(_work_areas(), key=lambda area: area.intersect(frame).area))

    def restore(self, window: Window) -> None:
        with _reached(window) as element:
            if element.get("AXFullScreen"):
                element.set("AXFullScreen", False)
            elif earlier := self._earlier_frames.pop(window.id, None):
                _place(window, element, earlier)
            elif button := element.element("AXZoomButton"):
                button.perform("AXZoomWindow")  # AXPress would enter full screen.

    def move(self, window: Window, box: Box) -> None:
        with _reached(window) as element:
            _place(window, element, current_layout().box_to_points(box))

    def wait_idle(self, window: Window, timeout: float) -> bool:
        """An app answers AX on its main thread, between events. One that refuses at once cannot tell us."""
        deadline = time.monotonic() + timeout
        for _ in range(_IDLE_ROUNDS):
            time.sleep(0.002)
            # A timeout of 0 would mean the system's default of several seconds.
            app = AxElement.of_app(window.pid, max(deadline - time.monotonic(), 0.005))
            if app.get("AXRole") is None:
                return time.monotonic() < deadline - 0.001
        return True


@contextmanager
def _reached(window: Window) -> Iterator[AxElement]:
    privacy.require_accessibility()
    with autorelease_pool():
        element = _element_of(window, AxElement.of_app(window.pid, _REQUEST_SECONDS))
        if element is None:
            raise TruehandError("failed", f"{window.app} does not offer the window {window.title!r}. Focus it first.")
        yield element


def _place(window: Window, element: AxElement, points: Box) -> None:
    if not element.set_frame(points):
        raise TruehandError("failed", f"{window.app} did not move that window. Drag its title bar.")


def _work_areas() -> list[Box]:
    """Each display without the menu bar and the Dock, in points. AppKit measures up from the main display's foot."""
    screens = NSScreen.screens()
    frames = [screen.visibleFrame() for screen in screens]
    return [
        Box(int(x), int(screens[0].frame()[1][1] - y - height), int(width), int(height))
        for (x, y), (width, height) in frames
    ]


def _front() -> Front:
    # Not frontmostApplication: it changes only as a main run loop turns, and we run none.
    app = NSWorkspace.sharedWorkspace().activeApplication()
    if not app:
        return Front()
    front = Front(int(app["NSApplicationProcessIdentifier"]), str(app.get("NSApplicationName") or ""))
    window = AxElement.of_app(front.pid, _GLANCE_SECONDS).element("AXFocusedWindow")
    if window is None:
        return front
    modal = window.get("AXRole") == "AXSheet" or bool(window.get("AXModal"))
    dialog = modal or window.get("AXSubrole") in ("AXDialog", "AXSystemDialog")
    return replace(front, frame=window.frame(), dialog=dialog, modal=modal)


def _dock() -> Box | None:
    for app in NSRunningApplication.runningApplicationsWithBundleIdentifier_("com.apple.dock"):
        for icons in AxElement.of_app(app.processIdentifier(), _GLANCE_SECONDS).elements():
            return icons.frame()
    return None


def _bundle_id(pid: int) -> str:
    app = NSRunningApplication.runningApplicationWithProcessIdentifier_(pid)
    return str(app.bundleIdentifier() or "") if app else ""


def _element_of(window: Window, app: AxElement) -> AxElement | None:
    """No public call links a window's number to its AX element, so they are matched by place and title."""
    layout = current_layout()

    def likeness(element: AxElement) -> int:
        frame, title = element.frame(), str(element.get("AXTitle") or "")
        same_place = frame is not None and layout.box_to_pixels(frame) == window.frame
        return 2 * same_place + bool(window.title and title.startswith(window.title)) + (title == window.title != "")

    best = max(app.elements("AXWindows"), key=likeness, default=None)
    return best if best and likeness(best) else None
