"""Monitors and capture, in physical pixels."""

from ctypes import byref, sizeof
from ctypes.wintypes import UINT

import numpy as np

from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels
from truehand.platforms.base import Monitor
from truehand.platforms.windows import session
from truehand.platforms.windows.api import MonitorInfo, MonitorVisitor, box_of, shcore, user32

_PER_MONITOR_AWARE_V2 = -4
_PER_MONITOR_AWARE = 2
_EFFECTIVE_DPI = 0
_PLAIN_DPI = 96


def claim_physical_pixels() -> None:
    """Without this, Windows scales every position that it gives or takes, and differently on each monitor."""
    user32.SetProcessDpiAwarenessContext(_PER_MONITOR_AWARE_V2)
    # The call fails when the choice was made before, which matters only if it was another choice.
    if user32.GetAwarenessFromDpiAwarenessContext(user32.GetThreadDpiAwarenessContext()) != _PER_MONITOR_AWARE:
        raise TruehandError(
            "unavailable",
            "This process is not per-monitor DPI aware, so clicks would miss. Open the desktop before importing "
            "other screen libraries, and clear any high-DPI override in python.exe's compatibility settings.",
        )


class WindowsScreen:
    def monitors(self) -> list[Monitor]:
        handles: list[int] = []

        def visit(handle: int, *_: object) -> bool:
            handles.append(handle)
            return True

        user32.EnumDisplayMonitors(None, None, MonitorVisitor(visit), 0)
        monitors = [monitor for handle in handles if (monitor := _describe(handle))]
        if not monitors:
            raise TruehandError("unavailable", "Windows reports no monitor. Connect one, or reconnect the session.")
        # The primary monitor is the one at the origin.
        return sorted(monitors, key=lambda monitor: (monitor.box[:2] != (0, 0), monitor.box))

    def capture(self, box: Box) -> Pixels:
        import mss

        session.require_own_desktop()
        picture = np.zeros((box.height, box.width, 4), np.uint8)
        parts = [part for monitor in self.monitors() if (part := box.intersect(monitor.box)).area]
        try:
            # A new grabber each time: its device context belongs to one thread and one monitor layout.
            with mss.MSS() as grabber:
                for part in parts:
                    shot = grabber.grab({"left": part.x, "top": part.y, "width": part.width, "height": part.height})
                    part.within(box).crop(picture)[:] = np.asarray(shot)
        except mss.ScreenShotError as error:
            raise TruehandError(
                "unavailable", f"Windows gave no picture ({error}). Keep a remote session's window open and restored."
            ) from error
        return picture

    def locked(self) -> bool:
        return session.on_secure_desktop() or session.is_locked()


def _describe(handle: int) -> Monitor | None:
    info = MonitorInfo(size=sizeof(MonitorInfo))
    if not user32.GetMonitorInfoW(handle, byref(info)):
        return None
    dpi = UINT(_PLAIN_DPI)
    shcore.GetDpiForMonitor(handle, _EFFECTIVE_DPI, byref(dpi), byref(UINT()))
    return Monitor(info.device.removeprefix("\\\\.\\"), box_of(info.area), dpi.value / _PLAIN_DPI)
