"""Windows: listed by the window server, and raised or minimised through AX."""

import time
from dataclasses import replace

from AppKit import NSRunningApplication, NSWorkspace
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
    def list(self) -> list[Window]:
        # Without it every title is empty.
        privacy.require_screen_recording()
        with autorelease_pool():
            # Only the list of what shows is in stacking order.
            shown = CGWindowListCopyWindowInfo(kCGWindowListOptionOnScreenOnly, kCGNullWindowID) or ()
            everything = CGWindowListCopyWindowInfo(kCGWindowListOptionAll, kCGNullWindowID) or ()
            numbers = {entry["kCGWindowNumber"] for entry in shown}
            entries = [*shown, *(entry for entry in everything if entry["kCGWindowNumber"] not in numbers)]
            windows = arrange(entries, _front(), current_layout(), _dock())
            bundles = {pid: _bundle_id(pid) for pid in {window.pid for window in windows}}
        return [replace(window, app_id=bundles[window.pid]) for window in windows]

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
        privacy.require_accessibility()
        with autorelease_pool():
            element = _element_of(window, AxElement.of_app(window.pid, _REQUEST_SECONDS))
            if not (element and element.set("AXMinimized", True)):
                raise TruehandError("failed", f"{window.app} did not minimise that window. Try the key mod+m.")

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
