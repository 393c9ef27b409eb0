"""Mixed calls from eight clients at once, half by REST and half by MCP, against one `truehand serve`.

Each client has a button and a field of its own. The app's log must show every action whole, once, and in its place.
"""

import argparse
import asyncio
import random
import sys
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

import httpx2
import psutil
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from benchmarks import rig
from tests.support.servers import Server, on_desktop

CLIENTS = 8
LEVEL = 1.1
"""The most that the last quarter's peak may be of the second's. The first quarter is warm-up."""

Input = tuple[str, str]
"""A control, and a character typed into it or "" for a press."""
Send = Callable[[str, dict[str, Any]], Awaitable[tuple[bool, str]]]
"""Gives whether the call was refused, and its text."""


class Call(NamedTuple):
    tool: str
    args: dict[str, Any]
    says: str = ""
    inputs: tuple[Input, ...] = ()
    is_refused: bool = False


def calls_of(client: int, count: int, pid: int) -> Iterator[Call]:
    chance = random.Random(client)
    button, field = f"Key {client}", f"Field {client}"
    click = Call("smart_click", {"target": button}, button, ((button, ""),))
    for number in range(count):
        text = f"c{client} N{number}{chance.choice(['', '', '', ' é', ' 世界'])};"
        typed = tuple((field, character) for character in text)
        typing = Call("smart_type", {"target": field, "text": text, "replace": True}, text, typed)
        steps = [{"tool": step.tool, "args": step.args} for step in (click, typing)]
        weighted = (
            (6, click),
            (4, typing),
            (1, Call("batch", {"steps": steps}, text, click.inputs + typed)),
            (25, Call("desktop_screenshot", {}, "1280x720")),
            (6, Call("desktop_screenshot_region", {"x": 400, "y": 200, "width": 300, "height": 200}, "Zoom")),
            (20, Call("read_screen", {"processId": pid}, f'"{field}"')),
            (2, Call("read_screen", {}, "galculator")),
            (0.5, Call("ocr_read_screen", {}, "depot")),
            (10, Call("smart_read", {}, button)),
            (8, Call("find_element", {"name": button, "processId": pid}, button)),
            (12, Call("get_windows", {}, "Panel")),
            (5, Call("mouse_click", {"x": -5, "y": 9999}, "bad_arguments", is_refused=True)),
        )
        weights, choices = zip(*weighted, strict=True)
        yield chance.choices(choices, weights)[0]


@asynccontextmanager
async def connected(server: Server, *, by_mcp: bool) -> AsyncIterator[Send]:
    headers = {"Authorization": f"Bearer {server.token}"}
    async with httpx2.AsyncClient(base_url=server.url, headers=headers, trust_env=False, timeout=120) as http:

        async def by_rest(tool: str, args: dict[str, Any]) -> tuple[bool, str]:
            response = await http.post(f"/execute/{tool}", json=args)
            return response.is_error, response.json()["text"]

        if not by_mcp:
            yield by_rest
            return
        async with Client(streamable_http_client(f"{server.url}/mcp", http_client=http)) as client:

            async def by_client(tool: str, args: dict[str, Any]) -> tuple[bool, str]:
                result = await client.call_tool(tool, args)
                return result.is_error, result.content[0].text

            yield by_client


class Soak:
    def __init__(self, server: Server, pid: int) -> None:
        self._server, self._pid = server, pid
        self._process = psutil.Process(server.process.pid)
        self.sent: list[list[tuple[Input, ...]]] = [[] for _ in range(CLIENTS)]
        self.wrong_answers: Counter[str] = Counter()
        self.samples: list[tuple[float, int, int]] = []
        """Memory, threads and descriptors, after each call."""

    async def run(self, calls: int) -> None:
        await asyncio.gather(*(self._client(client, len(range(client, calls, CLIENTS))) for client in range(CLIENTS)))

    async def _client(self, client: int, count: int) -> None:
        async with connected(self._server, by_mcp=client % 2 == 1) as send:
            for call in calls_of(client, count, self._pid):
                is_refused, text = await send(call.tool, call.args)
                if is_refused != call.is_refused or call.says not in text:
                    self.wrong_answers[f"{call.tool}: {text[:200]}"] += 1
                if call.inputs and not is_refused:
                    self.sent[client].append(call.inputs)
                process = self._process
                self.samples.append(
                    (process.memory_info().rss / rig.MEGABYTE, process.num_threads(), process.num_fds())
                )
                if len(self.samples) % 1000 == 0:
                    print(
                        "{:,} calls: {:.0f} MB, {} threads, {} descriptors".format(len(self.samples), *self.samples[-1])
                    )


def input_faults(sent: list[list[tuple[Input, ...]]], events: list[dict[str, Any]]) -> list[str]:
    """The log must be the clients' actions one after another, each client's in its own order."""
    received = [(event["name"], character) for event in events for character in event.get("text") or [""]]
    waiting = [deque(actions) for actions in sent]
    position = 0
    while position < len(received):
        actions = waiting[int(received[position][0].split()[1])]
        expected = actions.popleft() if actions else ()
        found = tuple(received[position : position + max(len(expected), 1)])
        if found != expected:
            return [f"At input {position:,} the app got {found}, not {expected}. Nothing after it was judged."]
        position += len(expected)
    return [f"The app never got {action}" for actions in waiting for action in actions]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=10_000)
    calls = max(parser.parse_args().calls, CLIENTS)
    with (
        rig.desk(buttons=CLIENTS, fields=CLIENTS) as (bench, panel),
        Server("serve", env=on_desktop(bench.platform)) as server,
    ):
        soak, start = Soak(server, panel.window.pid), time.monotonic()
        asyncio.run(soak.run(calls))
        seconds = time.monotonic() - start
        panel.change()
        faults = input_faults(soak.sent, panel.events)
    print(f"{len(soak.samples):,} calls, {sum(map(len, soak.sent)):,} of them actions, in {seconds:.0f} s")
    for fault in [*faults[:10], *(f"{count} times: {text}" for text, count in soak.wrong_answers.most_common(10))]:
        print(fault)
    rig.at_most("Wrong, lost or interleaved input", len(faults), 0, "")
    rig.at_most("Wrong answers", soak.wrong_answers.total(), 0, "")
    quarter = calls // 4
    for name, values in zip(("Memory in MB", "Threads", "Descriptors"), zip(*soak.samples, strict=True), strict=True):
        warm, last = max(values[quarter : 2 * quarter]), max(values[-quarter:])
        rig.at_most(f"{name}, {last:.0f} at the end against {warm:.0f} after warm-up", last / warm, LEVEL)
    sys.exit(bool(faults or soak.wrong_answers))


if __name__ == "__main__":
    main()
