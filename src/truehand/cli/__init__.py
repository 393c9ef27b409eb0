"""The command line. Commands parse, call and print; each imports what it needs when it runs."""

import sys

import typer

from truehand.cli import (
    calling,
    dashboard,
    fleet,
    record,
    repeat,
    runs,
    secrets,
    serving,
    setup,
    skills,
    tasks,
    trainer,
)
from truehand.cli.output import exit_code, say
from truehand.errors import TruehandError
from truehand.platforms import malloc_tuning

app = typer.Typer(
    name="truehand",
    help="Let any AI model see and operate a real desktop. Every result is what was seen to happen.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback with local variables could show a key.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for panel, commands in {
    "Do": (tasks.run, record.record, repeat.repeat, calling.call, fleet.fleet, trainer.trainer),
    "Serve": (serving.start, serving.serve, serving.mcp),
    "Talk to the server": (tasks.task, dashboard.dashboard, serving.status, serving.stop),
    "Set up": (setup.doctor, setup.grant, setup.consent),
}.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(secrets.app, name="secrets", rich_help_panel="Set up")
app.add_typer(runs.app, rich_help_panel="Look back")
app.add_typer(skills.app, name="skills", rich_help_panel="Look back")


@app.callback(invoke_without_command=True)
def _root(version: bool = typer.Option(False, "--version", help="Print the version.")) -> None:
    if version:
        from importlib import metadata

        say(f"truehand {metadata.version('truehand')}")
        raise typer.Exit


def main() -> None:
    malloc_tuning.share_between_threads()
    try:
        app(prog_name="truehand")
    except TruehandError as error:
        say(f"{error.code}: {error}", style="red", err=True)
        sys.exit(exit_code(error.code))
