"""Top-level windows. Listing them sends no message, so a frozen app cannot hold it up."""

import time
from ctypes import byref, sizeof
from ctypes.wintypes import DWORD, POINT, RECT
from typing import Literal

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.platforms.base import Window
from truehand.platforms.windows import session
from truehand.platforms.windows.api import Event, WindowVisitor, box_of, dwmapi, text_from, user32
from truehand.platforms.windows.input import answers, send

GWL_STYLE, _GWL_EXSTYLE = -16, -20
WS_CAPTION, WS_POPUP = 0x00C00000, 0x80000000
WS_EX_TOOLWINDOW, WS_EX_NOACTIVATE = 0x80, 0x08000000
_CLICK_THROUGH = 0x00080020
_GW_OWNER = 4
_DWMWA_EXTENDED_FRAME_BOUNDS, _DWMWA_CLOAKED = 9, 14
_SW_MINIMIZE, _SW_RESTORE = 6, 9
_WM_SYSCOMMAND = 0x0112
_SC_MAXIMIZE, _SC_CLOSE, _SC_RESTORE = 0xF030, 0xF060, 0xF120
_SWP_PLACE_ONLY = 0x4014  # No raising, no activation, and no waiting for the app.
_SWP_RAISE_ONLY = 0x4013  # No size, no move, no activation, and no waiting for the app.
_STORE_FRAME, _STORE_CONTENT = "ApplicationFrameWindow", "Windows.UI.Core.CoreWindow"
_IDLE_ROUNDS = 3

Kind = Literal["normal", "dialog", "popup", "tooltip", "panel", "desktop"]
_KINDS: dict[str, Kind] = {
    "#32768": "popup", "ComboLBox": "popup", "#32770": "dialog", "tooltips_class32": "tooltip",
    "Shell_TrayWnd": "panel", "Shell_SecondaryTrayWnd": "panel", "Progman": "desktop", "WorkerW": "desktop",
}  # fmt: skip


def kind_of(window_class: str, style: int, extended: int, *, owned: bool, active: bool) -> Kind:
    if window_class in _KINDS:
        return _KINDS[window_class]
    bare = style & WS_POPUP and style & WS_CAPTION != WS_CAPTION
    if bare and (extended & (WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE) or (owned and not active)):
        return "popup"
    return "dialog" if owned else "normal"


class WindowsToplevels:
    def list(self) -> list[Window]:
        handles: list[int] = []

        def visit(handle: int, _: int) -> bool:
            if user32.IsWindowVisible(handle):
                handles.append(handle)
            return True

        user32.EnumWindows(WindowVisitor(visit), 0)
        active = user32.GetForegroundWindow()
        # The Start menu and its like lie above all that EnumWindows lists.
        if active and active not in handles and user32.IsWindowVisible(active):
            handles.insert(0, active)
        return [window for handle in handles if (window := _describe(handle, active=handle == active))]

    def focus(self, window: Window) -> None:
        _require_usable(window)
        if user32.IsIconic(window.id):
            user32.ShowWindowAsync(window.id, _SW_RESTORE)
        # Only the source of the latest input may give the focus away. An empty event makes us that.
        send(Event())
        if not user32.SetForegroundWindow(window.id):
            user32.SwitchToThisWindow(window.id, True)
        user32.SetWindowPos(window.id, None, 0, 0, 0, 0, _SWP_RAISE_ONLY)

    def minimize(self, window: Window) -> None:
        _require_usable(window)
        user32.ShowWindowAsync(window.id, _SW_MINIMIZE)

    def close(self, window: Window) -> None:
        _system_command(window, _SC_CLOSE)

    def maximize(self, window: Window) -> None:
        _system_command(window, _SC_MAXIMIZE)

    def restore(self, window: Window) -> None:
        _system_command(window, _SC_RESTORE)

    def move(self, window: Window, box: Box) -> None:
        _require_usable(window)
        # SetWindowPos counts the invisible borders, which the frame leaves out.
        rect, frame = RECT(), _frame(window.id)
        user32.GetWindowRect(window.id, byref(rect))
        outer = box_of(rect).moved(box.x - frame.x, box.y - frame.y)
        width, height = outer.width + box.width - frame.width, outer.height + box.height - frame.height
        user32.SetWindowPos(window.id, None, outer.x, outer.y, width, height, _SWP_PLACE_ONLY)

    def wait_idle(self, window: Window, timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        # A sent message overtakes queued input, so one answer does not show that the input was handled.
        for _ in range(_IDLE_ROUNDS):
            time.sleep(0.002)
            if not answers(window.id, deadline - time.monotonic()):
                return False
        return True


def _system_command(window: Window, command: int) -> None:
    """What the title bar's buttons send. It is posted, so a question about unsaved work does not hold us up."""
    _require_usable(window)
    if not user32.IsWindowEnabled(window.id):
        raise TruehandError("covered", f"The window {window.title!r} waits for a dialog. Answer that first.")
    user32.PostMessageW(window.id, _WM_SYSCOMMAND, command, 0)


def _require_usable(window: Window) -> None:
    session.require_own_desktop()
    if not user32.IsWindow(window.id):
        raise TruehandError("stale", f"The window {window.title!r} has closed. List the windows again.")
    session.require_reach(window.id)


def _describe(handle: int, *, active: bool) -> Window | None:
    extended = user32.GetWindowLongW(handle, _GWL_EXSTYLE)
    window_class = text_from(user32.GetClassNameW, handle)
    title = text_from(user32.InternalGetWindowText, handle)
    frame, iconic = _frame(handle), bool(user32.IsIconic(handle))
    # Cloaked windows are on another virtual desktop, or are Store apps that were never opened.
    cloaked = _is_cloaked(handle)
    unopened = cloaked and not iconic and (not title or window_class in (_STORE_FRAME, _STORE_CONTENT))
    if not frame.area or unopened or extended & _CLICK_THROUGH == _CLICK_THROUGH:
        return None
    owner = user32.GetWindow(handle, _GW_OWNER)
    # Some toolkits give their main window an owner that never shows.
    owner = owner if owner and user32.IsWindowVisible(owner) and _frame(owner).area else None
    kind = kind_of(window_class, user32.GetWindowLongW(handle, GWL_STYLE), extended, owned=bool(owner), active=active)
    pid = session.pid_of(handle)
    # A Store app is drawn inside a frame that belongs to another process.
    content = window_class == _STORE_FRAME and user32.FindWindowExW(handle, None, _STORE_CONTENT, None)
    return Window(
        id=handle,
        title=title,
        app=session.process_name(session.pid_of(content) if content else pid),
        pid=pid,
        box=frame if iconic else _content(handle, frame),
        frame=frame,
        kind=kind,
        app_id=window_class,
        active=active and not iconic,
        minimized=iconic or cloaked,
        maximized=bool(user32.IsZoomed(handle)),
        modal=kind == "dialog" and owner is not None and not user32.IsWindowEnabled(owner),
        parent=owner,
    )


def _is_cloaked(handle: int) -> bool:
    cloaked = DWORD()
    dwmapi.DwmGetWindowAttribute(handle, _DWMWA_CLOAKED, byref(cloaked), sizeof(cloaked))
    return cloaked.value != 0


def _frame(handle: int) -> Box:
    """GetWindowRect counts the invisible borders, so it serves only where the compositor has no answer."""
    rect = RECT()
    if dwmapi.DwmGetWindowAttribute(handle, _DWMWA_EXTENDED_FRAME_BOUNDS, byref(rect), sizeof(rect)) != 0:
        user32.GetWindowRect(handle, byref(rect))
    return box_of(rect)


def _content(handle: int, frame: Box) -> Box:
    """The client area and the menu bar."""
    client, corner, first_menu = RECT(), POINT(), RECT()
    user32.GetClientRect(handle, byref(client))
    user32.ClientToScreen(handle, byref(corner))
    box = box_of(client).moved(corner.x, corner.y)
    if (bar := user32.GetMenu(handle)) and user32.GetMenuItemRect(handle, bar, 0, byref(first_menu)):
        box = Box.from_edges(box.x, min(box.y, first_menu.top), box.right, box.bottom)
    box = box.intersect(frame)
    return box if box.area else frame
