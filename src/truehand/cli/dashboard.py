"""`dashboard`."""

import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from truehand.cli import serving
from truehand.cli.flags import consenting, with_settings
from truehand.cli.output import say
from truehand.errors import TruehandError

if TYPE_CHECKING:
    from truehand.server.client import ServerClient
    from truehand.settings import Settings

_START_SECONDS = 120


@with_settings("Server", "Desktop", "Model", "Limits")
def dashboard(
    settings: "Settings",
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the link.")] = False,
) -> None:
    """Open the dashboard, signed in. If no server runs, start one here."""
    from truehand.server.client import ServerClient

    client = ServerClient(settings)
    if client.is_running():
        client.require_same_desktop(settings)
        _offer_link(client.port, no_open)
        return
    settings = consenting(settings)
    threading.Thread(target=_offer_link_when_up, args=(client, no_open), name="truehand-link", daemon=True).start()
    serving._serve_http(settings, has_agent=True)


def _offer_link_when_up(client: "ServerClient", no_open: bool) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        # The port is open, but silent, while a virtual desktop starts.
        with suppress(TruehandError):
            if client.is_running():
                _offer_link(client.port, no_open)
                return
        time.sleep(0.05)


def _offer_link(port: int, no_open: bool) -> None:
    import webbrowser

    from truehand.server.dashboard.access import LINK_SECONDS, Access

    link = Access(port).link()
    say(f"This link signs one browser in, within {LINK_SECONDS // 60} minutes:", err=True)
    say(link)
    if not no_open and not webbrowser.open(link):
        say("No browser could be opened from here. Paste the link into one.", err=True)
