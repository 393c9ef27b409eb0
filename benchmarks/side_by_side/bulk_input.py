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

        def by_xdotool(*words: object) -> float:
            """Until Calc has taken it all in."""
            start = time.perf_counter()
            rig.xdotool(bench, *words)
            until(lambda: bench.platform.windows.wait_idle(window, 1), 120)
            return (time.perf_counter() - start) * 1000

        def clear() -> None:
            by_xdotool("key", "ctrl+a", "Delete", "ctrl+Home", "sleep", 0.5)

        def require_holds(table: list[list[str]]) -> None:
            (sheet,) = (found for found in accessibility.tables(window) if found.is_sheet)
            held = accessibility.table_rows(sheet, 0, len(table), range(len(table[0])))
            rig.require([list(row) for row in held.rows] == table, f"Calc holds {held.rows[:2]}")

        def require_at(address: str) -> None:
            rig.require(any(node.value == address for node in accessibility.read([window]).nodes), f"not at {address}")

        tables = [_table(*size) for size in TABLES]
        texts = ["".join("\t".join(row) + "\n" for row in table) for table in tables]
        # The first typing loads fonts and dictionaries.
        by_xdotool("sleep", 2, "type", "warm\r")
        clear()
        # Calc types more slowly once anything has read its tree, so xdotool goes first, and is checked at the end.
        theirs = [by_xdotool("type", text.replace("\n", "\r")) for text in texts]
        their_keys = by_xdotool("key", "--delay", KEY_MILLISECONDS, *["Down"] * KEYS)
        rows, width = [row for table in tables for row in table], max(columns for _, columns in TABLES)
        require_at(f"A{len(rows) + KEYS + 1}")
        require_holds([row + [""] * (width - len(row)) for row in rows])

        async with rig.truehand_mcp(bench, "--call-seconds", "600") as client:
            clear()
            await ask(client, "read_screen")
            steps = [{"tool": "key_press", "args": {"key": "down"}}] * KEYS
            own, _ = await timed(ask(client, "batch", steps=steps))
            require_at(f"A{KEYS + 1}")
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
