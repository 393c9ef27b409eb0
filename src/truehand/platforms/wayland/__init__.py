"""The Wayland desktop. Each ability takes the compositor's own protocol where there is one, and else the portal."""

import contextlib
import re
from collections.abc import Callable, Mapping
from typing import NoReturn, TypeVar, cast

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.platforms.atspi import AtSpi
from truehand.platforms.base import Clipboard, Platform, Window, Windows
from truehand.platforms.freedesktop.apps import DesktopApps
from truehand.platforms.freedesktop.lock import SessionLock
from truehand.platforms.wayland import data_control, gnome, kwin, screencopy, sway, toplevels, virtual_devices
from truehand.platforms.wayland.input import Keyboard, Pointer, WaylandInput
from truehand.platforms.wayland.layout import Layout
from truehand.platforms.wayland.outputs import Outputs
from truehand.platforms.wayland.portal import Portal
from truehand.platforms.wayland.portal_devices import (
    GnomePointer,
    KdePointer,
    PortalClipboard,
    PortalKeyboard,
    PortalPointer,
)
from truehand.platforms.wayland.screen import WaylandScreen
from truehand.platforms.wayland.screencast import Screencast
from truehand.platforms.wayland.shell import Shell, ShellWindows
from truehand.platforms.wayland.unplaced import UnplacedWindows
from truehand.platforms.wayland.wire import WaylandConnection, socket_path

_Part = TypeVar("_Part")


def connect(environ: Mapping[str, str]) -> Platform:
    environ = dict(environ)
    path = socket_path(environ)
    with contextlib.ExitStack() as parts:
        connection = parts.enter_context(contextlib.closing(WaylandConnection(path)))
        portal = parts.enter_context(contextlib.closing(Portal(environ)))
        lock = parts.enter_context(contextlib.closing(SessionLock(environ)))
        outputs = _if_able(lambda: Outputs(connection))
        screencast = parts.enter_context(contextlib.closing(Screencast(portal, outputs)))
        camera = screencopy.Screencopy(connection, outputs) if connection.names(screencopy.MANAGER) else screencast
        if shell := _shell(connection, environ):
            parts.callback(shell.close)
        windows = _if_able(lambda: _windows(connection, outputs, shell, environ))
        if isinstance(shell, gnome.GnomeExtension):
            windows = UnplacedWindows(windows, outputs, environ)
            parts.callback(windows.disconnect)
        accessibility = parts.enter_context(contextlib.closing(AtSpi(environ, windows.list)))
        input_ = WaylandInput(
            _if_able(lambda: _pointer(connection, outputs, portal, screencast, shell)),
            _if_able(lambda: _keyboard(connection, portal, shell)),
            windows.key_readers if isinstance(windows, sway.SwayWindows) else list,
        )
        parts.callback(_release, input_)
        return Platform(
            name="wayland",
            system="linux",
            identity=re.sub(r"[^\w.]+", "-", f"wayland{path.resolve()}"),
            screen=WaylandScreen(camera, lock.locked),
            input=input_,
            windows=windows,
            accessibility=accessibility,
            clipboard=_if_able(lambda: _clipboard(connection, portal)),
            apps=DesktopApps(environ, before_launch=accessibility.enable),
            environ=environ,
            close=parts.pop_all().close,
        )


def _shell(connection: WaylandConnection, environ: Mapping[str, str]) -> Shell | None:
    if connection.names(gnome.PROTOCOL):
        return gnome.GnomeExtension(environ)
    return kwin.KWinScript(environ) if connection.names(kwin.PROTOCOL) else None


def _pointer(
    connection: WaylandConnection, outputs: Outputs, portal: Portal, screencast: Screencast, shell: Shell | None
) -> Pointer:
    if connection.names(virtual_devices.POINTER_MANAGER):
        return virtual_devices.VirtualPointer(connection, outputs)
    if isinstance(shell, kwin.KWinScript):
        return KdePointer(portal, screencast, shell)
    return GnomePointer(portal, screencast) if shell else PortalPointer(portal, screencast)


def _keyboard(connection: WaylandConnection, portal: Portal, shell: Shell | None) -> Keyboard:
    if connection.names(virtual_devices.KEYBOARD_MANAGER):
        return virtual_devices.VirtualKeyboard(connection)
    return PortalKeyboard(portal, Layout(connection), shell if isinstance(shell, gnome.GnomeExtension) else None)


def _clipboard(connection: WaylandConnection, portal: Portal) -> Clipboard:
    for manager in data_control.MANAGERS:
        if connection.names(manager):
            return data_control.DataControl(connection, manager)
    return PortalClipboard(portal)


def _windows(
    connection: WaylandConnection, outputs: Outputs, shell: Shell | None, environ: Mapping[str, str]
) -> Windows:
    if shell:
        return ShellWindows(shell, connection, outputs)
    if path := sway.find_socket(connection, environ):
        return sway.SwayWindows(path, connection, outputs, environ.get("DISPLAY", ":0"))
    if connection.names(toplevels.MANAGER):
        return toplevels.Toplevels(connection, outputs)
    return _NoWindows()


def _release(input_: WaylandInput) -> None:
    with contextlib.suppress(TruehandError):
        input_.release_all()


def _if_able(make: Callable[[], _Part]) -> _Part:
    """The part, or one that says at each use why it cannot be had, so that the other parts keep working."""
    try:
        return make()
    except TruehandError as error:
        return cast(_Part, _Missing(error))


class _Missing:
    def __init__(self, error: TruehandError) -> None:
        self._error = error

    def __getattr__(self, _: str) -> Callable[..., NoReturn]:
        def refuse(*_: object) -> NoReturn:
            raise TruehandError(self._error.code, self._error.message)

        return refuse


class _NoWindows:
    def list(self) -> NoReturn:
        raise TruehandError(
            "unavailable",
            "This compositor does not tell other programs about its windows. Click what shows on the screen and "
            "switch with alt+tab; or use an X11 session, or --virtual.",
        )

    def focus(self, window: Window) -> None:
        self.list()

    minimize = close = maximize = restore = focus

    def move(self, window: Window, box: Box) -> None:
        self.list()

    def wait_idle(self, window: Window, timeout: float) -> bool:
        return True
