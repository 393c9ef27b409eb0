"""`truehand skills`: what has been learned."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from truehand.cli import output
from truehand.errors import TruehandError
from truehand.names import quoted

if TYPE_CHECKING:
    from truehand.agent.deciders.skills.skill import SkillStep

app = typer.Typer(help="List, show and delete the skills learned from verified runs.", no_args_is_help=True)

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
        output.say("No skills yet. A run that a model does, and that is verified, becomes one.")


@app.command()
def show(skill_id: SkillId, as_json: AsJson = False) -> None:
    """The steps of one skill."""
    from truehand.agent.deciders.skills import store

    skill = store.load(skill_id)
    if as_json:
        output.say_json({"id": skill_id} | skill.model_dump(mode="json"))
        return
    output.say(f"{skill.title}\nLearned {skill.learned}")
    for number, step in enumerate(skill.steps, 1):
        output.say(f"{number:>3}. {_line(step)}")


@app.command()
def delete(skill_id: SkillId) -> None:
    """Forget a skill. A model does its task the next time."""
    from truehand.agent.deciders.skills import store

    store.delete(skill_id)
    output.say(f"Deleted {skill_id}.")


def _line(step: "SkillStep") -> str:
    parts: list[str] = [step.tool]
    if step.target:
        parts.append(f"{step.target.role} {quoted(step.target.name)}")
        parts += [f"beside {quoted(step.target.beside)}"] if step.target.beside else []
    if step.args:
        parts.append(json.dumps(step.args, ensure_ascii=False))
    if step.window:
        parts.append(f"in {quoted(step.window.title or step.window.app)}")
    return " ".join(parts)
