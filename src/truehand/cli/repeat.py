"""`repeat`: one task for each row of a file."""

import sys
import time
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from truehand.cli.flags import consenting, with_settings
from truehand.cli.fleet import Again, StateFolder, check_statuses, on_signals
from truehand.cli.output import say, say_json
from truehand.cli.tasks import Expect, local_session

if TYPE_CHECKING:
    from truehand.fleet.row_results import RowResults
    from truehand.fleet.row_tasks import RowTask
    from truehand.runs.ledger import Ledger
    from truehand.runs.report import Report
    from truehand.settings import Settings

Setup = Annotated[
    str, typer.Option(metavar="TASK", help="Done first, such as opening the app and signing in.", show_default=False)
]


@with_settings("Desktop", "Model", "Limits")
def repeat(
    settings: "Settings",
    task: Annotated[str, typer.Argument(help="What to do for one row. {Column} is its value.", show_default=False)],
    rows: Annotated[Path, typer.Option(metavar="FILE", help="CSV, xlsx, xls or ods.", show_default=False)],
    setup: Setup = "",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the rows and their results as CSV.")] = None,
    expect: Expect = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet, if several have the columns.")] = None,
    again: Again = None,
    state: StateFolder = None,
    only_list: Annotated[bool, typer.Option("--list", help="Say where each row stands, and run nothing.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary, alone, on stdout.")] = False,
) -> None:
    """Do a task once for each row of a file, on one desktop. Run it again to go on where it ended."""
    from truehand.fleet import row_results, summary
    from truehand.fleet.row_tasks import Template
    from truehand.runs import ledger

    check_statuses(again)
    results = row_results.RowResults(Template(task, expect or ()), rows, sheet, out, state)
    if only_list:
        results.load(ledger.read_current(results.ledger_path)[0].get)
        _summarise(results, 0.0, as_json, lists_all=True)
        return
    settings, began = consenting(settings), time.monotonic()
    if results.was_run_in_other_words():
        say(
            f"Rows of {rows} were run before, by a task in other words. This one does every row.",
            style="yellow",
            err=True,
        )
        if sys.stdin.isatty():
            typer.confirm("Go on?", abort=True, err=True)
    with ledger.opened(results.ledger_path) as progress:
        results.load(progress.get)
        due = [row for row in results.tasks if results.of(row).status in (summary.PENDING, *(again or ()))]
        try:
            if due:
                _work(settings, results, progress, due, setup)
        finally:
            results.finish(progress.get)
            _summarise(results, time.monotonic() - began, as_json, lists_all=False)
    raise typer.Exit(summary.exit_status(results.standings))


def _work(settings: "Settings", results: "RowResults", progress: "Ledger", due: list["RowTask"], setup: str) -> None:
    from truehand.desktop.machine import Machine
    from truehand.fleet.repeating import RowJob

    pace = _Pace(len(due))
    if settings.virtual and not setup and "open" not in due[0].task.text.lower():
        say("A virtual desktop starts empty. --setup opens the app.", style="yellow", err=True)

    def on_end(row: "RowTask", report: "Report") -> None:
        results.end(row, report)
        say(
            f"{pace.advance()} {_headline(results, row)}",
            style="green" if report.status == "verified" else "yellow",
            err=True,
        )

    def on_begin(row: "RowTask") -> None:
        pace.start()
        results.begin(row)

    with closing(Machine(settings)) as machine:
        session = local_session(machine, settings)
        results.begin_job(session.secrets)
        with on_signals(session.stop.set):
            RowJob(results.job_id, session, progress, setup).run(due, on_begin, on_end)


class _Pace:
    """Progress as plain lines: a live bar would draw over a question, and never let this desktop settle."""

    def __init__(self, total: int) -> None:
        self._total, self._done, self._began = total, 0, 0.0

    def start(self) -> None:
        self._began = self._began or time.monotonic()

    def advance(self) -> str:
        self._done += 1
        left = round((time.monotonic() - self._began) / self._done * (self._total - self._done))
        return f"[{self._done}/{self._total}, {left // 60}:{left % 60:02} left]"


def _headline(results: "RowResults", row: "RowTask") -> str:
    standing = results.of(row)
    message = "" if standing.status == "verified" else standing.message.partition("\n")[0][:240]
    return f"row {standing.line:<4} {standing.status:<12} {message}".rstrip()


def _summarise(results: "RowResults", seconds: float, as_json: bool, *, lists_all: bool) -> None:
    standings = results.standings
    counts = Counter(each.status for each in standings)
    cost = sum(each.cost_usd for each in standings if not each.skipped)
    if as_json:
        totals = {"job": results.job_id, "counts": counts, "seconds": round(seconds, 3), "cost_usd": cost}
        say_json(totals | {"rows": [asdict(each) for each in standings]})
        return
    for row in results.tasks:
        if lists_all or results.of(row).status not in ("verified", "pending"):
            say(_headline(results, row))
    earlier = sum(each.skipped for each in standings)
    told = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    told += f" ({earlier} from earlier)." if earlier and not lists_all else "."
    say(told + (f" {seconds:.1f} s" + (f", ${cost:.4f}." if cost else ".") if seconds else ""))
    for status in ("interrupted", "stopped"):
        if counts[status]:
            say(f"A row that was {status} may be in the app. Look; to run those again, add: --repeat {status}")
    if counts["failed"]:
        say("A failed row runs again once you change it in the file. To try it as it is, add: --repeat failed")
    if counts["unverified"]:
        say(
            "Nothing proved the unverified rows. Say what the app shows for a row: --expect 'text_visible=Saved {Name}'"
        )
    if counts["needs_approval"]:
        say("To approve a control for every row, add: --allow NAME --repeat needs_approval")
