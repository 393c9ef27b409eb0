import json
import os
import subprocess
import sys

import mcp_types as types
import pytest
from mcp import Client, StdioServerParameters

from tests.support.servers import COMMAND, on_desktop, over_http
from tests.support.waiting import until

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


def over_stdio(env, *flags, **options):
    return Client(
        StdioServerParameters(command=sys.executable, args=["-m", "truehand", "mcp", *flags], env=env), **options
    )


def beside(bench):
    return dict(os.environ) | on_desktop(bench.platform)


async def text_of(client, tool, **args):
    result = await client.call_tool(tool, args)
    assert not result.is_error, result.content[0].text
    return result.content[0].text


@pytest.mark.slow
async def test_the_official_client_multiplies_in_a_calculator_and_opens_a_folder(tmp_path):
    (tmp_path / "Invoices").mkdir()
    (tmp_path / "Invoices" / "march.txt").touch()
    async with over_stdio(dict(os.environ) | {"HOME": str(tmp_path)}, "--virtual") as client:
        await text_of(client, "open_app", name="galculator")
        for key in "12*34=":
            await text_of(client, "smart_click", target=key)
        assert "408" in (await text_of(client, "smart_read")).split()

        await text_of(client, "open_app", name="PCManFM")
        await text_of(client, "smart_type", target="the text field", text=f"{tmp_path}\n", replace=True)
        account = await text_of(client, "smart_click", target="Invoices", count=2)
        assert json.loads(await text_of(client, "get_active_window"))["title"] == "Invoices", account
        assert "march.txt" in await text_of(client, "read_screen")


CALLS = [
    ("get_screen_size", {}),
    ("get_active_window", {}),
    ("smart_read", {"target": "Colour"}),
    ("desktop_screenshot_region", {"x": "0", "y": 0, "width": 40, "height": 40}),
    ("key_press", {"key": "notakey"}),
    ("key_press", {"key": "ctrl+alt+del"}),
    ("mouse_click", {"x": 5000, "y": 1}),
    ("write_clipboard", {"text": "é"}),
]


@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_mcp_agrees_with_rest(bench, server, gtk_form, transport):
    async with over_stdio(beside(bench)) if transport == "stdio" else over_http(server) as client:
        listed = (await client.list_tools()).tools
        declared = [{"name": t.name, "description": t.description, "parameters": t.input_schema} for t in listed]
        assert declared == [entry["function"] for entry in server.http.get("/tools").json()]
        for tool, args in CALLS:
            rest, result = server.execute(tool, **args), await client.call_tool(tool, args)
            assert (result.content[0].text, result.is_error) == (rest["text"], rest.get("isError", False))
            assert [part.data for part in result.content[1:]] == ([rest["image"]["data"]] if "image" in rest else [])
            assert result.structured_content is None
        server.execute("smart_click", target="Apply")
        await text_of(client, "smart_click", target="Row 1")
    assert gtk_form.events("pressed") == ["Apply", "Row 1"]


async def test_a_server_with_only_home_and_path_shakes_hands_and_names_what_to_set(tmp_path):
    env = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    async with over_stdio(env, "--tools", "core") as client:
        listed = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
        assert len(listed) == 19 and listed["read_screen"].read_only_hint and listed["smart_click"].destructive_hint
        assert "consent --accept" in (await client.call_tool("read_screen", {})).content[0].text
        subprocess.run([*COMMAND, "consent", "--accept"], env=env, check=True, capture_output=True)
        assert "DISPLAY" in (await client.call_tool("read_screen", {})).content[0].text


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_approval_by_elicitation_with_two_servers_on_one_desktop(bench, gtk_form, mode):
    # The first is a client that accepts every form by itself.
    answers = [("accept", {}), ("accept", {"approve": False}), ("decline", None), ("accept", {"approve": True})]

    async def person(context, params):
        assert "Delete" in params.message
        assert params.requested_schema["required"] == ["approve"]
        action, content = answers.pop(0)
        return types.ElicitResult(action=action, content=content)

    async with (
        over_stdio(beside(bench), elicitation_callback=person, mode=mode) as asks,
        over_stdio(beside(bench)) as mute,
    ):
        results = [await client.call_tool("smart_click", {"target": "Delete"}) for client in (mute, *[asks] * 4)]
    codes = [result.content[0].text.partition(":")[0] for result in results]
    assert codes == ["needs_approval", "needs_approval", "denied", "denied", "changed"]
    assert gtk_form.events("pressed") == ["Delete"]


def test_stdout_is_only_json_rpc_and_the_server_leaves_when_stdin_closes(bench, tmp_path):
    noisy = tmp_path / "noisy"
    noisy.write_text("#!/bin/sh\necho noise; echo noise >&2; exec galculator\n")
    noisy.chmod(0o755)
    env = beside(bench) | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    with subprocess.Popen([*COMMAND, "mcp"], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def exchange(**message):
            process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())["result"] if "id" in message else None

        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        assert "run_script" in exchange(id=1, method="initialize", params=hello)["instructions"]
        exchange(method="notifications/initialized")
        for name, args in (("open_app", {"name": "noisy"}), ("write_clipboard", {"text": "kept"})):
            assert not exchange(id=name, method="tools/call", params={"name": name, "arguments": args})["isError"]
        process.stdin.close()
        until(lambda: process.poll() is not None)
        assert (process.returncode, process.stdout.read()) == (0, b"")
