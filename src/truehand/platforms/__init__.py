"""The only code that knows which operating system this is."""

import os
import sys
from collections.abc import Mapping

from truehand.errors import TruehandError
from truehand.platforms.base import Platform, SandboxOptions, System

SYSTEM: System = "windows" if sys.platform == "win32" else "macos" if sys.platform == "darwin" else "linux"


def connect(environ: Mapping[str, str] = os.environ) -> Platform:
    """The desktop that a program with this environment would appear on."""
    if sys.platform == "win32":
        from truehand.platforms import windows

        return windows.connect(environ)
    elif sys.platform == "darwin":  # noqa: RET505 - mypy follows only this form of platform check
        from truehand.platforms import macos

        return macos.connect(environ)
    else:
        if is_wayland(environ):
            from truehand.platforms import wayland

            return wayland.connect(environ)
        if environ.get("DISPLAY"):
            from truehand.platforms import x11

            return x11.connect(environ)
        raise TruehandError(
            "unavailable",
            "No desktop is in reach. Set DISPLAY and XAUTHORITY (X11) or WAYLAND_DISPLAY and XDG_RUNTIME_DIR "
            "(Wayland), and DBUS_SESSION_BUS_ADDRESS; or use --virtual for a private desktop.",
        )


def is_wayland(environ: Mapping[str, str]) -> bool:
    """Wayland sessions set DISPLAY too, but X11 sees only a black screen there."""
    return bool(environ.get("WAYLAND_DISPLAY")) or environ.get("XDG_SESSION_TYPE") == "wayland"


def start_virtual(width: int, height: int, sandbox: SandboxOptions | None = None) -> Platform:
    """A private desktop, which ends when the platform is closed or this process dies."""
    if sys.platform == "linux":
        from truehand.platforms import virtual

        return virtual.start(width, height, sandbox)
    else:  # noqa: RET505
        raise TruehandError("unavailable", "--virtual and --sandbox need Linux. Leave them out to use this desktop.")
