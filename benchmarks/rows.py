"""A row by `truehand repeat`, against a blind xdotool script with the shortest pauses that keep it right.

The order book judges both. It is tried as it is, saving at once, and with a save that takes 100 to 500 ms, during which
it takes no input. Run it with `python -m benchmarks.rows`.
"""

import csv
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.rig import at_most, empty_desk, require, xdotool
from tests.support.desktops import Bench
from tests.support.orders import FIELDS, TASK, Orders
from tests.support.servers import COMMAND, on_desktop
from tests.support.waiting import until

ROWS = 21
# Milliseconds between keys, and seconds after a row, quickest first.
PAUSES = [(delay, pause / 20) for pause in range(20) for delay in ((0, 2, 12) if pause == 0 else (0,))]
ORDERS = [(f"{n:05}", f"Customer {n}", "Springfield", f"{n * 7}.50", "call first") for n in range(1, ROWS + 1)]


def fresh_book(bench: Bench, folder: Path, extras: list[str]) -> Orders:
    bench.clear()
    folder.mkdir()
    orders = Orders(folder)
    bench.launch(*orders.command("gtk", *extras), title="Order book")
    return orders


def seconds_a_row(orders: Orders) -> float:
    """By the app's clock, from the first order to the last, so that neither side's start counts."""
    times = orders.events("at")
    return (times[-1] - times[0]) / (len(times) - 1)


def blind(bench: Bench, folder: Path, extras: list[str]) -> tuple[float, str]:
    for delay, pause in PAUSES:
        orders = fresh_book(bench, folder / f"blind-{delay}-{pause}", extras)
        first, add = (bench.desktop.find(name).center for name in ("Number", "Add"))
        for order in ORDERS:
            xdotool(bench, "mousemove", *map(round, first), "click", "--delay", 0, 1)
            xdotool(bench, "type", "--delay", delay, "\t".join(order))
            xdotool(bench, "mousemove", *map(round, add), "click", "--delay", 0, 1)
            time.sleep(pause)
        with suppress(AssertionError):
            until(lambda orders=orders: orders.entered == ORDERS, 1)
            return seconds_a_row(orders), f"{delay} ms between keys and {pause * 1000:.0f} ms after a row"
    raise RuntimeError("No pause kept the blind script right.")


def by_truehand(bench: Bench, folder: Path, extras: list[str]) -> float:
    orders = fresh_book(bench, folder / "truehand", extras)
    with (folder / "rows.csv").open("w", newline="") as file:
        csv.writer(file).writerows([FIELDS, *ORDERS])
    command = [*COMMAND, "repeat", TASK, "--rows", folder / "rows.csv"]
    ran = subprocess.run(command, env=os.environ | on_desktop(bench.platform), capture_output=True, text=True)
    require(ran.returncode == 0 and orders.entered == ORDERS, ran.stdout + ran.stderr)
    return seconds_a_row(orders)


def main() -> None:
    # At this size an element's position is also xdotool's.
    with empty_desk((1280, 800)) as (bench, home):
        for name, extras in (("saves at once", []), ("saves in 100 to 500 ms", ["slow"])):
            (folder := home / name).mkdir()
            ours, (theirs, pauses) = by_truehand(bench, folder, extras), blind(bench, folder, extras)
            print(f"An app that {name}: Truehand {ours * 1000:.0f} ms a row, xdotool {theirs * 1000:.0f} ({pauses})")
            at_most("  Truehand over xdotool", ours / theirs, 2)


if __name__ == "__main__":
    main()
