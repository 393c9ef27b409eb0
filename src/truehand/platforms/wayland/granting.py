"""What `truehand grant` does under Wayland: raises the portal's prompt, and on GNOME installs the extension."""

import contextlib
from collections.abc import Iterator, Mapping

from truehand.errors import TruehandError
from truehand.platforms.permissions import Permission
from truehand.platforms.wayland import gnome, screencopy, virtual_devices
from truehand.platforms.wayland.portal import KEYBOARD, POINTER, Portal
from truehand.platforms.wayland.wire import WaylandConnection, socket_path

_REMOTE_DESKTOP, _WINDOWS = "Screen and input", "Windows"
_INSTEAD_OF_THE_PORTAL = (screencopy.MANAGER, virtual_devices.POINTER_MANAGER, virtual_devices.KEYBOARD_MANAGER)


def request(environ: Mapping[str, str]) -> Iterator[Permission]:
    with contextlib.closing(WaylandConnection(socket_path(environ))) as connection:
        needs_portal = not all(map(connection.names, _INSTEAD_OF_THE_PORTAL))
        needs_extension = bool(connection.names(gnome.PROTOCOL))
    if needs_portal:
        yield _remote_desktop(environ)
    if needs_extension:
        yield _extension(environ)


def _remote_desktop(environ: Mapping[str, str]) -> Permission:
    with contextlib.closing(Portal(environ)) as portal:
        try:
            grant = portal.grant()
        except TruehandError as error:
            return Permission(_REMOTE_DESKTOP, False, error.message)
    if not (grant.streams and grant.devices & KEYBOARD and grant.devices & POINTER):
        remedy = "Only part was allowed. Run `truehand grant` again, allow remote interaction and choose a monitor."
        return Permission(_REMOTE_DESKTOP, False, remedy)
    note = "" if grant.kept else "The desktop does not remember it, and will ask each time that Truehand starts."
    return Permission(_REMOTE_DESKTOP, True, note=note)


def _extension(environ: Mapping[str, str]) -> Permission:
    with contextlib.closing(gnome.GnomeExtension(environ)) as extension:
        try:
            folder = gnome.install_extension(environ, extension.shell_version())
        except TruehandError as error:
            return Permission(_WINDOWS, False, error.message)
        try:
            extension.ask('{"action": "list"}')
        except TruehandError:
            return Permission(_WINDOWS, False, f"Log out and in, for GNOME to load the extension now in {folder}.")
    return Permission(_WINDOWS, True, note=f"To withdraw it: gnome-extensions uninstall {gnome.UUID}")
