"""The comparison of the four ways, against the targets."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

WAYS = ("tools", "agent", "bare", "cua")
Result = dict[str, Any]


def load(folders: Iterable[Path]) -> list[Result]:
    """Where a task was played the same way twice, the later folder counts."""
    results = (json.loads(path.read_text()) for folder in folders for path in sorted(folder.rglob("result.json")))
    return list({(result["way"], result["task"]): result for result in results}.values())


def lines(results: Sequence[Result]) -> Iterator[str]:
    for title, is_kept in (("Tuning tasks", False), ("Tasks kept aside", True)):
        part = [result for result in results if result["kept"] == is_kept]
        by_way = {way: played for way in WAYS if (played := [result for result in part if result["way"] == way])}
        if not by_way:
            continue
        shared = set.intersection(*({result["task"] for result in played} for played in by_way.values()))
        by_way = {way: [result for result in played if result["task"] in shared] for way, played in by_way.items()}
        yield f"## {title}: the {len(shared)} that each of these ways has played\n"
        yield from _totals(by_way)
        if shared and {"bare", "cua"} <= by_way.keys():
            yield from _targets(by_way)
        yield from _by_task(part, list(by_way))


def _sum(results: Sequence[Result], *keys: str, long: bool | None = None) -> float:
    return sum(result.get(key, 0) for result in results for key in keys if long in (None, result["long"]))


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _head(*cells: str) -> str:
    return f"{_row(*cells)}\n|{'---|' * len(cells)}"


def _totals(by_way: dict[str, list[Result]]) -> Iterator[str]:
    columns = {
        "Turns": "turns", "Verifier's requests": "judge_turns", "Text tokens": "text_tokens",
        "Picture tokens": "picture_tokens", "Tokens, each once": "tokens_once", "Tools' seconds": "tool_seconds",
    }  # fmt: skip
    yield _head("Tasks", "Way", "Solved", *columns)
    for long in (False, True):
        for way, results in by_way.items():
            if count := sum(result["long"] == long for result in results):
                figures = (f"{_sum(results, key, long=long):,.0f}" for key in columns.values())
                yield _row("long" if long else "short", way, f"{_sum(results, 'solved', long=long)}/{count}", *figures)
    if agent := by_way.get("agent"):
        right, wrong = ([r["ending"] == "verified" for r in agent if r["solved"] == solved] for solved in (True, False))
        yield f"\nThe agent verified {sum(right)} of {len(right)} right runs, and {sum(wrong)} of {len(wrong)} wrong."
    yield ""


def _targets(by_way: dict[str, list[Result]]) -> Iterator[str]:
    ours = [way for way in ("tools", "agent") if way in by_way]

    def ratios(title: str, rivals: Sequence[str], limit: float, *keys: str, long: bool | None = None) -> Iterator[str]:
        if theirs := min(_sum(by_way[rival], *keys, long=long) for rival in rivals):
            figures = [_sum(by_way[way], *keys, long=long) / theirs for way in ours]
            target = "under 1" if limit == 1 else f"at most {limit}"
            yield _row(title, target, *(_judged(f"{x:.2f}", x <= limit and x < 1) for x in figures))

    yield _head("Measure", "Target", *ours)
    best = max(_sum(by_way[rival], "solved") for rival in ("bare", "cua"))
    solved = [_sum(by_way[way], "solved") for way in ours]
    yield _row("Solved", f"at least {best}", *(_judged(str(count), count >= best) for count in solved))
    yield from ratios("Turns on short tasks, of the better rival's", ("bare", "cua"), 0.75, "turns", long=False)
    yield from ratios("Turns on long tasks, of the bare way's", ("bare",), 0.5, "turns", long=True)
    yield from ratios("Turns on long tasks, of cua-driver's", ("cua",), 1, "turns", long=True)
    yield from ratios("Tokens, of the bare way's", ("bare",), 0.6, "text_tokens", "picture_tokens")
    yield ""


def _judged(figure: str, is_met: bool) -> str:
    return f"{figure}: {'met' if is_met else 'MISSED'}"


def _by_task(results: Sequence[Result], ways: Sequence[str]) -> Iterator[str]:
    cells = {(r["task"], r["way"]): f"{r.get('turns', 0)}{'' if r['solved'] else ' FAILED'}" for r in results}
    yield _head("Turns in", *ways)
    for long, task in sorted({(result["long"], result["task"]) for result in results}):
        yield _row(task + " (long)" * long, *(cells.get((task, way), "") for way in ways))
    yield ""
