"""`record`: do a task once by hand, and keep it as a skill."""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from truehand.cli.flags import consenting, with_settings
from truehand.cli.fleet import on_signals
from truehand.cli.output import say, say_json
from truehand.cli.repeat import Setup
from truehand.cli.tasks import Expect, local_session
from truehand.errors import TruehandError

if TYPE_CHECKING:
    from truehand.settings import Settings


@with_settings("Desktop")
def record(
    settings: "Settings",
    task: Annotated[str, typer.Argument(help="The task's words. Put in quotes what will vary.", show_default=False)],
    setup: Setup = "",
    expect: Expect = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the skill, alone, on stdout.")] = False,
) -> None:
    """Watch you do a task once, and keep it as the skill for those words."""
    from truehand import threads
    from truehand.agent.loop import Options, Run
    from truehand.agent.recording import Demonstration
    from truehand.desktop.conditions import Check
    from truehand.desktop.machine import Machine
    from truehand.platforms import keyboard_input

    checks = tuple(map(Check.parse, expect or ()))
    settings = consenting(settings)
    with closing(Machine(settings)) as machine:
        session = local_session(machine, settings)
        demonstration = Demonstration(session, task, checks)
        if setup and (report := Run(setup, session, Options()).execute()).status not in ("verified", "unverified"):
            raise TruehandError("failed", f"The setup ended as {report.status}: {report.message}")
        with on_signals(demonstration.ended.set), closing(demonstration):
            demonstration.start()
            where = f" on the display {session.platform.environ.get('DISPLAY')}" if settings.virtual else ""
            say(
                f"Recording your keys and clicks{where}, but none in this terminal or in deny_apps.",
                style="red",
                err=True,
            )
            say("Do the task once. Then press Pause, or Enter or Ctrl+C here.", err=True)
            if keyboard_input.is_available():
                typed = threads.start(lambda: keyboard_input.read_line(demonstration.ended))
                typed.add_done_callback(lambda _: demonstration.ended.set())
            while not demonstration.ended.wait(0.05):
                session.checkpoint()
            recorded = demonstration.finish()
    skill = recorded.skill
    say("\n".join([f"Recording is off. Kept as the skill {skill.id}: {skill.title}", *recorded.lines]), err=as_json)
    for note in recorded.notes:
        say(note, style="yellow", err=as_json)
    if as_json:
        say_json({"id": skill.id, "notes": recorded.notes} | skill.model_dump(mode="json"))
