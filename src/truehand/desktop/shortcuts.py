"""Keyboard shortcuts by intent. The table itself is `shortcuts.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any, Literal

from rapidfuzz import process

from truehand.errors import TruehandError
from truehand.names import plain, quoted
from truehand.platforms.base import System, Window
from truehand.safety.terminals import is_terminal

Category = Literal["navigation", "browser", "editing", "social", "window", "file", "view", "quick"]


@dataclass(frozen=True, slots=True)
class Shortcut:
    intent: str
    category: Category
    key: str
    synonyms: tuple[str, ...]


def context_of(window: Window | None) -> str:
    if window is None:
        return ""
    if is_terminal(window, None):
        return "terminal"
    # A site puts its name at the end of the title; what comes before is the user's own text.
    return " ".join([window.app, window.app_id, *re.split(r" [-–—/|:] ", window.title)[1:]])


def available(system: System, context: str) -> list[Shortcut]:
    words = set(re.findall(r"\w+", context.casefold()))
    apps = [app for app, names in _table()["apps"].items() if words & {app, *names}]
    # The most particular entry wins: this app on this system, this app, this system, anywhere.
    places = [*(f"{app}-{system}" for app in apps), *apps, system, "key"]
    found = []
    for category, intents in _table()["intents"].items():
        for intent, entry in intents.items():
            if key := next((entry[place] for place in places if place in entry), ""):
                found.append(Shortcut(intent, category, key, tuple(entry.get("also", ()))))
    return found


def name_of(intent: str) -> str | None:
    """`save` for `save the file`. None if no shortcut is known by these words."""
    entries = (item for intents in _table()["intents"].values() for item in intents.items())
    return next((name for name, entry in entries if _normal(intent) in (name, *entry.get("also", ()))), None)


def find(intent: str, system: System, context: str) -> Shortcut:
    known = available(system, context)
    for shortcut in known:
        if _normal(intent) in (shortcut.intent, *shortcut.synonyms):
            return shortcut
    # A near miss is never pressed: "close tab" and "close all tabs" are near.
    nearest = ", ".join(name for name, _, _ in process.extract(plain(intent[:200]), [s.intent for s in known]))
    raise TruehandError("not_found", f"No shortcut for {quoted(intent)} is known here. Nearest: {nearest}.")


def _normal(intent: str) -> str:
    return " ".join(word for word in re.split(r"[\s_-]+", plain(intent)) if word not in ("the", "a", "this", "it"))


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath("shortcuts.toml").read_text(encoding="utf-8"))
