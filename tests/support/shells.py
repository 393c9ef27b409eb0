"""Headless GNOME Shell and KWin, each with PipeWire and its real portals, and somebody to answer their prompts.

`scripts/test-desktops` installs what they need.
"""

import asyncio
import contextlib
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from dbus_fast import Message, Variant, unpack_variants

from tests.support.sway import WaylandSession
from tests.support.waiting import until
from truehand import platforms
from truehand.errors import TruehandError
from truehand.platforms.dbus import PROPERTIES, Connection, session_address
from truehand.platforms.wayland import gnome
from truehand.platforms.wayland.screencast import Screencast

_ACCESSIBLE = "org.a11y.atspi.Accessible"
_GNOME_SETTINGS = """
[org/gnome/mutter]
experimental-features={features}
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
[org/gnome/desktop/interface]
enable-animations=false
enable-hot-corners=false
[org/gnome/desktop/background]
picture-options='none'
primary-color='#305070'
"""
CONSENT = {"GNOME": ("Allow remote interaction", "Share"), "KDE": ("Share",)}
"""The controls of each desktop's prompt that a person presses to agree."""


@contextlib.contextmanager
def _session(desktop):
    with contextlib.closing(WaylandSession()) as session:
        environ = session.environ
        environ |= {"XDG_CURRENT_DESKTOP": desktop, "WAYLAND_DISPLAY": "wayland-0", "HOME": str(session.scratch)}
        for kind in ("CONFIG", "DATA", "CACHE", "STATE"):
            environ[f"XDG_{kind}_HOME"] = str(session.scratch / kind.lower())
        environ |= {"GSETTINGS_BACKEND": "keyfile", "GSK_RENDERER": "cairo", "QT_QUICK_BACKEND": "software"}
        # Nothing here may talk to the machine's own system bus, and the shells do not start without one.
        environ["DBUS_SYSTEM_BUS_ADDRESS"] = environ["DBUS_SESSION_BUS_ADDRESS"]
        session.start_bus()
        session.run("pipewire")
        until((session.runtime / "pipewire-0").exists)
        session.run("wireplumber")
        yield session


def _serve(session, name, *command, **settings):
    """Start a program, and wait until it has its name on the bus."""
    with (session.scratch / f"{name}.log").open("wb") as log:
        session.spawn(command, session.environ | settings, stdout=log.fileno(), stderr=log.fileno())
    subprocess.run(["gdbus", "wait", "--session", "--timeout=90", name], env=session.environ, check=True)


def _serve_portals(session, desktop, program, **settings):
    _serve(session, "org.freedesktop.impl.portal.PermissionStore", "/usr/libexec/xdg-permission-store")
    _serve(session, f"org.freedesktop.impl.portal.desktop.{desktop}", program, **settings)
    _serve(session, "org.freedesktop.portal.Desktop", "/usr/libexec/xdg-desktop-portal")


@contextlib.contextmanager
def headless_gnome(*sizes, scale=1, logical_layout=False, extension=True):
    """Gives the environment of a program on it. With `extension`, as after `truehand grant` and a new login."""
    with _session("GNOME") as session:
        environ = session.environ
        settings = Path(environ["XDG_CONFIG_HOME"], "glib-2.0/settings/keyfile")
        settings.parent.mkdir(parents=True)
        settings.write_text(_GNOME_SETTINGS.format(features=["scale-monitor-framebuffer"] if logical_layout else []))
        if extension:
            version = subprocess.check_output(["gnome-shell", "--version"], env=environ, text=True).split()[-1]
            gnome.install_extension(environ, version)
        monitors = [f"--virtual-monitor={size}" for size in sizes or ["1280x800"]]
        _serve(session, "org.gnome.Shell", "gnome-shell", "--headless", "--no-x11", "--sm-disable", *monitors)
        # The shell starts in its overview.
        until(lambda: asyncio.run(_leave_overview(environ)), 60)
        _serve_portals(session, "gnome", "/usr/libexec/xdg-desktop-portal-gnome")
        if scale != 1:
            asyncio.run(_set_scale(environ, scale))
        yield environ


@contextlib.contextmanager
def headless_kde(monitors=1):
    """Gives the environment of a program on it. Pictures of it do not come through PipeWire.

    KWin 5.27 casts frames only with a graphics card: its headless back end reports no damage to the cast, and nested it
    has no OpenGL. So its screenshot service stands in for the frames. The portal, its streams and its input are real.
    """
    with _session("KDE") as session, pytest.MonkeyPatch.context() as patch:

        def copy(_, output, part, into):
            into[:] = part.crop(asyncio.run(_kwin_screenshot(session.environ, output.monitor.name)))

        patch.setattr(Screencast, "copy", copy)
        session.environ["KWIN_SCREENSHOT_NO_PERMISSION_CHECKS"] = "1"
        session.environ |= {"QT_QPA_PLATFORM": "wayland", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
        display = session.runtime / "display"
        x11 = ["--xwayland", f"sh -c 'echo $DISPLAY > {display}'"]
        screen = ["--virtual", "--width=1280", "--height=800", f"--output-count={monitors}"]
        Path(session.environ["XDG_CONFIG_HOME"]).mkdir(exist_ok=True)
        Path(session.environ["XDG_CONFIG_HOME"], "kdeglobals").write_text("[KDE]\nAnimationDurationFactor=0\n")
        # Debian's file asks for a capability that containers lack. A copy asks for none, and needs none here.
        kwin = shutil.copyfile(shutil.which("kwin_wayland"), session.scratch / "kwin_wayland")
        kwin.chmod(0o700)
        _serve(session, "org.kde.KWin", str(kwin), "--no-lockscreen", "--socket=wayland-0", *screen, *x11)
        session.environ["DISPLAY"] = until(lambda: display.exists() and display.read_text().strip(), 60)
        portal = next(Path("/usr/lib").glob("*/libexec/xdg-desktop-portal-kde"))
        _serve_portals(session, "kde", str(portal), **_unpacked_plasma())
        yield session.environ


async def _kwin_screenshot(environ, monitor):
    service = ("org.kde.KWin", "/org/kde/KWin/ScreenShot2", "org.kde.KWin.ScreenShot2", "CaptureScreen")
    reader, writer = os.pipe()
    with contextlib.closing(await Connection.open(session_address(environ), unix_fds=True)) as connection:
        call = Message(*service, signature="sa{sv}h", body=[monitor, {}, 0], unix_fds=[writer])
        (image,) = unpack_variants((await connection.bus.call(call)).body)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        data = pipe.read(image["stride"] * image["height"])
    return np.ndarray((image["height"], image["width"], 4), np.uint8, data, strides=(image["stride"], 4, 1))


def _unpacked_plasma():
    """Where the portal finds the parts of its prompt, if `scripts/test-desktops` unpacked them."""
    if not (folder := os.environ.get("UNPACKED_PLASMA")):
        return {}
    qt = next(Path(folder).glob("lib/*/qt5"))
    data = f"{folder}/share:/usr/share"
    return {"QML2_IMPORT_PATH": f"{qt}/qml", "QT_PLUGIN_PATH": f"{qt}/plugins", "XDG_DATA_DIRS": data}


async def _leave_overview(environ):
    shell = ("org.gnome.Shell", "/org/gnome/Shell", PROPERTIES)
    with contextlib.closing(await Connection.open(session_address(environ))) as bus, contextlib.suppress(TruehandError):
        (showing,) = await bus.call(*shell, "Get", "ss", ["org.gnome.Shell", "OverviewActive"])
        if showing.value:
            await bus.call(*shell, "Set", "ssv", ["org.gnome.Shell", "OverviewActive", Variant("b", False)])
        return showing.value


async def _set_scale(environ, scale):
    config = ("org.gnome.Mutter.DisplayConfig", "/org/gnome/Mutter/DisplayConfig", "org.gnome.Mutter.DisplayConfig")
    with contextlib.closing(await Connection.open(session_address(environ))) as bus:
        serial, [((connector, *_), [(mode, *_)], _)], *_ = await bus.call(*config, "GetCurrentState")
        monitor = [0, 0, float(scale), 0, True, [[connector, mode, {}]]]
        await bus.call(*config, "ApplyMonitorsConfig", "uua(iiduba(ssa{sv}))a{sv}", [serial, 1, [monitor], {}])


@contextlib.contextmanager
def allowed(environ):
    """The platform on that desktop, once the prompt has been agreed to."""
    with contextlib.closing(platforms.connect(environ)) as platform:
        platform.accessibility.enable()
        answering(environ, platform.screen.monitors, *CONSENT[environ["XDG_CURRENT_DESKTOP"]])
        for down in (True, False):  # Headless, there is no keyboard to give a window the focus until one is used.
            platform.input.key("shift", down)
        yield platform


def answering(environ, ask, *labels):
    """Call `ask`, which raises the portal's prompt, and press these controls of the prompt. Gives what `ask` gives."""
    with ThreadPoolExecutor(1) as pool:
        asked = pool.submit(ask)
        for label in labels:
            until(lambda label=label: asked.done() or asyncio.run(_press(environ, label)), 40)
        return asked.result()


async def _press(environ, label):
    with contextlib.closing(await Connection.open(session_address(environ))) as session:
        (address,) = await session.call("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress")
    with contextlib.closing(await Connection.open(address)) as bus, contextlib.suppress(TruehandError):
        unvisited = [("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")]
        for control in unvisited:
            (role,) = await bus.call(*control, _ACCESSIBLE, "GetRoleName")
            (name,) = await bus.call(*control, PROPERTIES, "Get", "ss", [_ACCESSIBLE, "Name"])
            if role in ("button", "push button", "switch") and name.value.endswith(label):
                return (await bus.call(*control, "org.a11y.atspi.Action", "DoAction", "i", [0]))[0]
            if name.value != "gnome-shell":
                unvisited += (await bus.call(*control, _ACCESSIBLE, "GetChildren"))[0]
    return False
