"""A headless Sway with its own session bus. The virtual desktop's janitor clears it away, however the test ends."""

import contextlib
import os
import pwd
import secrets
import shutil
import subprocess
from pathlib import Path

from tests.support.waiting import until
from truehand.platforms.virtual.bus import write_bus_config
from truehand.platforms.virtual.session import VirtualSession
from truehand.platforms.x11.address import authority_record


class WaylandSession(VirtualSession):
    """A private folder and bus, for a compositor to be started in."""

    def __init__(self):
        super().__init__()
        for name in ("GDK_BACKEND", "QT_QPA_PLATFORM"):
            del self.environ[name]
        self.runtime = Path(self.environ["XDG_RUNTIME_DIR"])
        self.runtime.mkdir(mode=0o700)
        Path(self.environ["TMPDIR"]).mkdir()
        self.environ |= {"XDG_SESSION_TYPE": "wayland", "LANG": "C.UTF-8"}

    def start_bus(self):
        config = write_bus_config(self.scratch, self.environ)
        bus = self._run(["dbus-daemon", "--nofork", "--print-address", f"--config-file={config}"])
        self._first_line("dbus-daemon", bus)

    def run(self, *command, **settings):
        return self._run(command, **settings)


@contextlib.contextmanager
def headless_sway(*outputs):
    """Gives the environment of a program on it. Each of `outputs` is what follows `output NAME` in Sway's config."""
    outputs = outputs or ("resolution 1280x800",)
    with contextlib.closing(WaylandSession()) as session:
        told = session.runtime / "environment"
        config = session.runtime / "config"
        lines = [f"output HEADLESS-{number} {settings}" for number, settings in enumerate(outputs, 1)]
        lines += ["swaybg_command -", "focus_follows_mouse no", f"exec env -0 > {told}.new && mv {told}.new {told}"]
        config.write_text("\n".join(lines) + "\n")
        session.run(
            *_as_plain_user(session),
            *("sway", "--config", str(config)),
            HOME=str(session.runtime),
            WLR_XWAYLAND=_xwayland_with_a_cookie(session),
            WLR_BACKENDS="headless",
            WLR_HEADLESS_OUTPUTS=str(len(outputs)),
            WLR_RENDERER="pixman",
            WLR_LIBINPUT_NO_DEVICES="1",
        )
        until(told.exists)
        given = dict(entry.split("=", 1) for entry in told.read_text().split("\0") if entry)
        session.environ |= {name: given[name] for name in ("WAYLAND_DISPLAY", "SWAYSOCK", "DISPLAY") if name in given}
        session.start_bus()
        yield session.environ


def swaymsg(environ, command):
    subprocess.run(["swaymsg", "--quiet", "--", command], env=environ, check=True, timeout=20)


def _xwayland_with_a_cookie(session):
    """Without one it admits only Sway's user, who may not be the tests' user."""
    authority, wrapper = Path(session.environ["XAUTHORITY"]), session.scratch / "xwayland"
    authority.write_bytes(authority_record(secrets.token_bytes(16)))
    authority.chmod(0o600)
    shutil.chown(authority, session.runtime.owner())
    wrapper.write_text('#!/bin/sh\nexec Xwayland "$@" -auth "$XAUTHORITY"\n')
    wrapper.chmod(0o755)
    return str(wrapper)


def _as_plain_user(session):
    """Sway refuses to run as root. Its clients may."""
    if os.geteuid():
        return []
    nobody = pwd.getpwnam("nobody")
    session.scratch.chmod(0o711)
    os.chown(session.runtime, nobody.pw_uid, nobody.pw_gid)
    # Xwayland's socket goes here, and Sway takes the folder only if it is root's or its own.
    if not (sockets := Path("/tmp/.X11-unix")).exists():
        sockets.mkdir(exist_ok=True)
        sockets.chmod(0o1777)
    return ["setpriv", f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]
