"""A private X11 desktop: Xvfb, a session bus and Openbox. Its apps have the user's own files and rights."""

import contextlib
import dataclasses
import os
import secrets
import select
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from truehand.errors import TruehandError
from truehand.platforms import x11
from truehand.platforms.base import Platform
from truehand.platforms.freedesktop.apps import spawn
from truehand.platforms.virtual.bus import bus_address, write_bus_config
from truehand.platforms.x11.address import authority_record

_PACKAGES = {"Xvfb": "xvfb", "dbus-daemon": "dbus", "openbox": "openbox"}
_SMALLEST, _LARGEST = 100, 10_000
_START_SECONDS = 30.0
_CLOSE_SECONDS = 10.0
_HERE = Path(__file__).parent

# Ways to the user's own session, and settings that suit only its screen.
_DROPPED = (
    "WAYLAND_", "DISPLAY", "SWAYSOCK", "I3SOCK", "HYPRLAND_", "SESSION_MANAGER", "DESKTOP_", "XDG_SESSION_", "XDG_SEAT",
    "XDG_VTNR", "XDG_CURRENT_DESKTOP", "XDG_ACTIVATION_TOKEN", "DBUS_SESSION_", "DBUS_STARTER_", "AT_SPI_", "GNOME_",
    "KDE_", "IBUS_", "XMODIFIERS", "GTK_IM_MODULE", "QT_IM_MODULE", "GTK_MODULES", "GDK_SCALE", "GDK_DPI_SCALE",
    "QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS", "QT_QPA_PLATFORMTHEME", "MOZ_ENABLE_WAYLAND", "ELECTRON_OZONE_",
    "SDL_VIDEODRIVER", "NO_AT_BRIDGE",
)  # fmt: skip
_SETTINGS = {
    "XDG_SESSION_TYPE": "x11",
    "GDK_BACKEND": "x11",
    "QT_QPA_PLATFORM": "xcb",
    "GTK_USE_PORTAL": "0",
    "GIO_USE_VFS": "local",
    # The user's settings database belongs to the service in their own session.
    "GSETTINGS_BACKEND": "memory",
}


def start(width: int, height: int) -> Platform:
    if not (min(width, height) >= _SMALLEST and max(width, height) <= _LARGEST):
        raise TruehandError(
            "bad_arguments", f"Each side of a desktop is {_SMALLEST} to {_LARGEST:,} pixels, not {width}x{height}."
        )
    if missing := [program for program in _PACKAGES if not shutil.which(program)]:
        packages = " ".join(_PACKAGES[program] for program in missing)
        raise TruehandError(
            "unavailable",
            f"A virtual desktop needs {', '.join(missing)}. Run: sudo apt install {packages} at-spi2-core",
        )
    with contextlib.ExitStack() as cleanup:
        session = cleanup.enter_context(contextlib.closing(_Session()))
        session.start(width, height)
        platform = x11.connect(session.environ, scratch=session.scratch, after_launch=session.adopt)
        cleanup.callback(platform.close)
        return dataclasses.replace(platform, close=cleanup.pop_all().close)


class _Session:
    def __init__(self) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="truehand-"))
        self._janitor = subprocess.Popen(
            [
                sys.executable,
                "-I",
                "-S",
                _HERE / "janitor.py",
                self.scratch,
                f"XDG_RUNTIME_DIR={self.scratch}/run",
                str(os.getpid()),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        self._servers: list[subprocess.Popen[bytes]] = []
        self.environ = {name: value for name, value in os.environ.items() if not name.startswith(_DROPPED)}
        self.environ |= _SETTINGS | {
            "XDG_RUNTIME_DIR": f"{self.scratch}/run",
            "TMPDIR": f"{self.scratch}/tmp",
            # Or a link opened by any app here would be handed to the user's running browser.
            "CHROME_CONFIG_HOME": f"{self.scratch}/browsers",
            "XAUTHORITY": f"{self.scratch}/Xauthority",
            "DBUS_SESSION_BUS_ADDRESS": bus_address(self.scratch),
        }

    def start(self, width: int, height: int) -> None:
        for folder in ("run", "tmp"):
            (self.scratch / folder).mkdir(mode=0o700)
        authority = self.environ["XAUTHORITY"]
        Path(authority).write_bytes(authority_record(secrets.token_bytes(16)))
        screen = ["-screen", "0", f"{width}x{height}x24", "-dpi", "96", "-s", "0"]
        xvfb = self._run(["Xvfb", "-displayfd", "1", "-auth", authority, "-nolisten", "tcp", "-noreset", *screen])
        self.environ["DISPLAY"] = f":{self._first_line('Xvfb', xvfb)}"

        config = write_bus_config(self.scratch, self.environ)
        bus = self._run(["dbus-daemon", "--nofork", "--print-address", f"--config-file={config}"])
        # Openbox runs its start-up command once it manages windows. Its log goes to the cache folder.
        openbox = self._run(
            ["openbox", "--sm-disable", "--config-file", str(_HERE / "openbox.xml"), "--startup", "echo ready"],
            XDG_CACHE_HOME=str(self.scratch),
            # It would parse the locale's whole Compose table again at each change of keymap, and stall for seconds.
            XCOMPOSEFILE=os.devnull,
        )
        self._first_line("dbus-daemon", bus)
        self._first_line("openbox", openbox)

    def adopt(self, pid: int) -> None:
        self._tell_janitor(str(pid))

    def close(self) -> None:
        self._tell_janitor("stop")
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._janitor.communicate(timeout=_CLOSE_SECONDS)
        for server in self._servers:
            server.terminate()  # In case the janitor itself was killed.
            if server.stdout:
                server.stdout.close()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _tell_janitor(self, word: str) -> None:
        assert self._janitor.stdin
        with contextlib.suppress(OSError, ValueError):
            self._janitor.stdin.write(f"{word}\n".encode())

    def _run(self, command: Sequence[str], **settings: str) -> subprocess.Popen[bytes]:
        with (self.scratch / f"{command[0]}.log").open("wb") as log:
            server = spawn(command, self.environ | settings, stdout=subprocess.PIPE, stderr=log.fileno())
        self.adopt(server.pid)
        self._servers.append(server)
        return server

    def _first_line(self, name: str, server: subprocess.Popen[bytes]) -> str:
        """Each server prints a line when it is ready."""
        assert server.stdout
        poller = select.poll()
        poller.register(server.stdout, select.POLLIN)
        if poller.poll(_START_SECONDS * 1000) and (line := server.stdout.readline().strip()):
            return line.decode()
        log = (self.scratch / f"{name}.log").read_text(errors="replace").strip()[-400:]
        raise TruehandError("unavailable", f"{name} did not start, so there is no virtual desktop. It said: {log!r}")
