"""`run` and `task`."""

import time
from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from truehand.cli.flags import consenting, with_settings
from truehand.cli.output import say, say_ending, say_json, say_step

if TYPE_CHECKING:
    from truehand.desktop.machine import Machine
    from truehand.desktop.session import Session
    from truehand.runs.report import Report
    from truehand.server.client import ServerClient
    from truehand.settings import Settings

Task = Annotated[str, typer.Argument(help="What to do, in your own words.", show_default=False)]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Decide from the present screen, and send nothing.")]
StepByStep = Annotated[bool, typer.Option("--step", help="Ask before each action.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the report, alone, on stdout.")]
Expect = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KIND[:TARGET]=VALUE", help="What must be true afterwards, such as text_visible=Saved. Repeatable."
    ),
]
_FOLLOW_INTERVAL = 0.05
_TASK_SETTINGS = {"pipeline", "pointer", "verify", "max_steps", "max_seconds", "max_cost", "keep_tabs"}


@with_settings("Desktop", "Model", "Limits")
def run(
    settings: "Settings",
    task: Task,
    dry_run: DryRun = False,
    step: StepByStep = False,
    expect: Expect = None,
    as_json: AsJson = False,
) -> None:
    """Do one task in this process, and show its steps."""
    from truehand.agent.loop import Options, Run
    from truehand.desktop.conditions import Check
    from truehand.desktop.machine import Machine

    options = Options(expect=tuple(map(Check.parse, expect or ())), dry_run=dry_run, step=step)
    settings = consenting(settings)
    printer = _StepPrinter(err=as_json)
    with closing(Machine(settings)) as machine:
        report = Run(task, local_session(machine, settings), options, printer.show).execute()
    _conclude(report, as_json)


def local_session(machine: "Machine", settings: "Settings") -> "Session":
    """For work in this process, which asks and tells in this terminal."""
    from truehand.desktop.client import Client
    from truehand.desktop.session import Session
    from truehand.safety.approval import terminal_approvers

    def on_pause(is_paused: bool) -> None:
        say("Paused while the pointer moves." if is_paused else "Going on.", err=True)

    return Session(
        Client(machine=machine, settings=settings, origin="run", approvers=terminal_approvers(), on_pause=on_pause)
    )


@with_settings("Server", "Limits")
def task(
    settings: "Settings",
    task: Task,
    dry_run: DryRun = False,
    step: StepByStep = False,
    expect: Expect = None,
    as_json: AsJson = False,
    no_wait: Annotated[bool, typer.Option("--no-wait", help="Print the run's id and return.")] = False,
) -> None:
    """Give a task to the running server, and follow it."""
    from truehand.server.client import ServerClient

    client = ServerClient(settings)
    client.require_running()
    client.require_same_desktop(settings)
    # What was not set here stays as the server has it.
    chosen = settings.model_dump(include=_TASK_SETTINGS & settings.model_fields_set)
    accepted = client.request(
        "POST", "/task", {"task": task, "expect": expect, "dry_run": dry_run, "step": step} | chosen
    )
    if no_wait:
        say_json(accepted) if as_json else say(accepted["id"])
        return
    printer = _StepPrinter(err=as_json)
    try:
        report = _follow(client, accepted["id"], printer)
    except KeyboardInterrupt:
        client.request("POST", "/abort")
        report = _follow(client, accepted["id"], printer)
    _conclude(report, as_json)


class _StepPrinter:
    def __init__(self, *, err: bool) -> None:
        self._err = err
        self._shown = 0

    def show(self, report: "Report") -> None:
        for step in report.steps[self._shown :]:
            say_step(step, err=self._err)
        self._shown = len(report.steps)


def _follow(client: "ServerClient", run_id: str, printer: _StepPrinter) -> "Report":
    from truehand.runs import store

    asked = None
    while True:
        report = store.parse(client.request("GET", f"/runs/{run_id}"))
        printer.show(report)
        if report.status != "running":
            return report
        pending = client.request("GET", "/status")["pending"]
        if pending and pending["id"] != asked:
            asked = pending["id"]
            _relay(client, pending)
        time.sleep(_FOLLOW_INTERVAL)


def _relay(client: "ServerClient", pending: dict[str, Any]) -> None:
    """Put the server's question in this terminal too, until it is answered anywhere."""
    from truehand.safety import approval

    question = approval.Approval(question=pending["question"], origin="run", seconds=float("inf"))

    def drop_if_answered() -> None:
        if client.request("GET", "/status")["pending"] != pending:
            question.settle(None)

    if not (approvers := approval.terminal_approvers()):
        say(f"{question.question} Waiting for an answer in the dashboard.", style="yellow", err=True)
    elif (answer := approval.ask(question, approvers, drop_if_answered)) is not None:
        client.request("POST", "/confirm", {"approved": answer, "id": pending["id"]})


def _conclude(report: "Report", as_json: bool) -> None:
    from truehand.runs.report import EXIT_CODES

    say_ending(report, err=as_json)
    if as_json:
        say_json(asdict(report))
    raise typer.Exit(EXIT_CODES[report.status])
