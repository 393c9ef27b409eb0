"""From what a demonstration meant to the steps of a skill: controls by name, and the task's values as parameters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from truehand.agent.deciders.skills import controls
from truehand.agent.deciders.skills.skill import Control, Place, Setting, SkillStep
from truehand.agent.recording.form import TICKS, Entry, Spot
from truehand.agent.recording.interpreter import Command, Meaning, Unnamed
from truehand.desktop.conditions.check import TRUTHS
from truehand.desktop.places import place_of
from truehand.errors import TruehandError
from truehand.instructions.task import Task, terms_in
from truehand.names import quoted
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.safety.secrets import PLACEHOLDER, is_secret_field

_STAND_IN = "value\ue002{}\ue002"
"""Takes the place of a value such as `yes`, or one given twice, so that it is known to belong to one control."""


@dataclass
class Password:
    name: str
    value: str | None
    """None if it was pasted."""
    place: str


@dataclass
class Draft:
    values: list[str]
    """The task's quoted values, some of them as stand-ins."""
    steps: list[SkillStep] = field(default_factory=list)
    passwords: list[Password] = field(default_factory=list)


def draft(meanings: Sequence[Meaning], task: Task, names: dict[str, str]) -> Draft:
    """`names` gives the secret that a password is to be known as. Raises `failed` if a step cannot be repeated."""
    made = Draft(list(task.values))
    meanings = _with_untouched(list(meanings), task)
    unclaimed = dict(enumerate(task.values))
    for index, meaning in enumerate(meanings):
        match meaning:
            case Unnamed(what, window):
                raise _cannot(f"{what} in {quoted(window.title or window.app)}")
            case Entry(spot, value) if (
                isinstance(value, str) and is_secret_field(spot.node) and value not in task.values
            ):
                password = Password(
                    names[value], value if meaning.is_known else None, place_of(spot.window, spot.node, spot.scene)
                )
                made.passwords.append(password)
                made.steps.append(_set(spot, _placeholder(password.name, task)))
            case Entry(spot, value, is_known):
                if not is_known:
                    raise _cannot(f"what was pasted into {quoted(spot.node.name)}")
                made.steps.append(_set(spot, _claimed(value, unclaimed, made.values, task)))
            case Command():
                made.steps += _steps_of(meaning, meanings[:index])
    return made


def suggested_name(spot: Spot) -> str:
    return re.sub(r"[^a-z0-9]+", "_", spot.node.name.casefold()).strip("_")[:40] or "password"


def _placeholder(name: str, task: Task) -> str:
    """As the task spells it, so that it is a parameter."""
    spellings = (found[0] for found in PLACEHOLDER.finditer(task.text) if found[1] == name)
    return next(spellings, f"{{secret:{name}}}")


def _claimed(value: str | bool, unclaimed: dict[int, str], values: list[str], task: Task) -> str:
    """Each of the task's values goes to the first control that was left with it."""
    fitting = (
        n
        for n, given in unclaimed.items()
        if value == (TRUTHS.get(given.casefold()) if isinstance(value, bool) else given)
    )
    index = next(fitting, None)
    if index is None:
        return str(value).lower() if isinstance(value, bool) else value
    del unclaimed[index]
    if isinstance(value, bool) or task.values.index(value) < index:
        values[index] = _STAND_IN.format(index + 1)
    return values[index]


def _with_untouched(meanings: list[Meaning], task: Task) -> list[Meaning]:
    """A list or a box that was right already is set all the same, if the task gives its value."""
    entries = [one for one in meanings if isinstance(one, Entry)]
    if not entries:
        return meanings
    left = list(task.values)
    for value in (entry.value for entry in entries):
        used = (
            given for given in left if value == (TRUTHS.get(given.casefold()) if isinstance(value, bool) else given)
        )
        if (given := next(used, None)) is not None:
            left.remove(given)
    _, window, scene = entries[-1].spot
    others = [node for node in scene.nodes_in(window) if node.name not in {entry.spot.node.name for entry in entries}]
    added: list[Meaning] = []
    for given in left:
        fitting = [node for node in others if _state_of(node) in (given, TRUTHS.get(given.casefold(), given))]
        named = [node for node in fitting if task.terms & set(terms_in(node.name))]
        if node := next(iter(named or (fitting if len(fitting) == 1 else ())), None):
            others.remove(node)
            added.append(
                Entry(Spot(node, window, scene), given if node.role not in TICKS else "checked" in node.states)
            )
    after = meanings.index(entries[-1]) + 1
    return [*meanings[:after], *added, *meanings[after:]]


def _state_of(node: Node) -> str | bool | None:
    return "checked" in node.states if node.role in TICKS else node.value if node.role == "combobox" else None


def _steps_of(command: Command, earlier: Sequence[Meaning]) -> list[SkillStep]:
    spot, steps = command.spot, []
    step: dict[str, Any] = {"tool": command.tool, "args": command.args, "window": _place(command.window)}
    if spot and command.tool == "key_press":
        # Setting a field that is already right does not give it the focus.
        steps.append(SkillStep(tool="smart_click", window=_place(command.window), target=_control(spot)))
    elif spot and spot.node.role == "text":
        step["args"] = command.args | {"target": spot.node.name}
    elif spot:
        step["target"] = _control(spot)
    if spot and earlier and isinstance(earlier[-1], Entry):
        step["settings"] = _untouched(spot, earlier)
    return [*steps, SkillStep(**step)]


def _untouched(spot: Spot, earlier: Sequence[Meaning]) -> tuple[Setting, ...]:
    """The form is to be sent with its other ticks as they were, whatever an earlier use has left."""
    touched = {one.spot.node.name for one in earlier if isinstance(one, Entry)}
    nodes = spot.scene.nodes_in(spot.window)
    ticks = (node for node in nodes if node.role in TICKS and node.handle is not None and node.name not in touched)
    described = ((controls.describe(node, nodes), node) for node in ticks)
    return tuple(
        Setting(control=control, state="checked" in node.states, is_asked_for=True)
        for control, node in described
        if control and control.name and not control.beside
    )


def _set(spot: Spot, value: str) -> SkillStep:
    return SkillStep(tool="set_value", args={"value": value}, window=_place(spot.window), target=_control(spot))


def _place(window: Window) -> Place:
    return Place(app=window.app, kind=window.kind, title=window.title)


def _control(spot: Spot) -> Control:
    control = controls.describe(spot.node, spot.scene.nodes_in(spot.window))
    if control is None:
        raise _cannot(f"the {spot.node.role} {quoted(spot.node.name)}, which only its position tells from another,")
    return control


def _cannot(what: str) -> TruehandError:
    return TruehandError(
        "failed", f"No skill was kept: {what} cannot be repeated by name. Use a menu or the keyboard for that step."
    )
