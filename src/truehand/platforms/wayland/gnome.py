"""Truehand's GNOME Shell extension, `scripts/gnome.js`: installing it, and asking it about windows."""

import ast
import json
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from truehand.errors import TruehandError
from truehand.platforms.dbus import PROPERTIES, Connection, session_address
from truehand.threads import LoopThread

UUID = "windows@truehand"
PROTOCOL = "gtk_shell1"
"""Only GNOME's compositor offers it."""

_SHELL = "org.gnome.Shell"
_EXTENSION = (_SHELL, "/org/truehand/Windows", "org.truehand.Windows")
_SCRIPT = Path(__file__).parent / "scripts" / "gnome.js"
_ANSWER_SECONDS = 5.0
_FIRST_WITH_MODULES = 45
_AS_MODULE = """import Clutter from "gi://Clutter";
import Gio from "gi://Gio";
import Meta from "gi://Meta";
import * as Main from "resource:///org/gnome/shell/ui/main.js";

{script}
export default TruehandWindows;
"""
_AS_LEGACY_SCRIPT = """const {{ Clutter, Gio, Meta }} = imports.gi;
const Main = imports.ui.main;

{script}
function init() {{
  return new TruehandWindows();
}}
"""


class GnomeExtension:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ
        self._thread = LoopThread("GNOME Shell")
        self._bus: Connection | None = None

    def ask(self, request: str) -> str:
        try:
            return str(self._thread.run(self._call(*_EXTENSION, "Ask", "s", request), _ANSWER_SECONDS))
        except TruehandError as error:
            if error.code != "failed":
                raise
            raise TruehandError(
                "unavailable",
                "GNOME lets other programs find and arrange windows only through Truehand's extension, which is not "
                "running. Run `truehand grant`, then log out and in. Until then, switch windows with alt+tab.",
            ) from error

    def caps_lock(self) -> bool:
        """Whether it is known to be on."""
        try:
            return json.loads(self.ask('{"action": "caps-lock"}')).get("result") is True
        except TruehandError:
            return False

    def shell_version(self) -> str:
        asked = self._call(_SHELL, "/org/gnome/Shell", PROPERTIES, "Get", "ss", _SHELL, "ShellVersion")
        return str(self._thread.run(asked, _ANSWER_SECONDS).value)

    def close(self) -> None:
        self._thread.close()

    async def _call(self, name: str, path: str, interface: str, member: str, signature: str, *arguments: str) -> Any:
        if not (self._bus and self._bus.connected):
            self._bus = await Connection.open(session_address(self._environ))
        return (await self._bus.call(name, path, interface, member, signature, arguments))[0]


def install_extension(environ: Mapping[str, str], shell_version: str) -> Path:
    """Write the extension and turn it on. Gives its folder. The shell finds a new extension only at login."""
    data = environ.get("XDG_DATA_HOME") or Path(environ.get("HOME") or Path.home(), ".local/share")
    folder = Path(data, "gnome-shell/extensions", UUID)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in extension_files(int(shell_version.partition(".")[0])).items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise TruehandError("failed", f"Cannot write the extension to {folder}: {error.strerror}.") from error
    # The shell's own call for this refuses an extension that it has not found yet.
    for key, listed in (("enabled-extensions", True), ("disabled-extensions", False)):
        names = ast.literal_eval(_gsettings(environ, "get", key).removeprefix("@as "))
        if listed != (UUID in names):
            _gsettings(environ, "set", key, json.dumps([*names, UUID] if listed else [n for n in names if n != UUID]))
    if _gsettings(environ, "get", "disable-user-extensions") == "true":
        raise TruehandError("unavailable", "GNOME's extensions are turned off. Turn them on in the Extensions app.")
    return folder


def extension_files(major: int) -> dict[str, str]:
    """By name. The shell runs an extension only in a version that it lists, so an upgrade needs a new `grant`."""
    metadata = {
        "uuid": UUID,
        "name": "Truehand",
        "description": "Lets Truehand list, focus and arrange windows.",
        "shell-version": [str(major)],
    }
    template = _AS_MODULE if major >= _FIRST_WITH_MODULES else _AS_LEGACY_SCRIPT
    return {
        "metadata.json": json.dumps(metadata, indent=2),
        "extension.js": template.format(script=_SCRIPT.read_text(encoding="utf-8")),
    }


def _gsettings(environ: Mapping[str, str], verb: str, *arguments: str) -> str:
    command = ["gsettings", verb, "org.gnome.shell", *arguments]
    try:
        run = subprocess.run(command, env=environ, capture_output=True, text=True, timeout=20, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        raise TruehandError(
            "failed", f"The extension is installed, but not turned on ({error}). Turn it on in the Extensions app."
        ) from error
    return run.stdout.strip()
