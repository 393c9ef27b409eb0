"""The folder of skills, and finding the one that a task asks for."""

import contextlib
import re
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from truehand import storage
from truehand.agent.deciders.skills import templates
from truehand.agent.deciders.skills.skill import FORMAT, Skill
from truehand.errors import TruehandError


class Match(NamedTuple):
    skill: Skill
    values: tuple[str, ...]


def ids() -> list[str]:
    return sorted(path.stem for path in (storage.home() / "skills").glob("*.json") if _is_id(path.stem))


def load(skill_id: str) -> Skill:
    path = _existing(skill_id)
    try:
        return Skill.model_validate(storage.read_json(path, FORMAT))
    except ValidationError as error:
        raise TruehandError("failed", f"{path} is damaged: {error.errors()[0]['msg']}.") from None


def save(skill: Skill) -> None:
    document = {"format": FORMAT} | skill.model_dump(mode="json", exclude_defaults=True)
    storage.write_json(storage.folder("skills") / f"{skill.id}.json", document)


def delete(skill_id: str) -> None:
    path = _existing(skill_id)
    try:
        path.unlink()
    except OSError as error:
        raise TruehandError("failed", f"Cannot delete {path}: {error.strerror}.") from error


def find(task: str, after: int) -> Match | None:
    """The words must be the same, since one word can turn the meaning round. Only quoted values may differ."""
    wording = templates.wording(task)
    if wording is None:
        return None
    fitting = []
    for skill_id in ids():
        # One bad file must not stop every run. `truehand skills list` names it.
        with contextlib.suppress(TruehandError):
            skill = load(skill_id)
            fitting += [skill] if skill.after == after and _fits(skill, wording) else []
    best = max(fitting, key=lambda skill: len(skill.fixed), default=None)
    return Match(best, wording.values) if best else None


def _fits(skill: Skill, wording: templates.Wording) -> bool:
    if skill.task.casefold() != wording.template.casefold():
        return False
    typed = " ".join(str(step.args.get(name, "")) for step in skill.steps for name in ("text", "url", "value"))
    words = zip(re.findall(r"\w+", skill.task), re.findall(r"\w+", wording.template), strict=False)
    if any(old != new and old in typed for old, new in words):
        return False
    return all(_takes(skill, number, value) for number, value in enumerate(wording.values, 1))


def _takes(skill: Skill, number: int, value: str) -> bool:
    if number in skill.fixed:
        return value == skill.fixed[number]
    # A tab or a newline is a key press, which would take the steps somewhere else.
    return not re.search(r"[\t\r\n]", value) and bool(value.strip() or skill.only_fills_a_field(number))


def _is_id(text: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{10}", text) is not None


def _existing(skill_id: str) -> Path:
    path = storage.home() / "skills" / f"{skill_id}.json"
    if not (_is_id(skill_id) and path.is_file()):
        raise TruehandError("not_found", f"There is no skill {skill_id[:40]!r}. `truehand skills list` names them.")
    return path
