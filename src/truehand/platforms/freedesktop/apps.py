"""Finds and starts apps on a Linux desktop, with accessibility on."""

import os
import re
import shutil
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, TypedDict, Unpack

from truehand.errors import TruehandError
from truehand.platforms.appnames import best_app
from truehand.platforms.base import App, LaunchOptions, Process, without_secrets
from truehand.platforms.freedesktop.entries import app_for, data_folders, installed_apps
from truehand.platforms.freedesktop.file_types import types_of

ACCESSIBLE = {
    "ACCESSIBILITY_ENABLED": "1",
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
    "GNOME_ACCESSIBILITY": "1",
    "GTK_MODULES": "gail:atk-bridge",  # For GTK 2, as in GIMP and PCManFM. Later versions ignore these two.
}
_INACCESSIBLE = ("NO_AT_BRIDGE", "GTK_A11Y")

_PROGRAM_NAME = re.compile(r"\w[\w.+-]*")
# Programs that end the session, lock it, stop the machine or raise privileges just by being run.
_SYSTEM_PROGRAM = re.compile(
    r"(.*[-_.])?(reboot|shutdown|poweroff|halt|suspend|hibernate|sleep|logout|logoff|quit|exit|lock)([-_.].*)?"
    r"|(system|login)ctl|systemd.*|(tel)?init|kexec|zzz|su|sudo.*|doas|pkexec|run0|.*kill(all5?)?|x(org|wayland)?"
    r"|start(x|plasma.*|xfce4|lxde|lxqt)|xinit|.*-session|(i3|sway|hypr|xsecure|[sxv])lock",
    re.IGNORECASE,
)
_CHROMIUM = re.compile(
    r"(ungoogled-)?chromium(-browser)?|chrome|(google-chrome|microsoft-edge|brave(-browser)?|vivaldi|opera)"
    r"(-(stable|beta|dev|unstable|canary|nightly))?|msedge"
)
_LIBREOFFICE = re.compile(r"libreoffice[\d.]*|soffice|lo(calc|writer|impress|draw)")


class SpawnOptions(TypedDict, total=False):
    cwd: str | None
    stdout: int
    """A file descriptor. Without one, the output is discarded."""
    stderr: int


class Spawn(Protocol):
    def __call__(
        self, command: Sequence[str], environ: Mapping[str, str], **options: Unpack[SpawnOptions]
    ) -> Process: ...


class DesktopApps:
    def __init__(
        self,
        environ: Mapping[str, str],
        *,
        before_launch: Callable[[], object] | None = None,
        start: Spawn | None = None,
        profiles: Path | None = None,
    ) -> None:
        """`start` stands in for `spawn`. With `profiles`, apps that run once per profile get a profile there."""
        self._environ = environ
        self._before_launch = before_launch
        self._start: Spawn = start or spawn
        self._profiles = profiles

    def installed(self) -> list[App]:
        return installed_apps(self._environ)

    def find(self, name: str) -> App:
        name = name.strip()
        try:
            app = best_app(self.installed(), name)
            refused = bool(_SYSTEM_PROGRAM.fullmatch(Path(app.command[0]).name))
        except TruehandError:
            program = self._which(name) if _PROGRAM_NAME.fullmatch(name) else None
            if program is None:
                raise
            app, refused = App(name, (name,)), _is_system_program(program)
        if refused:
            raise TruehandError("blocked", f"{name} is a system command, not an app. Run it yourself if you mean to.")
        return app

    def for_file(self, path: Path) -> App:
        types = types_of(path, data_folders(self._environ))
        if app := app_for(types, self._environ):
            return app
        kind = f"{types[0]} files" if types else "this kind of file"
        raise TruehandError("not_found", f"No installed app opens {kind}. Name an app, or install one.")

    def launch(self, command: Sequence[str], **options: Unpack[LaunchOptions]) -> Process:
        if not command or not all(isinstance(word, str) and "\0" not in word for word in command):
            raise TruehandError("bad_arguments", "A command is a program's name and its arguments, as text.")
        if self._before_launch:
            self._before_launch()
        environ = {name: value for name, value in self._environ.items() if name not in _INACCESSIBLE} | ACCESSIBLE
        return self._start(
            with_desktop_flags(command, self._profiles),
            without_secrets(environ) | dict(options.get("env", {})),
            cwd=options.get("cwd"),
            stdout=options.get("stdout", subprocess.DEVNULL),
            stderr=options.get("stderr", subprocess.DEVNULL),
        )

    def _which(self, name: str) -> Path | None:
        found = shutil.which(name, path=self._environ.get("PATH", os.defpath))
        return Path(found) if found else None


def with_desktop_flags(command: Sequence[str], profiles: Path | None) -> list[str]:
    """Add what a program needs to show its tree, and not to hand over to a copy on another desktop."""
    program, *arguments = command
    name = Path(program).name
    flags = []
    if _CHROMIUM.fullmatch(name):
        flags.append("--force-renderer-accessibility")
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # It refuses to start as root otherwise.
        if profiles:
            flags += [f"--user-data-dir={profiles / name}", "--no-first-run", "--no-default-browser-check"]
            flags += ["--disable-background-networking", "--disable-input-event-activation-protection"]
    elif profiles and _LIBREOFFICE.fullmatch(name):
        flags.append(f"-env:UserInstallation={(profiles / 'libreoffice').as_uri()}")
    given = {argument.partition("=")[0] for argument in arguments}
    return [program, *(flag for flag in flags if flag.partition("=")[0] not in given), *arguments]


def spawn(command: Sequence[str], environ: Mapping[str, str], **options: Unpack[SpawnOptions]) -> Process:
    """Start a program in a session of its own, and collect it when it ends."""
    try:
        process = subprocess.Popen(
            command,
            env=environ,
            cwd=options.get("cwd"),
            stdin=subprocess.DEVNULL,
            stdout=options.get("stdout", subprocess.DEVNULL),
            stderr=options.get("stderr", subprocess.DEVNULL),
            start_new_session=True,
        )
    except OSError as error:
        raise not_started(command[0], error) from None
    threading.Thread(target=process.wait, name=f"truehand-reap-{process.pid}", daemon=True).start()
    return process


def not_started(program: str, error: OSError) -> TruehandError:
    if isinstance(error, FileNotFoundError) and error.filename == program:
        return TruehandError("not_found", f"{program} is not installed, or not on PATH.")
    culprit = f" ({error.filename})" if error.filename not in (None, program) else ""
    return TruehandError("failed", f"{program} could not be started: {error.strerror}{culprit}.")


def _is_system_program(path: Path) -> bool:
    return any(place.parent.name == "sbin" or _SYSTEM_PROGRAM.fullmatch(place.name) for place in (path, path.resolve()))
