"""Finds and starts app bundles."""

import plistlib
import re
import subprocess
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack
from xml.parsers.expat import ExpatError

from truehand.errors import TruehandError
from truehand.platforms.appnames import best_app
from truehand.platforms.base import App, LaunchOptions, Process, without_secrets

_FOLDERS = ("/Applications", "/System/Applications", "/System/Library/CoreServices/Applications")
_FINDER = Path("/System/Library/CoreServices/Finder.app")
_IN_BUNDLE = re.compile(r"(.*\.app)/Contents/MacOS/[^/]+")
_CHROMIUM = re.compile(r"(Google Chrome|Chromium|Microsoft Edge|Brave Browser|Vivaldi|Opera)( .+)?")
_SHOW_TREE = "--force-renderer-accessibility"
# Bundles do not say what kind of app they are.
_KINDS = {
    "com.apple.TextEdit": "text editor", "com.apple.finder": "file manager", "com.apple.Terminal": "terminal emulator",
    "com.apple.Safari": "web browser", "com.google.Chrome": "web browser", "org.mozilla.firefox": "web browser",
    "com.microsoft.edgemac": "web browser",
}  # fmt: skip


class MacApps:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = dict(environ)

    def installed(self) -> list[App]:
        folders = [Path(self._environ.get("HOME") or Path.home(), "Applications"), *map(Path, _FOLDERS)]
        bundles = [path for folder in folders for path in sorted([*folder.glob("*.app"), *folder.glob("*/*.app")])]
        return [app for bundle in (*bundles, _FINDER) if (app := _app(bundle))]

    def find(self, name: str) -> App:
        return best_app(self.installed(), name)

    def for_file(self, path: Path) -> App:
        """`open` hands a file to the app that the user chose for its kind."""
        return App(path.name, ("/usr/bin/open",))

    def launch(self, command: Sequence[str], **options: Unpack[LaunchOptions]) -> Process:
        if not command or any("\0" in word for word in command):
            raise TruehandError("bad_arguments", "A command is a program's name and its arguments, as text.")
        nothing = subprocess.DEVNULL
        try:
            process = subprocess.Popen(
                launch_command(command),
                env=without_secrets(self._environ) | dict(options.get("env", {})),
                cwd=options.get("cwd"),
                stdin=nothing,
                stdout=options.get("stdout", nothing),
                stderr=options.get("stderr", nothing),
                start_new_session=True,
            )
        except FileNotFoundError:
            raise TruehandError("not_found", f"{command[0]} is not installed, or not on PATH.") from None
        except OSError as error:
            raise TruehandError("failed", f"{command[0]} could not be started: {error.strerror}.") from None
        threading.Thread(target=process.wait, name=f"truehand-reap-{process.pid}", daemon=True).start()
        return process


def launch_command(command: Sequence[str]) -> list[str]:
    """An app goes through `open`: run directly it would inherit our permissions, and Apple's own refuse to start."""
    program, *arguments = command
    bundle = _IN_BUNDLE.fullmatch(program)
    if not bundle:
        return list(command)
    has_options = any(argument.startswith("-") for argument in arguments)
    if _CHROMIUM.fullmatch(Path(program).name):
        # With options it is a browser that the caller means to own, and so needs the real process of.
        if has_options:
            return list(command) if _SHOW_TREE in arguments else [program, _SHOW_TREE, *arguments]
        return ["/usr/bin/open", "-a", bundle[1], *arguments, "--args", _SHOW_TREE]
    if has_options:
        return ["/usr/bin/open", "-n", "-a", bundle[1], "--args", *arguments]
    return ["/usr/bin/open", "-a", bundle[1], *arguments]


def _app(bundle: Path) -> App | None:
    try:
        info = plistlib.loads((bundle / "Contents/Info.plist").read_bytes())
        executable = bundle / "Contents/MacOS" / info["CFBundleExecutable"]
    except (OSError, ValueError, ExpatError, KeyError, TypeError):
        return None
    identifier = str(info.get("CFBundleIdentifier", ""))
    names = (info.get("CFBundleDisplayName"), info.get("CFBundleName"), identifier, _KINDS.get(identifier))
    return App(bundle.stem, (str(executable),), tuple(dict.fromkeys(str(name) for name in names if name)))
