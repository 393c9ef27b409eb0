"""What to tell the caller about a program that could have a tree, and has none."""

import contextlib
from pathlib import Path

from truehand.platforms.base import Window

_CHROMIUM = "start it with --force-renderer-accessibility and ACCESSIBILITY_ENABLED=1"
_GTK2 = "install libgail-common and libatk-adaptor, and start it with GTK_MODULES=gail:atk-bridge"
_QT = "start it with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1"


def no_tree(window: Window) -> str | None:
    """None where there is no remedy, as for Tk: such windows are ordinary."""
    with contextlib.suppress(OSError):
        process = Path("/proc", str(window.pid))
        # Chrome, Edge and Electron apps keep this file beside the program too. They may load Qt for its theme.
        if (process / "exe").readlink().with_name("resources.pak").exists():
            return no_page(window)
        libraries = (process / "maps").read_bytes()
        if b"libQt5Gui" in libraries or b"libQt6Gui" in libraries:
            return f"{window.app} has no accessibility tree, so it is read from pixels. For exact controls, {_QT}."
        if b"libgtk-x11-2.0" in libraries:
            return f"{window.app} has no accessibility tree, so it is read from pixels. For exact controls, {_GTK2}."
    return None


def no_page(window: Window) -> str | None:
    """None if it was started as it should be. Its page is then merely blank, or still loading."""
    with contextlib.suppress(OSError):
        if b"--force-renderer-accessibility" in Path("/proc", str(window.pid), "cmdline").read_bytes():
            return None
    return f"{window.app} does not describe its page, so it is read from pixels. For exact controls, {_CHROMIUM}."


def not_responding(window: Window) -> str:
    return f"{window.app} ({window.title!r}) is busy or not responding, so it is read from pixels. Wait for it."


def too_slow(window: Window) -> str:
    return f"{window.app} ({window.title!r}) was slow to answer, so some of its controls may be missing. Read again."


def still_loading(window: Window) -> str:
    return f"The page in {window.app} is still loading, so some of it may be missing. wait_for what you need."


def no_bus(cause: str) -> str:
    return (
        f"Accessibility is off, so windows are read from pixels. {cause} "
        "It needs the at-spi2-core package and the desktop's DBUS_SESSION_BUS_ADDRESS."
    )
