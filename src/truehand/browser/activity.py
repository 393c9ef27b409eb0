"""What the browser did that its pages may not show: requests to servers, and downloads."""

import contextlib
import json
import math
import re
import threading
import time
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import parse_qsl, urljoin, urlsplit
from xml.etree import ElementTree

from truehand.names import quoted

_MOST_KEPT = 1000
_LARGEST_BODY = 100_000
_SMALL_BODY, _MOST_BODIES = 20_000, 100
_LONGEST_TEXT = 300
TOO_LONG = json.dumps({"(its content)": "(too long, and not read)"})
_PROMPTED_SECONDS = 3.0
"""A request that starts later than this after any input was the page's own idea."""
_READING_METHODS = ("GET", "HEAD", "OPTIONS")
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL)
_TOOK_IT = re.compile(r"ok|success(?:ful)?|saved|accepted", re.IGNORECASE)
_FAULTS = re.compile(r"[a-z_]{0,12}errors?|fail(?:ed|ures?)?|rejected|declined|denied|invalid", re.IGNORECASE)


@dataclass(slots=True, kw_only=True)
class Request:
    """A page load, a form's submission, or a call by a page's script. Pictures and the like are not followed."""

    method: str
    url: str
    """Without its query and credentials, which may hold secrets."""
    started: float = field(default_factory=time.monotonic)
    status: int | None = None
    failure: str = ""
    """Why no answer came, such as `net::ERR_CONNECTION_REFUSED`."""
    body: str = field(default="", repr=False)
    """With the query. Empty if it is large or cannot be read. It may hold secrets, so it is never shown or stored."""
    query: str = field(default="", repr=False)
    """Of a write whose body is empty. As secret as `body`."""
    answer: str = field(default="", repr=False)
    """As JSON, if it is small. As secret as `body`."""
    besides: str = ""
    """In a verdict's evidence: what it sent, with fields by name. There, this and `answer` have secrets masked."""
    redirect: str = ""
    """Where the answer sent the browser on to."""
    complaint: str = ""
    """What the answer has that means no, whatever its status."""
    is_background: bool = False
    """The page also makes this request by itself, as a poll or a heartbeat."""

    @property
    def is_pending(self) -> bool:
        return self.status is None and not self.failure

    @property
    def is_write(self) -> bool:
        return self.method not in _READING_METHODS

    @property
    def has_failed(self) -> bool:
        """A reading request that the page itself called off has not."""
        is_called_off = self.failure == "net::ERR_ABORTED" and not self.is_write
        return self.status >= 400 if self.status else bool(self.failure) and not is_called_off

    def note_answer(self, status: int, location: str) -> None:
        self.status = status
        with contextlib.suppress(ValueError):
            self.redirect = without_secrets(urljoin(self.url, location)) if location and status // 100 == 3 else ""
            if self.redirect and self.is_write:
                self.complaint = _said_no(dict(parse_qsl(urlsplit(location).query)), depth=0)

    def note_body(self, body: object) -> None:
        text = json.dumps(body)
        self.answer = text if len(text) <= _LARGEST_BODY else TOO_LONG
        # What is read may be a list of past failures.
        self.complaint = _said_no(body, depth=3 if self.is_write else 0)

    def note_xml(self, markup: bytes) -> None:
        """Raises `ParseError` if it is none."""
        root = ElementTree.fromstring(markup)
        told = (one.attrib | {one.tag.rpartition("}")[2]: (one.text or "").strip()} for one in root.iter())
        self.note_body([{name: value for name, value in each.items() if value} for each in told])

    def note_text(self, text: str) -> None:
        """An answer that is no JSON: its first words, without markup."""
        if text := " ".join(_MARKUP.sub(" ", text[:_LARGEST_BODY]).split()):
            self.answer = json.dumps({"text": text[:_LONGEST_TEXT]})
            first_word = re.split(r"\W", text, maxsplit=1)[0]
            self.complaint = f'"{first_word}"' if _FAULTS.fullmatch(first_word) else ""

    def __str__(self) -> str:
        answer = f"HTTP {self.status}" if self.status else self.failure or "no answer yet"
        answer += f" to {quoted(self.redirect)}" if self.redirect else ""
        answer += f", but its answer has {self.complaint}" if self.complaint else ""
        verdict = "failed with " if self.has_failed else ""
        own = " (the page also sends this by itself)" if self.is_background else ""
        return f"request: {self.method} {quoted(self.url)}, {verdict}{answer}{own}"


@dataclass(slots=True, kw_only=True)
class Download:
    url: str
    name: str
    """As the server suggests it. The browser may number it, so `path` is what counts."""
    started: float = field(default_factory=time.monotonic)
    state: Literal["running", "done", "cancelled"] = "running"
    path: str = ""
    """Where it was saved, as the browser sees it. Empty until it is done, and in browsers too old to tell."""

    @property
    def is_pending(self) -> bool:
        return self.state == "running"

    def __str__(self) -> str:
        if self.state == "done":
            return f"downloaded: {quoted(self.path or self.name, 300)}"
        return f"download of {quoted(self.name)}: {'not finished yet' if self.is_pending else 'cancelled or failed'}"


class Activity:
    """The browser's thread adds entries and updates them in place. Readers get copies."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: deque[Request | Download] = deque(maxlen=_MOST_KEPT)
        self._last_input = -math.inf
        self._unprompted: Counter[tuple[str, str]] = Counter()

    def since(self, moment: float) -> list[Request | Download]:
        """What began at or after that time on the monotonic clock, as it stands now, oldest first."""
        with self._lock:
            return [replace(entry) for entry in self._entries if entry.started >= moment]

    def note_input(self) -> None:
        """Requests that follow may be this input's doing."""
        self._last_input = time.monotonic()

    def add_request(self, method: str, url: str, body: bytes | None = None) -> Request:
        request = Request(method=method, url=without_secrets(url))
        if not request.is_write:
            request.body = urlsplit(url).query[:_LARGEST_BODY]
        elif body and len(body) <= _LARGEST_BODY:
            with contextlib.suppress(UnicodeDecodeError):
                request.body = f"{body.decode()} {urlsplit(url).query}".strip()
        request.query = "" if request.body else urlsplit(url).query[:_SMALL_BODY]
        route = (method, request.url)
        with self._lock:
            # Only the latest keep large bodies, which bounds the memory.
            if len(self._entries) > _MOST_BODIES and isinstance(old := self._entries[-_MOST_BODIES], Request):
                old.body, old.answer = (text if len(text) <= _SMALL_BODY else "" for text in (old.body, old.answer))
            if len(self._unprompted) > _MOST_KEPT:
                self._unprompted.clear()
            if request.started - self._last_input > _PROMPTED_SECONDS:
                self._unprompted[route] += 1
            request.is_background = self._unprompted[route] > 1
            self._entries.append(request)
        return request

    def add_download(self, url: str, name: str) -> Download:
        download = Download(url=without_secrets(url), name=name)
        with self._lock:
            self._entries.append(download)
        return download


def _said_no(body: object, depth: int) -> str:
    return " and ".join(list(dict.fromkeys(_complaints(body, depth)))[:3])


def _complaints(body: object, depth: int) -> Iterator[str]:
    """GraphQL and batch calls put theirs further in."""
    for item in body if isinstance(body, list) and depth else ():
        yield from _complaints(item, depth - 1)
    for key, value in body.items() if isinstance(body, dict) else ():
        if value is False and _TOOK_IT.fullmatch(key):
            yield f'"{key}": false'
        elif value and value not in ("0", "false") and _FAULTS.fullmatch(key):
            yield f'"{key}"'
        elif key in ("status", "result", "state") and isinstance(value, str) and _FAULTS.fullmatch(value):
            yield f'"{key}": "{value}"'
        elif depth:
            yield from _complaints(value, depth - 1)


def without_secrets(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}" if parts.netloc else f"{parts.scheme}:"
