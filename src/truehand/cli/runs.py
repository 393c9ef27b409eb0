"""`runs`: the history of tasks, and its trash."""

from collections.abc import Callable
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from truehand.cli.output import exit_code, say, say_ending, say_json, say_step
from truehand.errors import TruehandError

app = typer.Typer(name="runs", help="List, read, export and throw away the reports of runs.", no_args_is_help=True)

Id = Annotated[str, typer.Argument(metavar="ID", help="A run's id, or `last`.", show_default=False)]
Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Runs' ids, or `last`.", show_default=False)]
_TASK_WIDTH = 70
_SIGNAL_WORDS = {True: "yes", False: "no", None: "unknown"}


@app.command("list")
def list_runs(
    search: Annotated[str, typer.Option(metavar="WORDS", help="Only runs with all of these words.")] = "",
    limit: Annotated[int | None, typer.Option(min=1, max=10**9, metavar="N", help="Only the newest N.")] = None,
    trashed: Annotated[bool, typer.Option("--trash", help="List the trash.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print an array of summaries.")] = False,
) -> None:
    """List runs, newest first."""
    from truehand.runs import store

    runs = list(islice(store.summaries(trashed=trashed, search=search), limit))
    if as_json:
        say_json(runs)
        return
    for run in runs:
        task = " ".join(run["task"].split())
        about = task[: _TASK_WIDTH - 1] + "…" if len(task) > _TASK_WIDTH else task or run["message"]
        say(f"{run['id']}  {run['status']:<14} {run['steps']:>3} steps {run['seconds']:>6.1f} s  {about}")
    if not runs:
        empty = "The trash is empty." if trashed else 'No runs yet. Try: truehand run "open the calculator"'
        say("No run matches." if search else empty, err=True)


@app.command()
def show(run: Id, as_json: Annotated[bool, typer.Option("--json", help="Print the report.")] = False) -> None:
    """Print a run's steps and its verdict."""
    from truehand.runs import store

    report = store.load(_resolve(run))
    if as_json:
        say_json(asdict(report))
        return
    say(f"Task: {report.task}")
    say(f"Began {report.started}, by the {report.pipeline} pipeline.")
    for step in report.steps:
        say_step(step)
        facts = [
            f"by {step.decider}",
            "" if step.executed else "not executed",
            "" if step.confidence is None else f"confidence {step.confidence:.0%}",
            "at ({:g}, {:g})".format(*step.point) if step.point else "",
            *(f"{count:,} {kind} tokens" for kind, count in step.tokens.items()),
            f"${step.cost_usd:.4f}" if step.cost_usd else "",
            step.image or "",
        ]
        say(f"     {', '.join(filter(None, facts))}")
        for other in step.alternatives:
            say(f"     {'*' if other.chosen else ' '} {other.confidence:>4.0%} {other.question}: {other.option}")
    for signal in report.verdict.signals if report.verdict else ():
        say(f"{signal.name:<20} {_SIGNAL_WORDS[signal.value]:<8} {signal.detail}")
    for criterion in report.verdict.criteria if report.verdict else ():
        say(f"{_SIGNAL_WORDS[criterion.met]:<8} {criterion.text} {criterion.detail}".rstrip())
        for citation in criterion.citations:
            say(f"         {citation.source}: {citation.quote}")
    if report.verdict and report.verdict.basis:
        say(f"Basis: {report.verdict.basis}")
    say_ending(report)


@app.command()
def export(
    run: Id,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: truehand-ID.html, here.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is not an earlier export.")] = False,
) -> None:
    """Write a run as one HTML file, with its pictures inside."""
    from truehand import storage
    from truehand.server.dashboard.export import as_html, is_export

    run_id = _resolve(run)
    page = as_html(run_id)
    path = output or Path(f"truehand-{run_id}.html")
    if path.exists() and not path.is_file():
        raise TruehandError("bad_arguments", f"{path} is not a file. Give --output a file's name.")
    existed = path.exists()
    if existed and not (force or is_export(path)):
        raise TruehandError("bad_arguments", f"{path} exists, and is no export. Name another file, or add --force.")
    storage.write_bytes(path, page)
    if existed:
        say("Replaced the file that was there.", err=True)
    say(str(path))


@app.command()
def trash(runs: Ids) -> None:
    """Move runs to the trash."""
    from truehand.runs.trash import put

    _each(runs, put, "is in the trash", trashed=False)


@app.command()
def restore(runs: Ids) -> None:
    """Bring runs back from the trash."""
    from truehand.runs.trash import restore

    _each(runs, restore, "is back", trashed=True)


@app.command()
def delete(
    runs: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", show_default=False)] = None,
    everything: Annotated[bool, typer.Option("--all", help="Empty the trash.")] = False,
) -> None:
    """Erase runs that are in the trash, for good."""
    from truehand.runs import store
    from truehand.runs.trash import erase

    if bool(runs) == everything:
        raise TruehandError("bad_arguments", "Give either the ids of runs in the trash, or --all.")
    _each(runs or store.newest_ids(trashed=True), erase, "is erased", trashed=True)


@app.command()
def prune(
    days: Annotated[int, typer.Option(min=0, max=10**5, metavar="N", help="Older than this many days.")] = 30,
    keep: Annotated[int, typer.Option(min=0, metavar="N", help="Keep the newest N, however old.")] = 0,
) -> None:
    """Move old runs to the trash."""
    from truehand.runs.trash import old_ids, put

    old = list(old_ids(days=days, keep=keep))
    if not old:
        say("No run is old enough.")
    _each(old, put, "is in the trash", trashed=False)


def _resolve(run: str, *, trashed: bool = False) -> str:
    from truehand.runs import store

    if run != "last":
        return run
    if not (ids := store.newest_ids(trashed=trashed)):
        raise TruehandError("not_found", "The trash is empty." if trashed else "There are no runs yet.")
    return ids[0]


def _each(runs: list[str], change: Callable[[str], None], result: str, *, trashed: bool) -> None:
    """One that fails does not hold up the rest."""
    status = 0
    for run in runs:
        try:
            run_id = _resolve(run, trashed=trashed)
            change(run_id)
            say(f"{run_id} {result}.")
        except TruehandError as error:
            say(f"{error.code}: {error}", style="red", err=True)
            status = exit_code(error.code)
    raise typer.Exit(status)
