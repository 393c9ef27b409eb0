"""`fleet`: many tasks on many virtual desktops."""

import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from truehand.cli.flags import consenting, with_settings
from truehand.cli.output import exit_code, harmless, say, say_json
from truehand.errors import TruehandError

if TYPE_CHECKING:
    from truehand.fleet.dispatch import Dispatcher
    from truehand.fleet.summary import Standing
    from truehand.fleet.taskfile import Task
    from truehand.runs.ledger import Ledger
    from truehand.settings import Settings

_REPEATABLE = ("interrupted", "stopped", "failed", "needs_approval", "unsure", "unverified", "verified")
_TASK_WIDTH = 70

Again = Annotated[
    list[str] | None,
    typer.Option("--repeat", metavar="STATUS", help="Run again those that ended so, such as interrupted. Repeatable."),
]
StateFolder = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Keep progress here, not in Truehand's home.")]


@with_settings("Desktop", "Model", "Limits")
def fleet(
    settings: "Settings",
    file: Annotated[Path, typer.Argument(help="One task a line, as text or as JSON.", show_default=False)],
    workers: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="How many tasks run at once.")] = 2,
    ray: Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Run the tasks on this Ray cluster.")] = None,
    repeat: Again = None,
    state: StateFolder = None,
    only_list: Annotated[bool, typer.Option("--list", help="Say where each task stands, and run nothing.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary, alone, on stdout.")] = False,
) -> None:
    """Do a file of tasks, each on a fresh virtual desktop. Run it again to go on where it ended."""
    from truehand.fleet import summary, taskfile
    from truehand.fleet.dispatch import Dispatcher
    from truehand.runs import ledger

    check_statuses(repeat)
    tasks, began = taskfile.read(file), time.monotonic()
    path = ledger.path_for(file, state)
    if only_list:
        entries, _ = ledger.read_current(path)
        standings = [summary.standing(task, entries.get(task.key), is_new=False) for task in tasks]
        _summarise(standings, standings, path, 0.0, as_json)
        return
    settings = consenting(settings)
    with ledger.opened(path) as progress:
        due = [task for task in tasks if not (entry := progress.get(task.key)) or entry.status in (repeat or ())]
        dispatcher = Dispatcher(settings, progress)
        attempted = _work(dispatcher, progress, due, workers, ray) if due else set()
        standings = [summary.standing(task, progress.get(task.key), is_new=task.key in attempted) for task in tasks]
    wanting = [each for each in standings if each.status not in ("verified", summary.PENDING)]
    _summarise(standings, wanting, path, time.monotonic() - began, as_json)
    if dispatcher.fault:
        raise dispatcher.fault
    raise typer.Exit(exit_code("stopped") if dispatcher.is_stopped else summary.exit_status(standings))


def check_statuses(repeat: list[str] | None) -> None:
    if unknown := set(repeat or ()) - set(_REPEATABLE):
        raise TruehandError("bad_arguments", f"--repeat takes {', '.join(_REPEATABLE)}; not {min(unknown)!r}.")


def _work(dispatcher: "Dispatcher", progress: "Ledger", due: list["Task"], workers: int, ray: str | None) -> set[str]:
    """Gives the keys of the tasks that were attempted."""
    from rich import progress as bars
    from rich.console import Console

    from truehand.fleet import cluster, summary
    from truehand.fleet.worker import LocalWorker

    attempted: set[str] = set()
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    columns = bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeElapsedColumn(), bars.TimeRemainingColumn()
    bar = bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    counter = bar.add_task("", total=len(due))

    def on_end(task: "Task") -> None:
        attempted.add(task.key)
        ended = summary.standing(task, progress.get(task.key), is_new=True)
        console.print(harmless(_headline(ended)), style="green" if ended.status == "verified" else "yellow")
        bar.advance(counter)

    # Ray sets a signal handler of its own as it connects, so ours come after.
    with cluster.connected(ray) if ray else nullcontext(LocalWorker) as start, on_signals(dispatcher.stop), bar:
        dispatcher.run(due, start, workers, on_end)
    return attempted


@contextmanager
def on_signals(stop: Callable[[], None]) -> Iterator[None]:
    earlier = {number: signal.signal(number, lambda *_: stop()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _summarise(
    standings: Sequence["Standing"], shown: Sequence["Standing"], path: Path, seconds: float, as_json: bool
) -> None:
    counts = Counter(each.status for each in standings)
    cost = sum(each.cost_usd for each in standings if not each.skipped)
    if as_json:
        totals = {"counts": counts, "seconds": round(seconds, 3), "cost_usd": cost, "state": str(path)}
        say_json(totals | {"tasks": [asdict(each) for each in standings]})
        return
    for each in shown:
        say(_headline(each))
        if each.message:
            say(f"     {each.message.partition(chr(10))[0][:240]}" + (f" (run {each.run})" if each.run else ""))
    say(", ".join(f"{count} {status}" for status, count in counts.most_common()), end="")
    skipped = sum(each.skipped for each in standings)
    say(f" ({skipped} from earlier)." if skipped else ".", end="")
    say(f" {seconds:.1f} s" + (f", ${cost:.4f}." if cost else ".") if seconds else "")
    for status in ("interrupted", "stopped"):
        if counts[status]:
            say(f"A task that was {status} may have acted. To run those again, add: --repeat {status}")
    if counts["needs_approval"]:
        say("Nobody can approve a step in a fleet. Add: --allow NAME --repeat needs_approval")


def _headline(standing: "Standing") -> str:
    task = " ".join(standing.task.split())
    task = task[: _TASK_WIDTH - 1] + "…" if len(task) > _TASK_WIDTH else task
    return f"{standing.line:>4} {standing.status:<14} {task}"
