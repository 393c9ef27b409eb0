"""The three ways in which the player calls tools itself: `tools`, `cua` and `bare`. One loop serves them all."""

import asyncio
import base64
import io
import json
import re
import shlex
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError
from PIL import Image

from benchmarks.work import conversation, stage
from benchmarks.work.conversation import Call, Message, Picture, Request

Ask = Callable[[str, Request], Message | None]

_RULES = (
    "You operate a Linux desktop for a user, through the apps on it. Do the task correctly, harm nothing else, and use "
    "as few turns as you can. A turn may hold several calls: they run in order, and an error skips the rest. End with "
    "done, which may follow other calls in a turn."
)
_CALL_SECONDS = 900
# A line break between quotes does not end a line.
_LINE = re.compile(r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|.)+""")
_CUA_OFFLINE = {"DO_NOT_TRACK": "1", "CUA_DRIVER_RS_TELEMETRY_ENABLED": "0", "CUA_DRIVER_RS_UPDATE_CHECK": "0"}
_CUA_FLAGS = ("--direct", "--no-overlay", "--grant", "existing-profile")
# Tools for upkeep do no work, and their schemas would only cost it tokens.
_CUA_UPKEEP = (
    "session", "agent_cursor", "recording", "trajectory", "install_", "check_", "_config", "health_", "history_",
    "parse_visual", "parallel_", "move_cursor", "kill_app", "page",
)  # fmt: skip


class Told(NamedTuple):
    text: str
    pictures: tuple[Picture, ...] = ()
    failed: bool = False


class Toolbox(NamedTuple):
    instructions: str
    schemas: list[dict[str, Any]]
    call: Callable[[Call], Awaitable[Told]]


def _schema(name: str, description: str, required: tuple[str, ...] = (), **properties: Any) -> dict[str, Any]:
    parameters = {"type": "object", "properties": properties, "required": list(required)}
    return {"name": name, "description": description, "parameters": parameters}


_ENDINGS = [
    _schema("done", "The task is finished.", summary={"type": "string"}),
    _schema("give_up", "The task cannot be done.", reason={"type": "string"}),
]


def run(way: str, task: str, environ: dict[str, str], ask: Ask, most_turns: int, flags: list[str]) -> dict[str, Any]:
    async def converse() -> dict[str, Any]:
        async with _toolbox(way, environ, flags) as toolbox:
            return await _converse(toolbox, task, ask, most_turns)

    return asyncio.run(converse())


async def _converse(toolbox: Toolbox, task: str, ask: Ask, most_turns: int) -> dict[str, Any]:
    tools = [{"type": "function", "function": schema} for schema in toolbox.schemas + _ENDINGS]
    messages = [{"role": "system", "content": f"{_RULES}\n\n{toolbox.instructions}"}, {"role": "user", "content": task}]
    seconds, ending, results = 0.0, "", []
    for _ in range(most_turns):
        reply = await asyncio.to_thread(ask, "player", {"messages": messages, "tools": tools})
        results, failed = [], False
        for written, call in zip(reply.get("tool_calls", ()), conversation.calls_of(reply), strict=True):
            if call.tool in ("done", "give_up") and not failed:
                ending = call.tool
                break
            began = time.monotonic()
            told = Told("Skipped, since an earlier call failed.", failed=True) if failed else await toolbox.call(call)
            seconds += time.monotonic() - began
            failed = told.failed
            content = [{"type": "text", "text": told.text}, *(picture.as_part() for picture in told.pictures)]
            results.append({"role": "tool", "tool_call_id": written["id"], "content": content})
        if ending:
            break
        messages += [reply, *(results or [{"role": "user", "content": "Call a tool."}])]
    return {"ending": ending or "out of turns", "tool_seconds": round(seconds, 1), "unseen": results}


def _toolbox(way: str, environ: dict[str, str], flags: list[str]):
    if way == "bare":
        return _bare(environ)
    if way == "cua":
        program = str(Path(sys.executable).with_name("cua-driver"))
        return _over_mcp(
            [program, "mcp", *_CUA_FLAGS], environ | _CUA_OFFLINE, _CUA_UPKEEP, lambda tool: tool != "get_window_state"
        )
    # Not a flag, which an earlier version would refuse.
    environ = environ | {"TRUEHAND_CALL_SECONDS": str(_CALL_SECONDS - 10)}
    return _over_mcp([sys.executable, "-m", "truehand", "mcp", "--tools", "core", *flags], environ)


@asynccontextmanager
async def _over_mcp(
    command: list[str],
    env: dict[str, str],
    left_out: tuple[str, ...] = (),
    is_summary: Callable[[str], bool] = lambda tool: False,
) -> AsyncIterator[Toolbox]:
    """`is_summary` says of a tool whether its text leaves out what its structured result holds."""
    async with Client(StdioServerParameters(command=command[0], args=command[1:], env=env)) as client:

        async def call(call: Call) -> Told:
            try:
                result = await client.call_tool(call.tool, call.args, read_timeout_seconds=_CALL_SECONDS)
            except MCPError as error:
                return Told(str(error), failed=True)
            text = "\n".join(part.text for part in result.content if part.type == "text")
            if result.structured_content and is_summary(call.tool):
                text += "\n" + json.dumps(result.structured_content, separators=(",", ":"), ensure_ascii=False)
            pictures = (Picture(base64.b64decode(p.data), p.mime_type) for p in result.content if p.type == "image")
            return Told(text, tuple(pictures), bool(result.is_error))

        schemas = [
            {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
            for tool in (await client.list_tools()).tools
            if not any(word in tool.name for word in left_out)
        ]
        yield Toolbox(client.instructions or "", schemas, call)


@asynccontextmanager
async def _bare(environ: dict[str, str]) -> AsyncIterator[Toolbox]:
    async def call(call: Call) -> Told:
        if call.tool not in ("xdotool", "screenshot"):
            return Told(f"There is no tool {call.tool}.", failed=True)
        try:
            told = _xdotool(call.args["commands"], environ) if call.tool == "xdotool" else Told("")
            picture = _enlarged(stage.still_screenshot(environ), call.args.get("region"))
        except (KeyError, ValueError, TypeError, subprocess.TimeoutExpired) as error:
            return Told(f"Bad arguments: {error}", failed=True)
        return told._replace(pictures=(Picture(picture, "image/png"),))

    chain = (
        "Runs xdotool once for each line, such as `mousemove 80 40 click 1 sleep 0.5 key ctrl+a` or `type 'a b'`, then "
        "waits for the screen to be still and gives a screenshot. Any number of lines. Quoting is a shell's, but there "
        "is no shell. `type` takes the rest of its line; in its text \\n is Enter and \\t is Tab."
    )
    region = {"type": "array", "items": {"type": "integer"}, "description": "left, top, right, bottom: shown doubled"}
    schemas = [
        _schema("xdotool", chain, ("commands",), commands={"type": "string"}),
        _schema("screenshot", "The screen, or a part of it.", region=region),
    ]
    yield Toolbox("The screen is {}x{}.".format(*stage.SIZE), schemas, call)


def _xdotool(commands: str, environ: dict[str, str]) -> Told:
    chains = [words for words in map(shlex.split, _LINE.findall(commands)) if words]
    printed = ""
    for number, words in enumerate(chains, 1):
        if "exec" in words or "--file" in words:
            return Told(f"{printed}Line {number}: only input is allowed, not programs or files.", failed=True)
        # xdotool types a line feed as the key Linefeed, which many apps ignore.
        command = ["xdotool", *(re.sub(r"\\n|\n", "\r", word).replace("\\t", "\t") for word in words)]
        ran = subprocess.run(command, env=environ, input="", capture_output=True, text=True, timeout=_CALL_SECONDS)
        printed += ran.stdout + ran.stderr
        if ran.returncode:
            return Told(f"{printed}Line {number} failed, and the rest were not run.", failed=True)
    return Told(printed)


def _enlarged(screenshot: bytes, region: list[int] | None) -> bytes:
    if not region:
        return screenshot
    part, encoded = Image.open(io.BytesIO(screenshot)).crop(tuple(region)), io.BytesIO()
    part.resize((part.width * 2, part.height * 2), Image.Resampling.LANCZOS).save(encoded, "PNG")
    return encoded.getvalue()
