"""`call`."""

import base64
import sys
import tempfile
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote

import typer

from truehand import limits
from truehand.cli.flags import consenting, with_settings
from truehand.cli.output import exit_code, say, say_json

if TYPE_CHECKING:
    from truehand.settings import Settings


@with_settings("Server", "Desktop")
def call(
    settings: "Settings",
    tool: Annotated[str, typer.Argument(help="Such as read_screen.", show_default=False)],
    arguments: Annotated[str, typer.Argument(metavar="[JSON]", help="Its arguments, or - to read stdin.")] = "{}",
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole result.")] = False,
) -> None:
    """Call one tool: on the running server if there is one, where ids last between calls and its flags apply."""
    from truehand.jsontext import parse_json
    from truehand.server.client import ServerClient

    args = parse_json(sys.stdin.buffer.read(limits.REQUEST_BYTES) if arguments == "-" else arguments, "The argument")
    client = ServerClient(settings)
    if client.is_running():
        client.require_same_desktop(settings)
        result = client.request("POST", f"/execute/{quote(tool, safe='')}", args)
    else:
        result = _call_here(consenting(settings), tool, args)

    if image := result.pop("image", None):
        with tempfile.NamedTemporaryFile(prefix="truehand-", suffix=".jpg", delete=False) as file:
            file.write(base64.b64decode(image["data"]))
        result["image"] = {"path": file.name, "mimeType": image["mimeType"]}
    if as_json:
        say_json(result)
    else:
        say(result["text"] + (f"\n{result['image']['path']}" if image else ""), err="code" in result)
    raise typer.Exit(exit_code(result["code"]) if "code" in result else 0)


def _call_here(settings: "Settings", tool: str, args: object) -> dict[str, Any]:
    from truehand import tools
    from truehand.agent.runner import Runner
    from truehand.desktop.client import Client
    from truehand.desktop.machine import Machine
    from truehand.desktop.session import Session
    from truehand.safety.approval import terminal_approvers
    from truehand.server.background import Background

    with closing(Machine(settings)) as machine, closing(Runner()) as runner:
        session = Session(
            Client(
                machine=machine,
                settings=settings,
                origin="call",
                approvers=terminal_approvers(),
                runs=Background(runner),
            )
        )
        return tools.call(session, tool, args).to_json(tool)
