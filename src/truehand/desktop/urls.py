"""Compares addresses by their parts, so that `evil.test/?q=example.com` is never taken for `example.com`."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

_USUAL_PORTS = {"http": 80, "https": 443}


class _Parts(NamedTuple):
    scheme: str
    host: str
    port: int | None
    path: list[str]
    query: set[tuple[str, str]]
    fragment: str


def leads_to(wanted: str, address: str, *, exactly: bool = False) -> bool:
    """Whether `address` has every part that `wanted` gives. Unless `exactly`, it may lie deeper in that path."""
    try:
        goal, found = _parts(wanted), _parts(address)
    except ValueError:
        return False
    # A site may move a visitor from http to https, but not back.
    same_scheme = goal.scheme in ("", found.scheme) or (goal.scheme, found.scheme) == ("http", "https")
    same_place = wanted.startswith("/") or (goal.host, goal.port) == (found.host, found.port)
    same_path = goal.path == (found.path if exactly else found.path[: len(goal.path)])
    return (
        same_scheme and same_place and same_path and goal.query <= found.query and goal.fragment in ("", found.fragment)
    )


def _parts(address: str) -> _Parts:
    address = address.strip()
    has_scheme = re.match(r"[a-z][a-z0-9+.-]*://|about:|data:", address, re.IGNORECASE)
    split = urlsplit(address if has_scheme or address.startswith("/") else f"//{address}")
    host = (split.hostname or "").removeprefix("www.").rstrip(".")
    return _Parts(
        split.scheme,
        host if host.isascii() else host.encode("idna").decode(),
        None if split.port == _USUAL_PORTS.get(split.scheme) else split.port,
        [unquote(part) for part in split.path.split("/") if part],
        set(parse_qsl(split.query, keep_blank_values=True)),
        split.fragment,
    )
