"""Makes windows of the window server's list, which also has the pointer, overlays and things that never show."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from truehand.geometry import Box
from truehand.platforms.base import Window
from truehand.platforms.macos.layout import Layout

_MODAL_LAYER, _DOCK_LAYER, _MENU_BAR_LAYER, _MENU_LAYER, _TOOLTIP_LAYER = 8, 20, 24, 101, 103
_SYSTEM_LAYERS = 2_000_000_000
_SMALLEST_SIDE = 3


@dataclass(frozen=True, slots=True)
class Front:
    """The active app, and what it says of its focused window."""

    pid: int = 0
    name: str = ""
    frame: Box | None = None
    dialog: bool = False
    modal: bool = False


def arrange(entries: Iterable[Mapping[str, Any]], front: Front, layout: Layout, dock: Box | None) -> list[Window]:
    """`entries` come front to back; `front.frame` and `dock` are in points."""
    windows = [window for entry in entries if (window := _window(entry, front, layout, dock))]
    own = [w for w in windows if w.pid == front.pid and w.kind in ("normal", "dialog") and not w.minimized]
    focused = front.frame and layout.box_to_pixels(front.frame)
    active = next(iter([w for w in own if w.frame == focused] or [w for w in own if w.title] or own), None)
    return [_as_active(window, front, own) if window is active else _as_inactive(window, windows) for window in windows]


def _window(entry: Mapping[str, Any], front: Front, layout: Layout, dock: Box | None) -> Window | None:
    bounds, layer = entry["kCGWindowBounds"], entry["kCGWindowLayer"]
    points = Box(*(int(bounds[key]) for key in ("X", "Y", "Width", "Height")))
    pid, app = int(entry["kCGWindowOwnerPID"]), str(entry.get("kCGWindowOwnerName") or "")
    title, shows = str(entry.get("kCGWindowName") or ""), bool(entry.get("kCGWindowIsOnscreen"))
    if not entry.get("kCGWindowAlpha") or min(points.width, points.height) < _SMALLEST_SIDE:
        return None
    if not 0 <= layer < _SYSTEM_LAYERS or not (shows or (title and layer == 0)):
        return None
    fills_display = any(points.encloses(display.points) for display in layout.displays)
    # The Dock and Notification Centre draw on clear windows as big as the display, which hide nothing.
    if layer == _DOCK_LAYER and fills_display and dock and dock.overlaps(points):
        points = dock.intersect(points)
    elif layer >= _DOCK_LAYER and fills_display and pid != front.pid:
        return None
    elif layer == _MENU_BAR_LAYER and front.pid:
        pid, app = front.pid, front.name
    box = layout.box_to_pixels(points)
    window = Window(id=int(entry["kCGWindowNumber"]), title=title, app=app, pid=pid, box=box, frame=box)
    if layer >= _MENU_LAYER:
        return replace(window, kind="tooltip" if layer == _TOOLTIP_LAYER else "popup")
    if layer >= _DOCK_LAYER:
        return replace(window, kind="panel")
    if layer == _MODAL_LAYER:
        return replace(window, kind="dialog", modal=True)
    return replace(window, minimized=not shows)


def _as_active(window: Window, front: Front, own: list[Window]) -> Window:
    if not (front.dialog or window.modal):
        return replace(window, active=True)
    below = own[own.index(window) + 1 :]
    parent = next((other.id for other in below if other.frame.overlaps(window.frame)), None)
    return replace(window, active=True, kind="dialog", modal=window.modal or front.modal, parent=parent)


def _as_inactive(window: Window, windows: list[Window]) -> Window:
    """An untitled window on another of its app's is a list of suggestions, a status bubble or the like."""
    if window.kind != "normal" or window.title:
        return window
    for below in windows[windows.index(window) + 1 :]:
        if below.pid == window.pid and not below.minimized and below.frame.encloses(window.frame):
            return replace(window, kind="popup", parent=below.id)
    return window
