"""Finds and starts apps on Windows."""

import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Unpack

from truehand import threads
from truehand.errors import TruehandError
from truehand.platforms.appnames import best_app
from truehand.platforms.base import App, LaunchOptions, Process, without_secrets
from truehand.platforms.windows import catalog

_CHROMIUM = ("chrome", "chromium", "msedge", "brave", "vivaldi", "opera")
_SHOW_TREE = "--force-renderer-accessibility"
_CREATE_NEW_CONSOLE, _CREATE_NO_WINDOW = 0x10, 0x08000000
_ERROR_ELEVATION_REQUIRED = 740
_LIST_SECONDS = 15.0


class WindowsApps:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = {name.upper(): value for name, value in environ.items()}
        self._listed: set[tuple[str, ...]] = set()

    def installed(self) -> list[App]:
        late = "Windows did not list the Start menu in time. Try again."
        apps = threads.with_timeout(lambda: catalog.installed_apps(self._environ), _LIST_SECONDS, late)
        self._listed = {app.command for app in apps}
        return apps

    def find(self, name: str) -> App:
        return best_app(self.installed(), name)

    def for_file(self, path: Path) -> App:
        """Explorer hands a file to the app that the user chose for its kind."""
        return App(path.name, ("explorer.exe",))

    def launch(self, command: Sequence[str], **options: Unpack[LaunchOptions]) -> Process:
        if not command or any("\0" in word for word in command):
            raise TruehandError("bad_arguments", "A command is a program's name and its arguments, as text.")
        program = shutil.which(command[0], path=self._environ.get("PATH")) or command[0]
        # Windows hands these to cmd.exe, which would read the arguments as commands.
        if program.lower().rstrip(". ").endswith((".bat", ".cmd")):
            raise TruehandError("bad_arguments", f"{command[0]} is a batch file. Name a program (.exe) instead.")
        # Either way a console program has streams of its own. It is shown if it is the app, as Command Prompt is.
        shown = len(command) == 1 or tuple(command) in self._listed
        is_captured = not shown and "stdout" in options
        added = {name.upper(): value for name, value in options.get("env", {}).items()}
        try:
            process = subprocess.Popen(
                with_accessibility([program, *command[1:]]),
                env=without_secrets(self._environ) | added,
                cwd=options.get("cwd"),
                stdin=subprocess.DEVNULL if is_captured else None,
                stdout=options["stdout"] if is_captured else None,
                stderr=options.get("stderr", subprocess.DEVNULL) if is_captured else None,
                creationflags=_CREATE_NEW_CONSOLE if shown else _CREATE_NO_WINDOW,
            )
        except FileNotFoundError:
            raise TruehandError("not_found", f"{command[0]} is not installed, or not on PATH.") from None
        except OSError as error:
            if getattr(error, "winerror", 0) == _ERROR_ELEVATION_REQUIRED:
                raise TruehandError(
                    "unavailable", f"{command[0]} must run as administrator. Start Truehand as administrator too."
                ) from None
            raise TruehandError("failed", f"{command[0]} could not be started: {error.strerror}.") from None
        return _Handover(process) if PureWindowsPath(program).stem.lower() == "explorer" else process


def with_accessibility(command: Sequence[str]) -> list[str]:
    program, *arguments = command
    needs_flag = PureWindowsPath(program).stem.lower() in _CHROMIUM and _SHOW_TREE not in arguments
    return [program, _SHOW_TREE, *arguments] if needs_flag else list(command)


class _Handover:
    """explorer.exe passes its request to the running shell, and then exits with 1 although all went well."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self.pid = process.pid

    def poll(self) -> int | None:
        status = self._process.poll()
        return 0 if status == 1 else status

    def terminate(self) -> None:
        self._process.terminate()
