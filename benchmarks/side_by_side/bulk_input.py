"""Tables typed into Calc, and keys in a batch, against xdotool, which neither looks nor waits."""

import time

from benchmarks import rig
from benchmarks.side_by_side.clients import ask, timed
from tests.support import big_apps
from tests.support.waiting import until

TABLES = ((15, 4), (60, 10))
KEYS, KEY_MILLISECONDS = 20, 30


def _table(rows: int, columns: int) -> list[list[str]]:
    """Words and numbers, none of which Calc would complete or reformat."""
    return [[f"{row * 37 + n}" if n % 2 else f"item {row}-{n}x" for n in range(columns)] for row in range(rows)]


async def measure() -> None:
    with rig.empty_desk() as (bench, folder):
        window = big_apps.calc(bench, folder, rows=0)
        accessibility = bench.platform.accessibility
        name_box = until(lambda: next((n for n in accessibility.read([window]).nodes if n.value == "A1"), None), 90)

        def is_at(address: str) -> bool:
            return (now := accessibility.refresh(name_box)) is not None and now.value == address

        def clear() -> None:
            rig.xdotool(bench, "key", "ctrl+a", "Delete", "ctrl+Home")
            until(lambda: is_at("A1") and bench.platform.windows.wait_idle(window, 1), 60)

        def require_holds(table: list[list[str]]) -> None:
            (sheet,) = (found for found in accessibility.tables(window) if found.is_sheet)
            held = accessibility.table_rows(sheet, 0, len(table), range(len(table[0])))
            rig.require([list(row) for row in held.rows] == table, f"Calc holds {held.rows[:2]}")

        def by_xdotool(*words: object, until_at: str) -> float:
            """Until Calc has taken it all in."""
            start = time.perf_counter()
            rig.xdotool(bench, *words)
            until(lambda: bench.platform.windows.wait_idle(window, 1) and is_at(until_at), 120)
            return (time.perf_counter() - start) * 1000

        tables = [_table(*size) for size in TABLES]
        texts = ["".join("\t".join(row) + "\n" for row in table) for table in tables]
        # Before Truehand starts, so that Calc is not sending events to it.
        theirs = []
        for table, text in zip(tables, texts, strict=True):
            theirs.append(by_xdotool("type", text.replace("\n", "\r"), until_at=f"A{len(table) + 1}"))
            require_holds(table)
            clear()
        their_keys = by_xdotool("key", "--delay", KEY_MILLISECONDS, *["Down"] * KEYS, until_at=f"A{KEYS + 1}")

        async with rig.truehand_mcp(bench) as client:
            clear()
            await ask(client, "read_screen")
            steps = [{"tool": "key_press", "args": {"key": "down"}}] * KEYS
            own, _ = await timed(ask(client, "batch", steps=steps))
            rig.require(is_at(f"A{KEYS + 1}"), "the keys did not all arrive")
            _show(f"{KEYS} keys in a batch", own, their_keys, 3)
            for table, text, their_time in zip(tables, texts, theirs, strict=True):
                clear()
                await ask(client, "read_screen")
                own, answer = await timed(ask(client, "type_text", text=text))
                rig.require(answer.text.startswith("confirmed"), f"the table was not read back: {answer.text[:300]}")
                require_holds(table)
                _show(f"{len(table) * len(table[0])} cells typed into Calc and read back", own, their_time, 2)


def _show(what: str, own: float, theirs: float, target: float) -> None:
    rig.at_most(f"{what}: Truehand {own:,.0f} ms, xdotool {theirs:,.0f} ms", own / theirs, target)
