"""`start`, `serve`, `mcp`, `status` and `stop`."""

import time
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from truehand.cli.flags import consenting, with_settings
from truehand.cli.output import say, say_json
from truehand.errors import TruehandError

if TYPE_CHECKING:
    from truehand.settings import Settings

_STOP_SECONDS = 10


@with_settings("Server", "Desktop", "Model", "Limits")
def start(settings: "Settings") -> None:
    """Serve the agent, the tools and the dashboard on 127.0.0.1."""
    _serve_http(settings, has_agent=True)


@with_settings("Server", "Desktop")
def serve(settings: "Settings") -> None:
    """Serve the tools and the dashboard, with no agent."""
    _serve_http(settings, has_agent=False)


@with_settings("Server", "Desktop", "Model", "Limits")
def mcp(settings: "Settings") -> None:
    """Serve the tools over MCP on stdio."""
    from truehand.desktop.machine import Machine
    from truehand.server.mcp import serve_stdio
    from truehand.server.service import Service

    # Clients hide stderr, so missing consent or a missing display is told in each tool's result instead.
    with closing(Service(Machine(consenting(settings, required=False)), has_agent=True)) as service:
        serve_stdio(service)


@with_settings("Server")
def status(settings: "Settings", as_json: Annotated[bool, typer.Option("--json")] = False) -> None:
    """Say what the running server is doing."""
    from truehand.server.client import ServerClient

    client = ServerClient(settings)
    client.require_running()
    state = client.request("GET", "/status")
    if as_json:
        say_json(state)
        return
    say(f"{state['status']} on port {client.port}")
    if state["currentTask"]:
        say(f"Task: {state['currentTask']} ({state['stepsCompleted']} steps done)")
    if state["pending"]:
        say(state["pending"]["question"], style="yellow")


def _stop_input() -> None:
    from truehand.safety.stop import stop_everything

    stop_everything()
    say("Runs, programs and MCP servers that were running will send no more input.")


@with_settings("Server", first=_stop_input)
def stop(settings: "Settings") -> None:
    """Emergency stop: every running Truehand stops acting, and the server ends."""
    from truehand.server.client import ServerClient

    try:
        client = ServerClient(settings)
    except TruehandError as error:
        say(f"No server could be told to end: {error}", style="yellow", err=True)
        return
    if not client.is_running():
        say(f"No server was running on port {client.port}.")
        return
    client.request("POST", "/stop")
    deadline = time.monotonic() + _STOP_SECONDS
    while client.is_listening():
        if time.monotonic() > deadline:
            raise TruehandError("timeout", f"The server on port {client.port} has stopped acting, but not yet ended.")
        time.sleep(0.02)
    say(f"The server on port {client.port} has ended.")


def _serve_http(settings: "Settings", *, has_agent: bool) -> None:
    from truehand import storage
    from truehand.desktop.machine import Machine
    from truehand.safety.approval import terminal_approvers
    from truehand.server import app
    from truehand.server.service import Service

    settings = consenting(settings)
    service = Service(Machine(settings), has_agent=has_agent)
    service.approvers = (service.post, *terminal_approvers())
    with closing(service), app.listen(settings.port) as listener:
        try:
            place = "a virtual desktop" if service.machine.connection.platform.scratch else "this desktop"
        except TruehandError as error:
            place = "no desktop yet"
            say(f"{error.code}: {error}", style="yellow", err=True)
        say(f"Truehand serves {place} at http://127.0.0.1:{settings.port}")
        say(f"Token: {'TRUEHAND_TOKEN' if settings.token else storage.home() / 'token'}")
        say("Watch with `truehand dashboard`. Stop with Ctrl+C or `truehand stop`.")
        app.serve(service, listener)
