"""The two MCP servers that are compared, and a call to either."""

import tempfile
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from typing import Any, NamedTuple, TypeVar

from mcp import Client, StdioServerParameters

from benchmarks import rig
from tests.support.big_apps import OFFLINE
from tests.support.desktops import Bench

OURS, PEER = "Truehand", "cua-driver"
_NO_REPORTS = {"DO_NOT_TRACK": "1", "CUA_DRIVER_RS_TELEMETRY_ENABLED": "0", "CUA_DRIVER_RS_UPDATE_CHECK": "0"}

_Result = TypeVar("_Result")


class Answer(NamedTuple):
    text: str = ""
    image: str = ""
    """In base64, as a model is sent it."""


async def ask(client: Client, tool: str, **args: Any) -> Answer:
    result = await client.call_tool(tool, args)
    text = "\n".join(part.text for part in result.content if part.type == "text")
    rig.require(not result.is_error, f"{tool}: {text}")
    return Answer(text, "".join(part.data for part in result.content if part.type == "image"))


async def timed(call: Awaitable[_Result]) -> tuple[float, _Result]:
    """Milliseconds, and the result."""
    start = time.perf_counter()
    result = await call
    return (time.perf_counter() - start) * 1000, result


@asynccontextmanager
async def offline_peer(bench: Bench, program: str) -> AsyncIterator[Client]:
    """It reports home by default, so it gets no network. Its animated cursor, which slows each click, is off."""
    with tempfile.TemporaryDirectory() as home:
        env = {**bench.platform.environ, **_NO_REPORTS, "HOME": home, "CUA_LOG": "error", "RUST_LOG": "error"}
        command, *args = *OFFLINE, program, "mcp", "--direct", "--no-overlay"
        async with Client(StdioServerParameters(command=command, args=args, env=env)) as client:
            yield client
