"""A skill in words for a person, and the skill that a task's words nearly match."""

import contextlib
import json

from rapidfuzz import fuzz

from truehand.agent.deciders.skills import store, templates
from truehand.agent.deciders.skills.skill import Skill, SkillStep
from truehand.errors import TruehandError
from truehand.names import quoted

_NEAR = 75


def lines(skill: Skill) -> list[str]:
    checks = [f"{kept.kind}{f':{kept.target}' if kept.target else ''}={kept.value}" for kept in skill.proof]
    steps = [f"{number:>3}. {step_line(step)}" for number, step in enumerate(skill.steps, 1)]
    return steps + [f"Proof: {check}" for check in checks]


def step_line(step: SkillStep) -> str:
    parts: list[str] = [step.tool]
    if step.target:
        parts.append(f"{step.target.role} {quoted(step.target.name)}")
        parts += [f"beside {quoted(step.target.beside)}"] if step.target.beside else []
    if step.args:
        parts.append(json.dumps(step.args, ensure_ascii=False).replace("{{", "{"))
    if step.window:
        parts.append(f"in {quoted(step.window.title or step.window.app)}")
    return " ".join(parts)


def near_miss(task: str) -> str:
    """A sentence that names the skill which the task may have meant, or nothing. That skill is never run."""
    wording = templates.wording(task)
    skills = []
    for skill_id in store.ids() if wording else ():
        with contextlib.suppress(TruehandError):
            skills.append(store.load(skill_id))

    def likeness(skill: Skill) -> float:
        assert wording
        # A task may have left out the quotes around its values.
        bare = templates.fill(skill.task, [""] * len(templates.places(skill.task))).replace('""', "")
        unquoted = fuzz.token_set_ratio(bare, task, processor=str.casefold) if len(bare.split()) > 2 else 0
        return max(fuzz.ratio(skill.task, wording.template, processor=str.casefold), unquoted - 15)

    best = max(skills, key=likeness, default=None)
    if best is None or likeness(best) < _NEAR:
        return ""
    return f"The skill {best.id} is for nearly these words: {best.title}. Only quoted values may differ."
