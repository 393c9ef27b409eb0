"""The server on a 1920x1080 desktop with real apps: screenshots, memory, stopping, the MCP handshake and schemas."""

import argparse
import asyncio
import base64
import compileall
import json
import statistics
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import psutil
from mcp import Client

import truehand
from benchmarks import rig
from tests.support.desktops import Bench
from tests.support.servers import Server, on_desktop, over_http
from tests.support.waiting import until

EMPTY_SERVER = "from mcp.server import MCPServer; MCPServer('empty').run()"
LONG_TEXT = "the quick brown fox jumps over the lazy dog " * 500

Call = Callable[[str, dict[str, Any]], Awaitable[str]]
"""A tool's image in base64 if it gives one, else its text."""


def screenshots(bench: Bench, panel: rig.Panel, rounds: int) -> None:
    ways = {"ours": lambda: bench.desktop.screenshot().data, "import": lambda: rig.imported(bench)}
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(rounds):
        for name, take in ways.items():
            panel.change()
            milliseconds, image = rig.timed(take)
            panel.require_pictured(image)
            times[name].append(milliseconds)
    ours, theirs = (statistics.median(each) for each in times.values())
    rig.at_least(f"An encoded screenshot, {ours:.1f} ms against {theirs:.0f} ms for `import`", theirs / ours, 10)


def execute(server: Server, tool: str, **args: Any) -> dict[str, Any]:
    result = server.execute(tool, **args)
    rig.require(not result.get("isError"), result["text"])
    return result


async def memory(route: str, call: Call, pid: int, panel: rig.Panel, rounds: int) -> None:
    def has_ocr() -> bool:
        return any("onnxruntime" in mapped.path for mapped in psutil.Process(pid).memory_maps())

    for number in range(rounds):
        panel.change()
        panel.require_pictured(base64.b64decode(await call("desktop_screenshot", {})))
        panel.require_read(await call("read_screen", {"processId": panel.window.pid}))
        await call("smart_click", {"target": f"Key {number % 2}"})
        panel.require_pressed(f"Key {number % 2}")
    rig.require(not has_ocr(), "OCR was loaded though accessibility told everything")
    rig.at_most(f"Peak memory over {route}, after screenshots, reads and clicks", rig.peak_megabytes(pid), 150, " MB")
    for _ in range(rounds):
        panel.change()
        rig.require("depot" in await call("ocr_read_screen", {}), "OCR missed Mousepad's text")
        await call("read_screen", {})
    rig.require(has_ocr(), "OCR was not loaded")
    rig.at_most(f"Peak memory over {route}, after OCR of the whole screen", rig.peak_megabytes(pid), 700, " MB")


async def by_rest(server: Server, tool: str, args: dict[str, Any]) -> str:
    result = execute(server, tool, **args)
    return str(result["image"]["data"] if "image" in result else result["text"])


async def by_mcp(client: Client, tool: str, args: dict[str, Any]) -> str:
    result = await client.call_tool(tool, args)
    rig.require(not result.is_error, str(result.content))
    last = result.content[-1]
    return last.data if last.type == "image" else last.text


async def memory_by_route(bench: Bench, panel: rig.Panel, rounds: int) -> None:
    with Server("start", env=on_desktop(bench.platform)) as server:
        await memory("REST", partial(by_rest, server), server.process.pid, panel, rounds)
    async with rig.truehand_mcp(bench) as client:
        (pid,) = (child.pid for child in psutil.Process().children() if "mcp" in child.cmdline())
        await memory("MCP on stdio", partial(by_mcp, client), pid, panel, rounds)
    with Server("start", env=on_desktop(bench.platform)) as server:
        async with over_http(server) as client:
            await memory("MCP on HTTP", partial(by_mcp, client), server.process.pid, panel, rounds)


def stopping(server: Server, panel: rig.Panel, rounds: int) -> None:
    """From just before the request is sent until the app receives its last character, by the app's own clock."""
    delays = []
    with ThreadPoolExecutor(1) as pool:
        for number in range(rounds):
            execute(server, "smart_type", target="Field 0", text="go ", replace=True)
            panel.change()
            panel.events.clear()
            typing = pool.submit(server.execute, "type_text", text=LONG_TEXT)
            # At another point of the text each time.
            until(lambda number=number: len(panel.events) > 50 + 37 * number)
            asked = time.monotonic()
            server.http.post("/abort").raise_for_status()
            rig.require(typing.result().get("code") == "stopped", f"typing was not stopped: {typing.result()['text']}")
            panel.change()
            received = "".join(event["text"] for event in panel.events)
            rig.require(LONG_TEXT.startswith(received) and received != LONG_TEXT, "the app got other text")
            delays.append(max(0.0, panel.events[-1]["at"] - asked) * 1000)
    panel.events.clear()
    median = statistics.median(delays)
    rig.at_most(f"Input after POST /abort (median {median:.0f} ms), worst of {rounds}", max(delays), 100, " ms")


async def listed(client: Client) -> tuple[float, list[dict[str, Any]]]:
    """Milliseconds from spawning the server until its tools are listed, and the tools."""
    start = time.perf_counter()
    async with client:
        tools = (await client.list_tools()).tools
        milliseconds = (time.perf_counter() - start) * 1000
    return milliseconds, [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools]


async def handshake(bench: Bench, rounds: int) -> None:
    ours, empty = [], []
    for _ in range(rounds):
        milliseconds, tools = await listed(rig.truehand_mcp(bench))
        ours.append(milliseconds)
        empty.append((await listed(rig.python_mcp(bench, "-c", EMPTY_SERVER)))[0])
    our_time, empty_time = statistics.median(ours), statistics.median(empty)
    what = f"The MCP handshake, {our_time:.0f} ms against {empty_time:.0f} ms for an empty server"
    rig.at_most(what, our_time / empty_time, 1.5)
    _, core = await listed(rig.truehand_mcp(bench, "--tools", "core"))
    rig.require(len(tools) > len(core) > 0, "tools are missing")
    for name, offered, target in (("all", tools, 30_000), ("the core", core, 12_000)):
        size = len(json.dumps(offered, separators=(",", ":"), ensure_ascii=False))
        rig.at_most(f"Schemas of {name} {len(offered)} tools, as sent", size, target, " characters")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = max(parser.parse_args().rounds, 1)
    # As an installed package is, and the SDK that it is compared with.
    compileall.compile_dir(truehand.__path__[0], quiet=1)
    with rig.desk() as (bench, panel):
        screenshots(bench, panel, 3 * rounds)
        asyncio.run(memory_by_route(bench, panel, rounds))
        with Server("start", env=on_desktop(bench.platform)) as server:
            stopping(server, panel, rounds)
        asyncio.run(handshake(bench, rounds))


if __name__ == "__main__":
    main()
