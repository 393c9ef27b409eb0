"""Reads the launchers (.desktop files) of installed apps."""

import configparser
import os
import re
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

from truehand.platforms.base import App

_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
# Categories that say what an app is, with the type of file whose default app is the user's choice of that kind.
_KINDS = {
    "TextEditor": ("Text Editor", "text/plain"),
    "FileManager": ("File Manager", "inode/directory"),
    "WebBrowser": ("Web Browser", "x-scheme-handler/https"),
    "TerminalEmulator": ("Terminal Emulator", ""),
    "Calculator": ("Calculator", ""),
    "Spreadsheet": ("Spreadsheet", ""),
    "WordProcessor": ("Word Processor", ""),
    "Email": ("Email", "x-scheme-handler/mailto"),
}


def data_folders(environ: Mapping[str, str]) -> list[Path]:
    """The user's own first."""
    own = environ.get("XDG_DATA_HOME") or _home(environ) / ".local/share"
    shared = environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    return [Path(folder) for folder in (own, *shared.split(":")) if folder]


def installed_apps(environ: Mapping[str, str]) -> list[App]:
    """The user's default apps first, and otherwise by name."""
    files: dict[str, Path] = {}
    for folder in (base / "applications" for base in data_folders(environ)):
        for path in folder.rglob("*.desktop"):
            files.setdefault("-".join(path.relative_to(folder).parts), path)
    config = Path(environ.get("XDG_CONFIG_HOME") or _home(environ) / ".config")
    defaults = _section(config / "mimeapps.list", "Default Applications")
    chosen = {defaults.get(file_type, "").partition(";")[0] for _, file_type in _KINDS.values()}
    found = []
    for launcher, path in files.items():
        entry = _section(path, "Desktop Entry")
        if app := _app(launcher.removesuffix(".desktop"), entry, environ):
            found.append(((launcher not in chosen, _needs_wayland(entry, environ), app.name.casefold()), app))
    return [app for _, app in sorted(found, key=lambda pair: pair[0])]


def parse_exec(line: str) -> tuple[str, ...]:
    """The command for starting with no file: field codes such as %U are left out. Empty when it is malformed."""
    try:
        words = shlex.split(_unescape(line))
    except ValueError:
        return ()
    command = []
    for word in words:
        # Inside quotes, shlex keeps the backslash before $ and `. Flatpak brackets its files with @@.
        filled = re.sub(r"%(.)|\\([$`])", lambda code: code[2] or ("%" if code[1] == "%" else ""), word)
        if (filled or not word) and word not in ("@@", "@@u"):
            command.append(filled)
    return tuple(command)


def _app(launcher: str, entry: Mapping[str, str], environ: Mapping[str, str]) -> App | None:
    command = parse_exec(entry.get("Exec", ""))
    if entry.get("Type") != "Application" or not command or not entry.get("Name"):
        return None
    if "true" in (entry.get("Hidden"), entry.get("NoDisplay"), entry.get("Terminal")):
        return None
    programs = (command[0], entry.get("TryExec") or command[0])
    if not all(shutil.which(program, path=environ.get("PATH", os.defpath)) for program in programs):
        return None
    suffixes = _locale_suffixes(environ)
    names, generic, keywords = (
        [_unescape(entry[key + suffix]) for suffix in suffixes if entry.get(key + suffix)]
        for key in ("Name", "GenericName", "Keywords")
    )
    aliases = (
        *names[1:],
        *generic,
        *_kinds(entry),
        launcher,
        entry.get("StartupWMClass", ""),
        *";".join(keywords).split(";"),
    )
    return App(names[0], command, tuple(dict.fromkeys(filter(None, aliases))))


def _kinds(entry: Mapping[str, str]) -> list[str]:
    kinds = [_KINDS[category][0] for category in entry.get("Categories", "").split(";") if category in _KINDS]
    if kinds or entry.get("GenericName"):
        return kinds
    # Some launchers tell only in their description. Without its ending, "calculator" meets "calculations".
    description = entry.get("Comment", "").casefold()
    return [kind for kind, _ in _KINDS.values() if re.sub(r"[eo]r$", "", kind.casefold()) in description]


def _needs_wayland(entry: Mapping[str, str], environ: Mapping[str, str]) -> bool:
    """A guess from its own description, so it only puts the app last."""
    described = " ".join(entry.get(key, "") for key in ("Comment", "Keywords"))
    return "wayland" in described.casefold() and not environ.get("WAYLAND_DISPLAY")


def _locale_suffixes(environ: Mapping[str, str]) -> list[str]:
    locale = environ.get("LC_ALL") or environ.get("LC_MESSAGES") or environ.get("LANG") or ""
    region = re.split(r"[.@]", locale)[0]
    return [f"[{region}]", f"[{region.partition('_')[0]}]", ""]


def _section(path: Path, name: str) -> dict[str, str]:
    parser = configparser.RawConfigParser(delimiters=("=",), strict=False)
    parser.optionxform = str  # type: ignore[assignment]
    try:
        parser.read(path, encoding="utf-8")
        return dict(parser.items(name))
    except (configparser.Error, UnicodeDecodeError):
        return {}


def _unescape(value: str) -> str:
    return re.sub(r"\\([sntr\\])", lambda escape: _ESCAPES[escape[1]], value)


def _home(environ: Mapping[str, str]) -> Path:
    return Path(environ.get("HOME") or Path.home())
