"""Which window hides which. Every list of windows here is topmost first."""

from collections.abc import Iterable, Sequence

from truehand.geometry import Box, Point
from truehand.platforms.base import Window


def showing(windows: Sequence[Window]) -> list[Window]:
    """Windows that can be seen and operated. A tooltip is neither: it leaves when the pointer moves."""
    return [window for window in windows if not window.minimized and window.kind not in ("tooltip", "overlay")]


def applications(windows: Sequence[Window]) -> list[Window]:
    """The windows that a person would call windows."""
    return [window for window in windows if window.kind in ("normal", "dialog")]


def active(windows: Sequence[Window]) -> Window | None:
    return next((window for window in showing(windows) if window.active), None)


def front(windows: Sequence[Window]) -> list[Window]:
    """Open menus, then the active window: where a person would look first."""
    return [window for window in showing(windows) if window.kind == "popup" or window.active]


def above(windows: Sequence[Window], window: Window) -> list[Window]:
    """The windows, tooltips too, that hide some part of `window`."""
    over = []
    for other in windows:
        if other.id == window.id:
            break
        if not other.minimized and other.kind != "overlay" and other.frame.overlaps(window.frame):
            over.append(other)
    return over


def window_at(windows: Sequence[Window], point: Point) -> Window | None:
    return next((window for window in showing(windows) if window.frame.contains(point)), None)


def blocking_dialog(windows: Sequence[Window], window: Window) -> Window | None:
    """The modal dialog of this window. One whose parent is no window that shows holds up its whole app."""
    listed = {other.id for other in windows}
    for other in showing(windows):
        is_of_app = other.parent not in listed and other.pid == window.pid != 0 and window.kind == "normal"
        if other.modal and other.id != window.id and (other.parent == window.id or is_of_app):
            return other
    return None


def blocked_ids(windows: Sequence[Window]) -> set[int]:
    """The windows that wait for a modal dialog."""
    return {w.parent for w in showing(windows) if w.modal and w.kind == "dialog" and w.parent is not None}


def uncovered(box: Box, covers: Iterable[Box]) -> list[Box]:
    parts = [box] if box.area else []
    for cover in covers:
        parts = [rest for part in parts for rest in part.minus(cover)]
    return parts
