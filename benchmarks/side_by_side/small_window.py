"""Truehand, cua-driver and the classic import + Pillow + xdotool loop, on a small GTK window that judges each call."""

import base64
import io
import statistics
import time
from collections.abc import Awaitable, Callable
from typing import Literal

from PIL import Image

from benchmarks import rig
from benchmarks.side_by_side.clients import OURS, PEER, Answer, ask, offline_peer
from tests.support.desktops import Bench

WARM_UP = 1
IMAGE_SIZE = (1280, 720)
CLASSIC = "classic"
# Our row, the peer's row, and how many times faster ours is to be.
TARGETS = (
    ("screenshot", "screenshot", 8),
    ("screenshot", "screenshot, 1280 wide", 8),
    ("read a window", "read a window", 3),
    ("click", "click, background", 3),
    ("click by name", "click, background", 3),
)


class Table:
    def __init__(self, panel: rig.Panel, rounds: int) -> None:
        self._panel, self._rounds = panel, rounds
        self.medians: dict[tuple[str, str], float] = {}
        print(f"{'':<11}{'':<24}{'p50 ms':>8}{'p95 ms':>8}{'text chars':>12}{'image chars':>13}")

    async def row(
        self,
        who: str,
        what: str,
        kind: Literal["picture", "reading", "click"],
        call: Callable[[str], Awaitable[Answer]],
    ) -> None:
        """`call` is given a button's name: another one each time, so that no two clicks make a double click."""
        panel, times, answers = self._panel, [], []
        buttons = [name for name in panel.centres if name.startswith("Key")]
        for number in range(WARM_UP + self._rounds):
            button = buttons[number % len(buttons)]
            panel.change()
            start = time.perf_counter()
            answer = await call(button)
            times.append((time.perf_counter() - start) * 1000)
            answers.append(answer)
            if kind == "picture":
                panel.require_pictured(base64.b64decode(answer.image))
            elif kind == "reading":
                panel.require_read(answer.text)
                rig.require(all(f'"{name}"' in answer.text for name in buttons), f"{who} left out a button")
            else:
                panel.require_pressed(button)
                rig.require(who != OURS or f"{button} at" in answer.text, f"no outcome in {answer.text}")
        times = times[WARM_UP:]
        median = self.medians[who, what] = statistics.median(times)
        text, image = (statistics.median(map(len, part)) for part in zip(*answers[WARM_UP:], strict=True))
        print(f"{who:<11}{what:<24}{median:>8.1f}{rig.p95(times):>8.1f}{text:>12,.0f}{image:>13,.0f}", flush=True)


async def measure_ours(table: Table, bench: Bench, panel: rig.Panel) -> None:
    scale = IMAGE_SIZE[0] / rig.FULL_HD[0]
    async with rig.truehand_mcp(bench) as client:

        def click(name: str) -> Awaitable[Answer]:
            x, y = panel.centres[name]
            return ask(client, "mouse_click", x=x * scale, y=y * scale)

        await table.row(OURS, "screenshot", "picture", lambda _: ask(client, "desktop_screenshot"))
        pid = panel.window.pid
        await table.row(OURS, "read a window", "reading", lambda _: ask(client, "read_screen", processId=pid))
        await table.row(OURS, "click", "click", click)
        await table.row(OURS, "click by name", "click", lambda name: ask(client, "smart_click", target=name))


async def measure_peer(table: Table, bench: Bench, panel: rig.Panel, program: str) -> None:
    window = {"pid": panel.window.pid, "window_id": panel.window.id}
    async with offline_peer(bench, program) as client:

        def click(name: str, mode: str) -> Awaitable[Answer]:
            x, y = panel.centres[name]
            return ask(client, "click", x=x, y=y, coordinate_frame="desktop", delivery_mode=mode, **window)

        def screenshot(**options: int) -> Awaitable[Answer]:
            return ask(client, "get_desktop_state", **options)

        def read(_: str) -> Awaitable[Answer]:
            return ask(client, "get_window_state", include_screenshot=False, **window)

        await table.row(PEER, "screenshot, 1280 wide", "picture", lambda _: screenshot(max_image_dimension=1280))
        # Last, because its clicks refer to the last screenshot.
        await table.row(PEER, "screenshot", "picture", lambda _: screenshot())
        await table.row(PEER, "read a window", "reading", read)
        await table.row(PEER, "click, foreground", "click", lambda name: click(name, "foreground"))
        await table.row(PEER, "click, background", "click", lambda name: click(name, "background"))


async def measure_classic(table: Table, bench: Bench, panel: rig.Panel) -> None:
    """In this process, so with no protocol to pay for. It cannot read a window."""

    async def screenshot(_: str) -> Answer:
        encoded = io.BytesIO()
        image = Image.open(io.BytesIO(rig.imported(bench))).convert("RGB")
        image.resize(IMAGE_SIZE, Image.Resampling.LANCZOS).save(encoded, "PNG")
        return Answer(image=base64.b64encode(encoded.getvalue()).decode())

    async def click(name: str) -> Answer:
        rig.xdotool(bench, "mousemove", *panel.centres[name], "click", "--delay", 0, 1)
        return Answer()

    async def click_and_look(name: str) -> Answer:
        await click(name)
        return await screenshot(name)

    await table.row(CLASSIC, "screenshot", "picture", screenshot)
    await table.row(CLASSIC, "click, blind", "click", click)
    await table.row(CLASSIC, "click, then screenshot", "click", click_and_look)


async def measure(program: str, rounds: int) -> None:
    with rig.desk() as (bench, panel):
        table = Table(panel, rounds)
        await measure_ours(table, bench, panel)
        await measure_classic(table, bench, panel)
        await measure_peer(table, bench, panel, program)
    print("\nHow many times faster, at p50. Only Truehand's clicks wait for the screen and tell the outcome.")
    for ours, theirs, target in TARGETS:
        rig.at_least(
            f"{ours}, against {PEER}'s {theirs}", table.medians[PEER, theirs] / table.medians[OURS, ours], target
        )
    for ours, who, theirs in (
        ("click", PEER, "click, foreground"),
        ("screenshot", CLASSIC, "screenshot"),
        ("click", CLASSIC, "click, then screenshot"),
    ):
        print(f"{ours}, against {who}'s {theirs}: {table.medians[who, theirs] / table.medians[OURS, ours]:.2f}x")
