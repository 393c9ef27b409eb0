"""A page of 50,000 elements against Playwright, and a dry run of very many steps."""

import os
import statistics
from unittest import mock

from playwright.async_api import async_playwright

from benchmarks import rig
from benchmarks.side_by_side.clients import ask, timed
from tests.support.pages import Pages
from tests.support.servers import free_port
from truehand import run

ELEMENTS = 50_000
_ELEMENTS_A_ROW = 5
PLANS = (500, 5000)


async def measure_page(rounds: int) -> None:
    rows = ELEMENTS // _ELEMENTS_A_ROW
    row = (
        "<tr><td>Order {0}<td>{1} crates<td><button onclick=\"tell({0}); this.after('Done')\">Open order {0}.</button>"
    )
    body = "<table>" + "".join(row.format(number, number * 37) for number in range(rows))
    # Spread over the page, so that each must be scrolled to.
    numbers = iter(range(rows // (2 * rounds + 3), rows, rows // (2 * rounds + 3)))
    port = free_port()
    with rig.empty_desk() as (bench, _), Pages() as pages, mock.patch.dict(os.environ, TRUEHAND_BROWSER_PORT=str(port)):
        async with rig.truehand_mcp(bench) as client, async_playwright() as playwright:
            await ask(client, "navigate_browser", url=pages.add(body))
            browser = await playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")
            (page,) = (page for page in browser.contexts[0].pages if str(pages.port) in page.url)
            clicks = (lambda text: ask(client, "cdp_click", text=text), lambda text: page.get_by_text(text).click())
            times: tuple[list[float], list[float]] = [], []
            for _ in range(rounds + 1):
                for click, own in zip(clicks, times, strict=True):
                    number = next(numbers)
                    own.append((await timed(click(f"Open order {number}.")))[0])
                    rig.require(pages.told == [number], f"{pages.told} was clicked, not {number}")
                    pages.told.clear()
                    bench.platform.windows.wait_idle(bench.windows()[0], 5)
    ours, theirs = (statistics.median(own[1:]) for own in times)
    what = f"cdp_click by text at {ELEMENTS:,} elements: Truehand {ours:,.0f} ms, Playwright {theirs:,.0f} ms"
    rig.at_most(what, ours / theirs, 2)


async def measure_dry_run() -> None:
    with rig.empty_desk() as (bench, _):

        def planning(steps: int) -> float:
            task = ", then ".join(["press down 100 times"] * (steps // 100))
            milliseconds, report = rig.timed(lambda: run(task, desktop=bench.desktop, dry_run=True))
            rig.require(len(report.steps) == steps, f"{len(report.steps)} of {steps} steps: {report.message}")
            return milliseconds

        few, many = (statistics.median(planning(steps) for _ in range(3)) for steps in PLANS)
    what = f"A dry run of {PLANS[1]:,} steps against {PLANS[0]:,}: {many:,.0f} against {few:,.0f} ms"
    rig.at_most(what, many / few, PLANS[1] / PLANS[0])
