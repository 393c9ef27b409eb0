"""The servers of a virtual desktop: Xvfb, a session bus and Openbox."""

import contextlib
import os
import secrets
import select
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple, Unpack

from truehand.errors import TruehandError
from truehand.platforms.base import Process
from truehand.platforms.freedesktop.apps import SpawnOptions, spawn
from truehand.platforms.virtual.bus import bus_address, write_bus_config
from truehand.platforms.x11.address import authority_record

_PACKAGES = {"Xvfb": "xvfb", "dbus-daemon": "dbus", "openbox": "openbox"}
START_SECONDS = 30.0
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


class _Server(NamedTuple):
    process: Process
    output: BinaryIO


class VirtualSession:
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
        self._servers: list[_Server] = []
        self.own_variables = _SETTINGS | {
            "XDG_RUNTIME_DIR": f"{self.scratch}/run",
            "TMPDIR": f"{self.scratch}/tmp",
            # Or a link opened by any app here would be handed to the user's running browser.
            "CHROME_CONFIG_HOME": f"{self.scratch}/browsers",
            "XAUTHORITY": f"{self.scratch}/Xauthority",
            "DBUS_SESSION_BUS_ADDRESS": bus_address(self.scratch),
        }
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_DROPPED)}
        self.environ = inherited | self.own_variables

    def start(self, width: int, height: int) -> Mapping[str, str]:
        """Start the servers. Gives the environment by which this process reaches them."""
        if missing := [program for program in _PACKAGES if not shutil.which(program)]:
            packages = " ".join(_PACKAGES[program] for program in missing)
            raise TruehandError(
                "unavailable",
                f"A virtual desktop needs {', '.join(missing)}. Run: sudo apt install {packages} at-spi2-core",
            )
        for folder in ("run", "tmp"):
            (self.scratch / folder).mkdir(mode=0o700)
        authority = self.environ["XAUTHORITY"]
        Path(authority).write_bytes(authority_record(secrets.token_bytes(16)))
        config = write_bus_config(self.scratch, self.environ)
        display = self._prepare_display()

        screen = ["-screen", "0", f"{width}x{height}x24", "-dpi", "96", "-s", "0"]
        access = ["-auth", authority, "-nolisten", "tcp"]
        xvfb = self._run(["Xvfb", *display, "-displayfd", "1", *access, "-noreset", *screen])
        self.environ["DISPLAY"] = f":{self._first_line('Xvfb', xvfb)}"

        bus = self._run(["dbus-daemon", "--nofork", "--print-address", f"--config-file={config}"])
        # Openbox runs its start-up command once it manages windows. Its log goes to the cache folder.
        openbox = self._run(
            ["openbox", "--sm-disable", "--config-file", str(_HERE / "openbox.xml"), "--startup", "echo ready"],
            XDG_CACHE_HOME=self.environ["TMPDIR"],
            # It would parse the locale's whole Compose table again at each change of keymap, and stall for seconds.
            XCOMPOSEFILE=os.devnull,
        )
        self._first_line("dbus-daemon", bus)
        self._first_line("openbox", openbox)
        return self.environ

    def spawn(self, command: Sequence[str], environ: Mapping[str, str], **options: Unpack[SpawnOptions]) -> Process:
        """Start a program that ends with this desktop."""
        process = spawn(command, environ, **options)
        self._tell_janitor(str(process.pid))
        return process

    def close(self) -> None:
        self._tell_janitor("stop")
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._janitor.communicate(timeout=_CLOSE_SECONDS)
        for server in self._servers:
            server.process.terminate()  # In case the janitor itself was killed.
            server.output.close()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _prepare_display(self) -> list[str]:
        """The last step before any server starts. Gives further arguments for Xvfb."""
        return []

    def _tell_janitor(self, word: str) -> None:
        assert self._janitor.stdin
        with contextlib.suppress(OSError, ValueError):
            self._janitor.stdin.write(f"{word}\n".encode())

    def _run(self, command: Sequence[str], **settings: str) -> _Server:
        reading, writing = os.pipe()
        with os.fdopen(writing, "wb"), (self.scratch / f"{command[0]}.log").open("wb") as log:
            process = self.spawn(command, self.environ | settings, stdout=writing, stderr=log.fileno())
        self._servers.append(_Server(process, os.fdopen(reading, "rb")))
        return self._servers[-1]

    def _first_line(self, name: str, server: _Server) -> str:
        """Each server prints a line when it is ready."""
        poller = select.poll()
        poller.register(server.output, select.POLLIN)
        if poller.poll(START_SECONDS * 1000) and (line := server.output.readline().strip()):
            return line.decode()
        said = self._log_of(name)
        raise TruehandError("unavailable", f"{name} did not start, so there is no virtual desktop. It said: {said!r}")

    def _log_of(self, name: str) -> str:
        return (self.scratch / f"{name}.log").read_text(errors="replace").strip()[-400:]
