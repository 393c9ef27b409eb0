"""A virtual desktop inside bubblewrap. Its servers are in there too, since they act for their clients."""

import contextlib
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack
from urllib.parse import quote, unquote

import psutil
from filelock import FileLock, Timeout

from truehand import storage
from truehand.errors import TruehandError
from truehand.platforms.base import Process, SandboxOptions
from truehand.platforms.freedesktop.apps import SpawnOptions
from truehand.platforms.virtual import sandbox_init
from truehand.platforms.virtual.sandbox_files import Mount, SandboxFiles
from truehand.platforms.virtual.sandbox_link import SandboxLink, SandboxProcess
from truehand.platforms.virtual.session import START_SECONDS, VirtualSession

# Any other variable may hold a key.
_INHERITED = re.compile(r"PATH|LANG|LANGUAGE|LC_\w+|TZ|USER|LOGNAME|SHELL|XDG_DATA_DIRS|(?i:(https?|all|no)_proxy)")
_ASK_ACCESSIBILITY_BUS = (
    "dbus-send",
    "--print-reply",
    "--dest=org.a11y.Bus",
    "/org/a11y/bus",
    "org.a11y.Bus.GetAddress",
)
_SAVING_SECONDS = 5.0


class SandboxedSession(VirtualSession):
    def __init__(self, options: SandboxOptions) -> None:
        super().__init__()
        self._options = options
        self._cleanup = contextlib.ExitStack()
        self._apps: list[SandboxProcess] = []
        self._processes: dict[int, psutil.Process] = {}
        self._outside: dict[str, str] = {}
        """Variables that this process needs to have otherwise than the apps."""
        self.profiles = Path.home() / ".local/share/truehand-profiles"
        inherited = {name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)}
        # A proxy's address may hold a password.
        inherited = {name: value for name, value in inherited.items() if "://" not in value or "@" not in value}
        self.environ = inherited | self.own_variables | {"HOME": str(Path.home()), "TMPDIR": "/tmp"}
        self.environ["CHROME_CONFIG_HOME"] = str(self.profiles / "browsers")

    def start(self, width: int, height: int) -> Mapping[str, str]:
        super().start(width, height)
        display = self._pin(f"/tmp/.X11-unix/X{self.environ['DISPLAY'][1:]}", "display")
        self._outside = {
            "DISPLAY": str(display),
            "DBUS_SESSION_BUS_ADDRESS": self._pin_bus(self.environ["DBUS_SESSION_BUS_ADDRESS"], "session-bus"),
            "AT_SPI_BUS_ADDRESS": self._pin_bus(self._accessibility_bus(), "accessibility-bus"),
            # The launchers in the user's home are for programs that the sandbox cannot see.
            "XDG_DATA_HOME": str(self.scratch / "nowhere"),
            "XDG_CONFIG_HOME": str(self.scratch / "nowhere"),
        }
        self._apps.clear()  # Those were the servers.
        return self.environ | self._outside

    def spawn(self, command: Sequence[str], environ: Mapping[str, str], **options: Unpack[SpawnOptions]) -> Process:
        inside = self.environ | {name: value for name, value in environ.items() if value != self._outside.get(name)}
        process = self._link.spawn(command, inside, **options)
        self._apps = [*(app for app in self._apps if app.poll() is None), process]
        return process

    def host_path(self, path: Path) -> Path:
        return self._files.host_path(path)

    def host_port(self, port: int) -> int:
        return port if self._options.network else self._link.forward(port)

    def host_pid(self, pid: int) -> int:
        if not ((known := self._processes.get(pid)) and known.is_running()):
            with contextlib.suppress(psutil.Error):
                members = psutil.Process(self._bubblewrap.pid).children(recursive=True)
                self._processes = {_pid_in_sandbox(member.pid): member for member in members}
        return known.pid if (known := self._processes.get(pid)) else 0

    def close(self) -> None:
        if self._options.home and not self._options.copies_home and self._outside:
            self._let_apps_save()
        with self._cleanup:
            super().close()

    def _prepare_display(self) -> list[str]:
        scratch = self.scratch
        desktop = [Mount(scratch / name, scratch / name) for name in ("Xauthority", "bus.xml", "services")]
        desktop.append(Mount(scratch / "run", scratch / "run", writable=True))
        try:
            self._files = SandboxFiles(scratch, self._home(), self._options.shares, desktop)
        except OSError as error:
            raise TruehandError("unavailable", f"The sandbox's folders cannot be made: {error}") from None
        folders = self.environ.get("PATH", os.defpath).split(os.pathsep)
        self.environ["PATH"] = os.pathsep.join(each for each in folders if self.host_path(Path(each)).is_dir())
        self._start_bubblewrap()
        (scratch / "tmp/.X11-unix").mkdir(exist_ok=True)
        # Apps try a display's abstract socket first, so the number must be one that nothing outside has.
        return [f":{1000 + secrets.randbelow(9000)}", "-nolisten", "local"]

    def _home(self) -> Path:
        fresh, name = self.scratch / "home", self._options.home
        if name is None:
            fresh.mkdir(mode=0o700)
            return fresh
        kept = storage.folder("sandbox-homes", name).resolve()
        lock = FileLock(storage.folder("locks") / f"sandbox-home-{name}.lock", thread_local=False)
        try:
            if self._options.copies_home:
                with lock.acquire(timeout=START_SECONDS):
                    return shutil.copytree(kept, fresh, symlinks=True, ignore=_special_files)
            self._cleanup.enter_context(lock.acquire(blocking=False))
        except Timeout:
            raise TruehandError("unavailable", f"Another desktop is using the sandbox home {name!r}.") from None
        return kept

    def _start_bubblewrap(self) -> None:
        if not (program := shutil.which("bwrap")):
            raise TruehandError("unavailable", "A sandbox needs bubblewrap. Run: sudo apt install bubblewrap")
        network = self._options.network
        control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._link = self._cleanup.enter_context(contextlib.closing(SandboxLink(control)))
        confinement = ["--unshare-all", *(["--share-net"] if network else []), "--cap-drop", "ALL", "--as-pid-1"]
        init = [os.path.realpath(sys.executable), "-I", "-S", sandbox_init.__file__, str(theirs.fileno())]
        with theirs, (self.scratch / "bwrap.log").open("wb") as log:
            self._bubblewrap = subprocess.Popen(
                [program, *confinement, *self._files.arguments(), *init, "network" if network else "no-network"],
                env=self.environ,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._tell_janitor(str(self._bubblewrap.pid))
        self._cleanup.callback(self._bubblewrap.poll)
        control.settimeout(START_SECONDS)
        with contextlib.suppress(TimeoutError):
            if control.recv(4096):
                return
            self._bubblewrap.wait()
        raise TruehandError("unavailable", f"The sandbox cannot be made, so nothing was started. {self._remedy()}")

    def _remedy(self) -> str:
        if self._bubblewrap.poll() == sandbox_init.OLD_KERNEL:
            return (
                "Apps with a network could reach your display, unless Landlock keeps them from it. "
                "That needs Linux 6.12 or later, with Landlock on. Or add --no-network."
            )
        return (
            f"bubblewrap said: {self._log_of('bwrap')!r}. It needs user namespaces: see the sysctl "
            "user.max_user_namespaces and, on Ubuntu, AppArmor's profile for bwrap. A container must allow them too."
        )

    def _accessibility_bus(self) -> str:
        """Its address, or nothing if at-spi2-core is missing."""
        with contextlib.suppress(TruehandError):
            answer = self._run(_ASK_ACCESSIBILITY_BUS).output.read().decode()
            return next(iter(re.findall(r'string "(.*)"', answer)), "")
        return ""

    def _pin_bus(self, address: str, name: str) -> str:
        if address.startswith("unix:abstract="):
            return address
        path = unquote(address.removeprefix("unix:path=").partition(",")[0])
        return "unix:path=" + quote(str(self._pin(path, name) if path else self.scratch / "nowhere"))

    def _pin(self, path: str, name: str) -> Path:
        """A second name for a socket, out of the apps' reach. They could point the first at the user's own server."""
        (self.scratch / name).hardlink_to(self.host_path(Path(path)))
        return self.scratch / name

    def _let_apps_save(self) -> None:
        """A browser writes its cookies as it quits, for which it still needs its display and its other processes."""
        for app in self._apps:
            # Chromium takes SIGTERM for the end of the session, and leaves at once.
            app.send_signal(signal.SIGHUP)
        deadline = time.monotonic() + _SAVING_SECONDS
        while any(app.poll() is None for app in self._apps) and time.monotonic() < deadline:
            time.sleep(0.02)


def _pid_in_sandbox(pid: int) -> int:
    """`NSpid` lists a process's pid in each namespace, from ours inwards."""
    with contextlib.suppress(OSError):
        if found := re.search(rb"^NSpid:\s+\d+\s+(\d+)", Path(f"/proc/{pid}/status").read_bytes(), re.MULTILINE):
            return int(found[1])
    return 0


def _special_files(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if (path := Path(folder, name)).is_socket() or path.is_fifo()]
