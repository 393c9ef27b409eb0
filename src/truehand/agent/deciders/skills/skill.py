"""A skill as it is stored. A step's names and texts are templates, and nothing in it is a pixel or an id.

A field may be added, with a default. Any other change needs a new FORMAT, and a migration with a test.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from truehand.agent.deciders.skills import templates
from truehand.desktop.conditions import KINDS, Check

FORMAT = 1
_TEXT_ARGUMENTS = ("text", "url", "name", "value", "target", "file")

Tool = Literal[
    "smart_click", "smart_type", "key_press", "shortcuts_execute", "mouse_hover", "mouse_scroll", "focus_window",
    "open_app", "navigate_browser", "wait_for", "wait", "set_value",
]  # fmt: skip


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True)


class Place(_Stored):
    """A window."""

    app: str
    kind: str
    title: str


class Control(_Stored):
    role: str
    name: str
    beside: str = ""
    """The name next to it, where several have the same role and name."""


class Setting(_Stored):
    """A tick or a list that was already right when the skill was learned, so that no step touches it."""

    control: Control
    state: bool | str
    is_asked_for: bool = False
    """The task speaks of it, so a replay sets it. Any other that differs stops the replay."""


class KeptCheck(_Stored):
    kind: str
    value: str
    target: str = ""


class SkillStep(_Stored):
    tool: Tool
    args: dict[str, str | int | float | bool | list[str]] = {}
    window: Place | None = None
    target: Control | None = None
    focus: Control | None = None
    """The control that must have the keys."""
    within: tuple[float, float] | None = None
    """Where to scroll, as shares of the window's width and height."""
    leaves_checked: bool | None = None
    """For a click on a check box, which is not clicked if it is already so."""
    settings: tuple[Setting, ...] = ()
    """For a step that sends a form."""
    outcome: Literal["confirmed", "changed", "unchanged"] = "unchanged"
    """The least that the step must achieve."""
    question: str = ""
    """What a person had to approve, and must again."""

    @property
    def templates(self) -> list[str]:
        controls = [control for control in (self.target, self.focus) if control]
        return [
            *(str(value) for name, value in self.args.items() if name in _TEXT_ARGUMENTS),
            *(text for control in controls for text in (control.name, control.beside)),
            *([self.window.title] if self.window else []),
        ]

    def with_texts(self, change: Callable[[str], str]) -> "SkillStep":
        def control(old: Control | None) -> Control | None:
            return old and Control(role=old.role, name=change(old.name), beside=change(old.beside))

        args = {
            name: change(value) if name in _TEXT_ARGUMENTS and isinstance(value, str) else value
            for name, value in self.args.items()
        }
        window = self.window and self.window.model_copy(update={"title": change(self.window.title)})
        return self.model_copy(
            update={"args": args, "window": window, "target": control(self.target), "focus": control(self.focus)}
        )


class Skill(_Stored):
    format: int = FORMAT
    task: str
    fixed: dict[int, str] = {}
    """Quoted values that are no parameters: a task must have just these."""
    after: int = 0
    """How many steps the script had taken before the first of these."""
    steps: tuple[SkillStep, ...]
    proof: tuple[KeptCheck, ...] = ()
    """What code checks after a replay. If there is none, a model judges it."""
    learned: str
    """ISO 8601, in UTC."""
    is_recorded: bool = False
    """A person showed it, so no model's run replaces it."""

    @property
    def id(self) -> str:
        return hashlib.sha256(json.dumps([self.task.casefold(), self.fixed, self.after]).encode()).hexdigest()[:10]

    @property
    def title(self) -> str:
        numbers = range(1, len(templates.places(self.task)) + 1)
        return templates.fill(self.task, [self.fixed.get(number, f"{{{number}}}") for number in numbers])

    def checks(self, values: Sequence[str]) -> tuple[Check, ...]:
        """Its proof, for a task with these quoted values. That an empty one shows somewhere cannot be checked."""
        filled = (
            (kept.kind, templates.fill(kept.value, values), templates.fill(kept.target, values)) for kept in self.proof
        )
        return tuple(Check(*fields) for fields in filled if fields[1].strip() or KINDS[fields[0]].may_be_empty)

    def only_fills_a_field(self, number: int) -> bool:
        """Whether that parameter is nothing but the whole value of named fields, so that any text will do for it."""
        return all(
            step.tool in ("set_value", "smart_type")
            and (step.target or step.args.get("target"))
            and [text for text in step.templates if number in templates.places(text)] == [f"{{{number}}}"]
            and f"{{{number}}}" in (step.args.get("value"), step.args.get("text"))
            for step in self.steps
            if any(number in templates.places(text) for text in step.templates)
        )

    @model_validator(mode="after")
    def _places_exist(self) -> Self:
        given = templates.places(self.task)
        used = {place for step in self.steps for text in step.templates for place in templates.places(text)}
        used |= {place for kept in self.proof for place in templates.places(f"{kept.value} {kept.target}")}
        if given != set(range(1, len(given) + 1)) or not used | self.fixed.keys() <= given:
            raise ValueError("it refers to a value that its task does not have")
        return self
