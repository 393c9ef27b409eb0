"""The apps that Windows knows of: its own, those of the Start menu, and those registered by path."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from truehand.platforms.base import App
from truehand.platforms.windows import shell

APPS_FOLDER = "shell:AppsFolder"
_START_MENU = "Microsoft/Windows/Start Menu/Programs"
_APP_PATHS = r"SOFTWARE\Microsoft\Windows\CurrentVersion\App Paths"
# Under their English names whatever the system's language.
_BUILT_IN = {
    "Notepad": "System32/notepad.exe",
    "Calculator": "System32/calc.exe",
    "File Explorer": "explorer.exe",
    "Command Prompt": "System32/cmd.exe",
}
# Shortcuts do not say what kind of app they open.
_KINDS = {
    "notepad": "text editor", "explorer": "file manager", "cmd": "terminal emulator", "wt": "terminal emulator",
    "chrome": "web browser", "msedge": "web browser", "firefox": "web browser", "brave": "web browser",
}  # fmt: skip


def installed_apps(environ: Mapping[str, str]) -> list[App]:
    """Of two with one name, the one that is a real executable is kept. `environ` has upper-case names."""
    root = Path(environ.get("SYSTEMROOT", "C:/Windows"))
    apps = [_app(name, (str(root / path),)) for name, path in _BUILT_IN.items() if (root / path).is_file()]
    with shell.apartment():
        apps += _shortcuts([Path(environ[name], _START_MENU) for name in ("APPDATA", "PROGRAMDATA") if name in environ])
        # Store apps have no executable that can be run: the shell starts them.
        apps += [
            App(name, (str(root / "explorer.exe"), f"{APPS_FOLDER}\\{inner}"))
            for name, inner in shell.folder_items(APPS_FOLDER)
            if not _is_uninstaller(name)
        ]
    known = {app.command[0].casefold() for app in apps if len(app.command) == 1}
    apps += [_app(Path(path).stem, (path,)) for path in _registered_paths() if path.casefold() not in known]
    by_name: dict[str, App] = {}
    for app in apps:
        by_name.setdefault(app.name.casefold(), app)
    return list(by_name.values())


def _shortcuts(folders: list[Path]) -> Iterator[App]:
    for shortcut in (path for folder in folders for path in sorted(folder.rglob("*.lnk"))):
        if _is_uninstaller(shortcut.stem) or not (command := shell.shortcut_command(shortcut)):
            continue
        target = Path(command[0])
        # An installer's shortcut names only an icon; the shell's own list has the app.
        if target.suffix.lower() == ".exe" and "Installer" not in target.parts and target.is_file():
            yield _app(shortcut.stem, command)


def _registered_paths() -> Iterator[str]:
    if sys.platform == "win32":
        import winreg

        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with suppress(OSError), winreg.OpenKey(hive, _APP_PATHS) as programs:
                for index in range(winreg.QueryInfoKey(programs)[0]):
                    with suppress(OSError), winreg.OpenKey(programs, winreg.EnumKey(programs, index)) as program:
                        path = winreg.ExpandEnvironmentStrings(str(winreg.QueryValueEx(program, "")[0])).strip('"')
                        if path.lower().endswith(".exe") and Path(path).is_file():
                            yield path
    else:
        yield from ()


def _app(name: str, command: tuple[str, ...]) -> App:
    """A shortcut with arguments, such as a web app, is not what its program's name means."""
    program = PureWindowsPath(command[0]).stem.lower()
    aliases = (program, _KINDS.get(program)) if len(command) == 1 else ()
    return App(name, command, tuple(filter(None, aliases)))


def _is_uninstaller(name: str) -> bool:
    return "uninstall" in name.casefold()
