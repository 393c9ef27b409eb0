"""The X11 desktop. Each part has its own connection, so that reading never queues behind typing."""

import contextlib
import functools
import re
from collections.abc import Mapping
from pathlib import Path

from truehand.errors import TruehandError
from truehand.platforms.base import Platform, Sandbox
from truehand.platforms.freedesktop.apps import DesktopApps, Spawn


def connect(
    environ: Mapping[str, str],
    *,
    scratch: Path | None = None,
    spawn: Spawn | None = None,
    sandbox: Sandbox | None = None,
) -> Platform:
    try:
        import xcffib  # noqa: F401 - it loads libxcb
    except OSError:
        raise TruehandError("unavailable", "libxcb is missing. Install it: sudo apt install libxcb1") from None
    from truehand.platforms.atspi import AtSpi
    from truehand.platforms.freedesktop.lock import SessionLock
    from truehand.platforms.x11.address import Address
    from truehand.platforms.x11.clipboard import X11Clipboard
    from truehand.platforms.x11.damage import X11Damage
    from truehand.platforms.x11.idle import Idle
    from truehand.platforms.x11.input import X11Input
    from truehand.platforms.x11.link import Link
    from truehand.platforms.x11.screen import X11Screen
    from truehand.platforms.x11.watching import watch
    from truehand.platforms.x11.windows import X11Windows

    environ = dict(environ)
    host_pid = sandbox.host_pid if sandbox else None
    profiles = sandbox.profiles if sandbox else scratch
    with contextlib.ExitStack() as parts:
        address = parts.enter_context(contextlib.closing(Link(Address.of(environ, host_pid)))).pin_server()
        idle = parts.enter_context(contextlib.closing(Idle(address)))
        input_ = parts.enter_context(contextlib.closing(X11Input(address, idle)))
        input_.check()
        lock = parts.enter_context(contextlib.closing(SessionLock(environ)))
        windows = X11Windows(address, idle)
        parts.callback(windows.disconnect)
        accessibility = parts.enter_context(contextlib.closing(AtSpi(environ, windows.list, host_pid)))

        def before_launch() -> None:
            input_.check()  # The app would follow DISPLAY to whichever server has that number now.
            accessibility.enable()

        return Platform(
            name="x11",
            system="linux",
            identity=re.sub(r"[^\w.]+", "-", f"x11-{address}"),
            screen=X11Screen(parts.enter_context(contextlib.closing(Link(address))), lock.locked),
            damage=parts.enter_context(contextlib.closing(X11Damage(address))),
            input=input_,
            watch_input=functools.partial(watch, address),
            windows=windows,
            accessibility=accessibility,
            clipboard=parts.enter_context(contextlib.closing(X11Clipboard(address))),
            apps=DesktopApps(environ, before_launch=before_launch, start=spawn, profiles=profiles),
            environ=environ,
            scratch=scratch,
            sandbox=sandbox,
            close=parts.pop_all().close,
        )
