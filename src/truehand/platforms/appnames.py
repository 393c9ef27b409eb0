"""Finds the installed app that a person means. A near miss is suggested, never opened."""

import difflib
import re
from collections.abc import Sequence
from pathlib import PurePath

from truehand.errors import TruehandError
from truehand.platforms.base import App

_FILLER = {"the", "a", "an", "my", "app", "application", "program"}
# What people call a kind of app, and what launchers call it.
_KINDS = {
    "browser": "web browser",
    "internet browser": "web browser",
    "editor": "text editor",
    "files": "file manager",
    "file browser": "file manager",
    "file explorer": "file manager",
    "terminal": "terminal emulator",
    "console": "terminal emulator",
}


def best_app(apps: Sequence[App], name: str) -> App:
    """Match by name, program, alias, then whole words. Of equal matches, the first in `apps` wins."""
    wanted = _plain(name)
    if not wanted:
        raise TruehandError("bad_arguments", "Give the name of an app, such as 'text editor'.")
    ranked = [(rank, index) for index, app in enumerate(apps) if (rank := _rank(app, wanted)) is not None]
    if ranked:
        return apps[min(ranked)[1]]
    near = _nearest(apps, wanted)
    if near:
        hint = f"Did you mean {' or '.join(near)}?"
    elif apps:
        hint = f"Installed apps include {', '.join(app.name for app in apps[:12])}."
    else:
        hint = "No apps are installed."
    raise TruehandError("not_found", f"No app is called {name[:80]!r}. {hint}", {"near": near})


def _rank(app: App, wanted: str) -> int | None:
    name = _plain(app.name)
    aliases = [_plain(alias) for alias in app.aliases]
    tests = (
        _joined(wanted) == _joined(name),
        bool(app.command) and wanted == _plain(PurePath(app.command[0]).name) and _has_no_options(app),
        _KINDS.get(wanted) in (name, *aliases),
        _joined(wanted) in map(_joined, aliases),
        f" {wanted} " in f" {name} ",
        any(alias.endswith(f" {wanted}") for alias in aliases),
    )
    return tests.index(True) if any(tests) else None


def _has_no_options(app: App) -> bool:
    """`mousepad --preferences` is not what `mousepad` means."""
    return len(app.command) == 1


def _nearest(apps: Sequence[App], wanted: str) -> list[str]:
    owners = {_plain(text): app.name for app in reversed(apps) for text in (*app.aliases, app.name)}
    close = difflib.get_close_matches(wanted[:80], owners, n=8, cutoff=0.65)
    return list(dict.fromkeys(owners[text] for text in close))[:3]


def _plain(text: str) -> str:
    words = re.findall(r"[\w+#]+", text.casefold())
    return " ".join([word for word in words if word not in _FILLER] or words)


def _joined(text: str) -> str:
    return text.replace(" ", "")
