"""A size-capped log of every tool call.

Nobody can tell a password from other text before it is typed, so text is kept only where it names a thing.
Of any other, under whatever key, only the length is.
"""

import json
import os
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock

from truehand import storage
from truehand.errors import TruehandError

FORMAT = 1
MAX_BYTES = 2_000_000
"""Of each of two files: the present one, and the one before it."""
_NAMING = frozenset({
    "tool", "target", "name", "title", "processName", "selector", "label", "automationId", "controlType", "scope",
    "key", "input", "url", "file", "kind", "action", "direction", "button", "modifiers", "cell", "start", "end",
    "intent", "context", "category", "picture", "apps", "control",
})  # fmt: skip
_TYPED = ("text", "value")
_LONGEST_VALUE = 200


def record(origin: str, tool: str, args: Mapping[str, Any], result: str, seconds: float = 0.0) -> None:
    entry = {
        "format": FORMAT,
        "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "origin": origin,
        "tool": tool[:_LONGEST_VALUE],
        "args": _without_content("", args),
        "result": result,
        "seconds": round(seconds, 3),
    }
    path = storage.folder() / "audit.jsonl"
    try:
        with FileLock(path.with_suffix(".lock"), timeout=5):
            if path.exists() and path.stat().st_size > MAX_BYTES:
                path.replace(path.with_suffix(".1.jsonl"))
            with open(path, "a", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(json.dumps(entry) + "\n")
    except OSError as error:
        raise TruehandError("failed", f"Cannot write the audit log {path}: {error.strerror or error}.") from error


def latest(count: int) -> list[dict[str, Any]]:
    """The newest entries first."""
    entries: list[dict[str, Any]] = []
    for name in ("audit.jsonl", "audit.1.jsonl"):
        path = storage.home() / name
        for line in reversed(path.read_bytes().splitlines() if path.exists() else []):
            if len(entries) == count:
                return entries
            try:
                entries.append(json.loads(line))
            except ValueError:
                continue  # Cut short by a crash or a full disk.
    return entries


def _without_content(name: str, value: Any) -> Any:
    if name in _TYPED or (isinstance(value, str) and name not in _NAMING):
        return f"({len(str(value))} characters)"
    if isinstance(value, Mapping):
        return {str(key)[:40]: _without_content(key, item) for key, item in list(value.items())[:20]}
    if isinstance(value, list | tuple):
        return [_without_content(name, item) for item in value[:50]]
    if not isinstance(value, str):
        return value
    if name in ("key", "input") and len(value.casefold().removeprefix("shift+")) == 1:
        return "(a character)"
    return (_host_of(value) if name == "url" else value)[:_LONGEST_VALUE]


def _host_of(url: str) -> str:
    """Paths and queries carry tokens too."""
    try:
        return urlsplit(url if "//" in url else f"//{url}").hostname or "(an address)"
    except ValueError:
        return "(an address)"
