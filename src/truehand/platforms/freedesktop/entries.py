"""Reads the launchers (.desktop files) of installed apps."""

import configparser
import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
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
    defaults = _defaults(environ)
    chosen = {defaults.get(file_type, "").partition(";")[0] for _, file_type in _KINDS.values()}
    found = []
    for launcher, path in files.items():
        entry = _section(path, "Desktop Entry")
        if app := _app(launcher.removesuffix(".desktop"), entry, environ):
            found.append(((launcher not in chosen, _needs_wayland(entry, environ), app.name.casefold()), app))
    return [app for _, app in sorted(found, key=lambda pair: pair[0])]


def app_for(file_types: Sequence[str], environ: Mapping[str, str]) -> App | None:
    """The user's choice for the first type that has any app, or else the app that fits it best."""
    apps, defaults = installed_apps(environ), _defaults(environ)
    for file_type in file_types:
        launcher = defaults.get(file_type, "").partition(";")[0].removesuffix(".desktop")
        chosen = [app for app in apps if launcher in app.aliases]
        if able := chosen or sorted(
            (app for app in apps if file_type in app.file_types), key=lambda app: _misfit(app, file_type)
        ):
            return able[0]
    return None


def _misfit(app: App, file_type: str) -> tuple[bool, bool]:
    """A browser or a drawing program can take a PDF, but a viewer is meant."""
    kinds = {kind for kind, _ in _KINDS.values()} & set(app.aliases)
    is_its_kind = any(kind in kinds for kind, own_type in _KINDS.values() if own_type == file_type)
    return not is_its_kind, "viewer" not in " ".join([app.name, *app.aliases]).casefold() or "Web Browser" in kinds


def _defaults(environ: Mapping[str, str]) -> dict[str, str]:
    config = Path(environ.get("XDG_CONFIG_HOME") or _home(environ) / ".config")
    lists = [folder / "applications/mimeapps.list" for folder in reversed(data_folders(environ))]
    sections = [_section(path, "Default Applications") for path in (*lists, config / "mimeapps.list")]
    return {file_type: launchers for section in sections for file_type, launchers in section.items()}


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
    return App(
        names[0],
        command,
        tuple(dict.fromkeys(filter(None, aliases))),
        tuple(filter(None, entry.get("MimeType", "").split(";"))),
    )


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
