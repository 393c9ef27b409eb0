"""Headless Mutter with PipeWire and the real portals, and somebody to answer their prompt.

Debian: apt install mutter pipewire wireplumber xdg-desktop-portal xdg-desktop-portal-gnome
"""

import asyncio
import contextlib
import subprocess
from concurrent.futures import ThreadPoolExecutor

from tests.support.sway import WaylandSession
from tests.support.waiting import until
from truehand.errors import TruehandError
from truehand.platforms.dbus import PROPERTIES, Connection, session_address

_ACCESSIBLE = "org.a11y.atspi.Accessible"


@contextlib.contextmanager
def headless_gnome(size="1280x800", scale=1, logical_layout=False):
    with contextlib.closing(WaylandSession()) as session:
        environ = session.environ
        environ |= {"XDG_CURRENT_DESKTOP": "GNOME", "WAYLAND_DISPLAY": "wayland-0", "GSK_RENDERER": "cairo"}
        environ |= {"HOME": str(session.scratch), "XDG_CONFIG_HOME": str(session.scratch / "config")}
        # Nothing here may talk to the machine's own system bus.
        environ["DBUS_SYSTEM_BUS_ADDRESS"] = f"unix:path={session.scratch}/no-system-bus"
        environ["GSETTINGS_BACKEND"] = "keyfile"
        settings = session.scratch / "config/glib-2.0/settings/keyfile"
        settings.parent.mkdir(parents=True)
        features = ["scale-monitor-framebuffer"] if logical_layout else []
        settings.write_text(f"[org/gnome/mutter]\nexperimental-features={features}\n")
        session.start_bus()
        session.run("pipewire")
        until((session.runtime / "pipewire-0").exists)
        session.run("wireplumber")
        for name, *command in (
            ("org.gnome.Mutter.RemoteDesktop", "mutter", "--headless", "--no-x11", "--virtual-monitor", size),
            ("org.freedesktop.impl.portal.PermissionStore", "/usr/libexec/xdg-permission-store"),
            ("org.freedesktop.impl.portal.desktop.gnome", "/usr/libexec/xdg-desktop-portal-gnome"),
            ("org.freedesktop.portal.Desktop", "/usr/libexec/xdg-desktop-portal"),
        ):
            session.run(*command)
            subprocess.run(["gdbus", "wait", "--session", "--timeout=60", name], env=environ, check=True)
            until((session.runtime / "wayland-0").exists)
        asyncio.run(_set_scale(environ, scale))
        yield environ


async def _set_scale(environ, scale):
    config = ("org.gnome.Mutter.DisplayConfig", "/org/gnome/Mutter/DisplayConfig", "org.gnome.Mutter.DisplayConfig")
    with contextlib.closing(await Connection.open(session_address(environ))) as bus:
        serial, [((connector, *_), [(mode, *_)], _)], *_ = await bus.call(*config, "GetCurrentState")
        monitor = [0, 0, float(scale), 0, True, [[connector, mode, {}]]]
        await bus.call(*config, "ApplyMonitorsConfig", "uua(iiduba(ssa{sv}))a{sv}", [serial, 1, [monitor], {}])


def answering(platform, *labels):
    """Make the platform ask for permission, and press these controls of the prompt. Gives the monitors."""
    with ThreadPoolExecutor(1) as pool:
        asked = pool.submit(platform.screen.monitors)
        for label in labels:
            until(lambda label=label: asked.done() or asyncio.run(_press(platform.environ, label)), 40)
        return asked.result()


async def _press(environ, label):
    with contextlib.closing(await Connection.open(session_address(environ))) as session:
        (address,) = await session.call("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress")
    with contextlib.closing(await Connection.open(address)) as bus, contextlib.suppress(TruehandError):
        unvisited = [("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")]
        for control in unvisited:
            (role,) = await bus.call(*control, _ACCESSIBLE, "GetRoleName")
            (name,) = await bus.call(*control, PROPERTIES, "Get", "ss", [_ACCESSIBLE, "Name"])
            if role in ("button", "switch") and name.value.endswith(label):
                return (await bus.call(*control, "org.a11y.atspi.Action", "DoAction", "i", [0]))[0]
            unvisited += (await bus.call(*control, _ACCESSIBLE, "GetChildren"))[0]
    return False
