"""The browser's debugging port, by plain HTTP: it answers in a millisecond, even while a page is stuck or asking."""

import html
import http.client
import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlsplit

from truehand.browser.address import BLANK
from truehand.errors import TruehandError

_HOST = "127.0.0.1"
_SECONDS = 5.0
_EMPTY_PAGES = (BLANK, "chrome://newtab/", "chrome://new-tab-page/", "edge://newtab/")


@dataclass(frozen=True, slots=True)
class Tab:
    id: str
    title: str
    url: str

    @property
    def is_blank(self) -> bool:
        # A page can write into an about:blank that it opened, and then it has a title.
        return self.url in _EMPTY_PAGES and (self.url != BLANK or self.title in ("", BLANK))


@dataclass(frozen=True, slots=True)
class Endpoint:
    port: int
    path: str
    """Of the browser's socket. It is new for each start of a browser."""
    product: str

    @classmethod
    def at(cls, port: int) -> "Endpoint | None":
        """None unless a browser listens there."""
        try:
            version = json.loads(_request(port, "GET", "version"))
            return cls(port, urlsplit(version["webSocketDebuggerUrl"]).path, version["Browser"])
        except (TruehandError, ValueError, KeyError, TypeError):
            return None

    @property
    def socket_url(self) -> str:
        return f"ws://{_HOST}:{self.port}{self.path}"

    def tabs(self) -> list[Tab]:
        """The one used last comes first."""
        targets = json.loads(_request(self.port, "GET", "list"))
        return [_tab(each) for each in targets if each["type"] == "page" and not each["url"].startswith("devtools:")]

    def open_tab(self) -> Tab:
        return _tab(json.loads(_request(self.port, "PUT", f"new?{BLANK}")))

    def activate(self, tab_id: str) -> None:
        _request(self.port, "GET", f"activate/{quote(tab_id, safe='')}")

    def close(self, tab_id: str) -> None:
        _request(self.port, "GET", f"close/{quote(tab_id, safe='')}")


def _tab(target: dict[str, Any]) -> Tab:
    return Tab(target["id"], html.unescape(target["title"]), target["url"])


def _request(port: int, method: str, command: str) -> bytes:
    # Not urllib, which would send this to the user's proxy.
    connection = http.client.HTTPConnection(_HOST, port, timeout=_SECONDS)
    try:
        connection.request(method, f"/json/{command}")
        response = connection.getresponse()
        body = response.read()
    except (OSError, http.client.HTTPException) as error:
        raise TruehandError("unavailable", f"The browser has closed or does not answer ({error}). Try again.") from None
    finally:
        connection.close()
    if response.status != http.client.OK:
        raise TruehandError("stale", "That tab has closed. cdp_list_tabs lists the others.")
    return body
