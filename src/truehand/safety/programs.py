"""Opening a document must not run a program: a model could have written or downloaded it."""

import re
from pathlib import Path, PurePath

from truehand.platforms.base import App
from truehand.safety import terminals

_SUFFIXES = frozenset({
    "action", "apk", "app", "appimage", "application", "appref-ms", "appx", "bash", "bat", "bin", "chm", "cmd", "com",
    "command", "cpl", "csh", "deb", "desktop", "dmg", "exe", "fileloc", "flatpak", "flatpakref", "hta", "inetloc",
    "inf", "jar", "jnlp", "js", "jse", "ksh", "lnk", "mpkg", "msc", "msi", "msix", "msp", "pif", "pkg", "pl", "ps1",
    "py", "pyc", "pyw", "pyz", "rb", "reg", "rpm", "run", "scf", "scpt", "scr", "sh", "snap", "terminal", "tool",
    "url", "vb", "vbe", "vbs", "workflow", "ws", "wsf", "wsh", "zsh",
})  # fmt: skip
# A script, ELF, Windows' MZ, Mach-O, and a launcher.
_BEGINNINGS = (b"#!", b"\x7fELF", b"MZ\x90", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"[Desktop Entry]")
_INTERPRETER = re.compile(
    r"(pythonw?|py|perl|ruby|node|javaw?|wine|[wc]script|mshta|tclsh|wish|(ba|z|git-ba)?sh)[\d.]*"
)


def is_program(path: Path) -> bool:
    # Windows ignores dots and spaces at the end of a name.
    if any(
        known.name.rstrip(". ").casefold().rpartition(".")[2] in _SUFFIXES
        for known in (path, path.resolve())
        if "." in known.name
    ):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16).startswith(_BEGINNINGS)


def runs_its_file(app: App) -> bool:
    name = PurePath(app.command[0].replace("\\", "/")).name.casefold().removesuffix(".exe")
    return terminals.is_terminal_app(name) or _INTERPRETER.fullmatch(name) is not None


def only_edits_text(app: App) -> bool:
    return "text editor" in map(str.casefold, app.aliases)
