"""Turns what a caller wrote into an address that only loads a page, and never runs a script or starts a program."""

import ipaddress
import re
from urllib.parse import urlsplit

from truehand import limits
from truehand.errors import TruehandError
from truehand.names import quoted

BLANK = "about:blank"
_LONGEST = 32_000
_SCHEMES = ("http", "https", "file")
# `localhost:3000` has no scheme.
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_HOST = re.compile(r"[^\s%<>^|\\\"'`(){};,]+")


def normalized(written: str) -> str:
    """The result always starts with an allowed scheme, so no spelling of another can get through."""
    limits.check_text("url", written, _LONGEST)
    url = written.strip()
    if url.lower() == BLANK:
        return BLANK
    # Browsers drop these, so that `java\nscript:` would run.
    if re.search(r"[\x00-\x1f\x7f]", url):
        raise _refusal(written, "it holds a control character")
    match = _SCHEME.match(url)
    scheme = match[1].lower() if match else ""
    if scheme and scheme not in _SCHEMES:
        raise _refusal(written, f"only http, https and file addresses are opened, not {scheme[:40]}:")
    rest = url[match.end() :] if match else f"//{url.removeprefix('//')}"
    if scheme == "file":
        return f"file:{rest}"
    try:
        parts = urlsplit(rest)
        host, _ = parts.hostname or "", parts.port
    except ValueError:
        raise _refusal(written, "its host or port is malformed") from None
    if not _HOST.fullmatch(host) or host == "javascript":
        raise _refusal(written, "it names no host")
    return f"{scheme or ('http' if _is_local(host) else 'https')}:{rest}"


def _is_local(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return True


def _refusal(written: str, reason: str) -> TruehandError:
    return TruehandError("bad_arguments", f"url {quoted(written)}: {reason}. Give one such as https://example.com.")
