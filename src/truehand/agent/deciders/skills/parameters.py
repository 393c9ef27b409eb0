"""Which of a task's quoted values a skill may vary."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from truehand.agent.deciders.skills import templates
from truehand.agent.deciders.skills.skill import KeptCheck, Skill, SkillStep
from truehand.desktop.conditions import Check
from truehand.nodes import FIELD_ROLES, MENU_ROLES
from truehand.safety.secrets import Secrets

COMMAND_ROLES = FIELD_ROLES | MENU_ROLES | {"button"}
"""Their names belong to the app, where those of rows and links may be its data."""


def generalise(
    wording: templates.Wording, steps: Sequence[SkillStep], after: int, secrets: Secrets, proof: Sequence[Check] = ()
) -> Skill | None:
    """Makes the quoted values parameters where that is safe. None if the skill would hold a secret."""
    values = dict(enumerate(wording.values, 1))
    free = {number: value for number, value in values.items() if _is_parameter(value, wording.values, steps)}
    skill = Skill(
        task=wording.template,
        fixed={number: value for number, value in values.items() if number not in free},
        after=after,
        steps=tuple(step.with_texts(lambda text: templates.make(text, free)) for step in steps),
        proof=tuple(
            KeptCheck(
                kind=check.kind, value=templates.make(check.value, free), target=templates.make(check.target, free)
            )
            for check in proof
        ),
        learned=datetime.now(UTC).isoformat(timespec="seconds"),
    )
    kept = [skill.task, *(text for step in skill.steps for text in step.templates)]
    kept += [text for check in skill.proof for text in (check.value, check.target)]
    texts = [*(templates.fill(text, ["\0"] * len(values)) for text in kept), *skill.fixed.values()]
    texts += [step.question for step in skill.steps]
    return None if secrets.occur_in(texts) else skill


def _is_parameter(value: str, values: Sequence[str], steps: Sequence[SkillStep]) -> bool:
    def is_in(text: object) -> bool:
        return bool(templates.places(templates.make(str(text), {1: value})))

    if values.count(value) > 1 or not value.strip() or re.search(r"[\t\r\n]", value):
        return False
    typed = [str(step.args["text"]) for step in steps if "text" in step.args]
    typed += [str(step.args["value"]) for step in steps if step.tool == "set_value"]
    addresses = [step.args["url"] for step in steps if "url" in step.args]
    # That 70 is a part of 7001 means nothing, if the task gives 7001 too.
    others = {number: other for number, other in enumerate(values, 1) if other != value}
    rests = [templates.fill(templates.make(text, others), ["\0"] * len(values)) for text in typed if not is_in(text)]
    if any(value.casefold() in rest.casefold() for rest in rests):
        return False  # The model reshaped it, and no template can.
    if any(is_in(address) and address != value for address in addresses):
        return False  # Another value might need escaping.
    targets = [step.target for step in steps if step.target]
    paths = [step.args["target"] for step in steps if "target" in step.args]
    if any(map(is_in, typed)):
        # Typing "Save" and then clicking Save is a coincidence: with "Delete", Delete must not be clicked.
        return not any(map(is_in, [*paths, *(target.name for target in targets if target.role in COMMAND_ROLES)]))
    named = [text for target in targets for text in (target.name, target.beside)]
    apps = [step.args[key] for step in steps for key in ("name", "file") if key in step.args]
    return any(map(is_in, [*named, *paths, *addresses, *apps]))
