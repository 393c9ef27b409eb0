"""`truehand skills`: what has been learned."""

from typing import Annotated

import typer

from truehand.cli import output
from truehand.errors import TruehandError

app = typer.Typer(help="List, show, export and delete the skills that were recorded or learned.", no_args_is_help=True)

SkillId = Annotated[str, typer.Argument(metavar="ID", help="As `skills list` gives it.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command("list")
def list_skills(as_json: AsJson = False) -> None:
    """Each skill's id, and the task that it does."""
    from truehand.agent.deciders.skills import store

    rows = []
    for skill_id in store.ids():
        try:
            skill = store.load(skill_id)
        except TruehandError as error:
            output.say(error.message, style="yellow", err=True)
            continue
        rows.append({"id": skill_id, "task": skill.title, "steps": len(skill.steps), "learned": skill.learned})
    if as_json:
        output.say_json(rows)
        return
    for row in rows:
        output.say(f"{row['id']}  {row['steps']:>2} steps  {' '.join(str(row['task']).split())}")
    if not rows:
        output.say("No skills yet. `truehand record` makes one, and so does a model's run that is verified.")


@app.command()
def show(skill_id: SkillId, as_json: AsJson = False) -> None:
    """The steps of one skill."""
    from truehand.agent.deciders.skills import store, wording

    skill = store.load(skill_id)
    if as_json:
        output.say_json({"id": skill_id} | skill.model_dump(mode="json"))
        return
    origin = "Recorded" if skill.is_recorded else "Learned"
    output.say("\n".join([skill.title, f"{origin} {skill.learned}", *wording.lines(skill)]))


@app.command()
def export(skill_id: SkillId) -> None:
    """Print a skill as a Python program, which takes its values as arguments."""
    from truehand.agent.deciders.skills import store
    from truehand.agent.deciders.skills.export import as_python

    # Python reads its source as UTF-8, whatever the terminal's encoding.
    typer.echo(as_python(store.load(skill_id)).encode(), nl=False)


@app.command()
def delete(skill_id: SkillId) -> None:
    """Forget a skill. A model does its task the next time."""
    from truehand.agent.deciders.skills import store

    store.delete(skill_id)
    output.say(f"Deleted {skill_id}.")
