"""Turns a verified run into a skill, unless a replay of it could be wrong in a way that no step would notice."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from truehand import tools
from truehand.agent.deciders.skills import controls, store, templates
from truehand.agent.deciders.skills.parameters import COMMAND_ROLES, generalise
from truehand.agent.deciders.skills.skill import Control, Place, Skill, Step
from truehand.agent.decisions import Progress, Taken
from truehand.desktop.events import Event, Sending
from truehand.desktop.session import Session
from truehand.instructions.task import parse
from truehand.nodes import CONTROL_ROLES, TOGGLE_ROLES, Node
from truehand.runs.report import Status
from truehand.safety.intent import Intent
from truehand.sight import matching
from truehand.sight.scene import CONTAINER_ROLES

_TEACHERS = ("text", "vision")
_CLICKS: dict[str, dict[str, Any]] = {
    "smart_click": {}, "mouse_click": {}, "mouse_double_click": {"count": 2}, "mouse_right_click": {"button": "right"},
}  # fmt: skip
_KEYS = ("key_press", "shortcuts_execute")
_TYPING = ("smart_type", "type_text")
_FLEETING = ("x", "y", "cell", "target", "processId", "processName", "title", "monitor", "timeout")
# What a click on these does depends on where it falls.
_POSITIONAL_ROLES = CONTAINER_ROLES | {"slider", "scrollbar", "terminal"}


class _CannotLearn(Exception):
    """A step cannot be told by role, name and window."""


class SkillRecorder:
    """Watches what each step of a run really reaches, and learns when the run has been verified."""

    def __init__(self, progress: Progress, replayed: Skill | None) -> None:
        self._progress, self._replayed = progress, replayed
        self._after = len(progress.taken)
        self._intents: dict[int, list[Intent]] = {}
        progress.session.client.listeners.append(self._hear)
        progress.at_end.append(self._learn)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Sending):
            self._intents.setdefault(len(self._progress.taken), []).append(event.intent)

    def _learn(self, status: Status) -> None:
        progress, wording = self._progress, templates.wording(self._progress.task)
        # What a person did in between is not among the steps.
        is_taught = not progress.was_helped and any(taken.decider in _TEACHERS for taken in progress.taken)
        # A replay has no answer to give.
        if status != "verified" or not is_taught or wording is None or parse(progress.task).question:
            return
        try:
            steps = list(self._steps())
        except _CannotLearn:
            return
        if not any(tools.find(step.tool).effect != "reads" for step in steps):
            return
        skill = generalise(wording, steps, self._after, progress.session.secrets)
        if skill:
            store.save(skill)
            if self._replayed and self._replayed.id != skill.id:
                store.delete(self._replayed.id)

    def _steps(self) -> Iterator[Step]:
        progress = self._progress
        seen = ""
        for number, taken in list(enumerate(progress.taken))[self._after :]:
            intents, tool = self._intents.get(number, []), taken.act.tool
            seen += "\n".join(f"{node.name}\n{node.value or ''}" for intent in intents[:1] for node in intent.around)
            if taken.result.code or (tools.find(tool).effect == "reads" and tool not in ("wait", "wait_for")):
                seen += taken.result.text
                continue
            if tool in _TYPING and _is_from_screen(str(taken.act.args["text"]), progress.task, seen):
                raise _CannotLearn
            try:
                yield _step(taken, intents, progress.session)
            except _CannotLearn:
                if not (taken.result.outcome and taken.result.outcome.status == "unchanged"):
                    raise


def _step(taken: Taken, intents: Sequence[Intent], session: Session) -> Step:
    """With its texts still plain."""
    tool, outcome = taken.act.tool, taken.result.outcome
    checked = tools.find(tool).validate(taken.act.args)
    given = {name: checked[name] for name in taken.act.args if checked[name] is not None}
    written = str(given.get("target", ""))
    step: dict[str, Any] = {"tool": tool, "args": given, "question": taken.act.question}
    if tool in ("open_app", "navigate_browser", "wait", "wait_for") and not matching.is_id(written):
        return Step(**step)
    # Scrolling to a target, or focusing its window, may come before the act itself.
    intent = next((intent for intent in intents if intent.verb not in ("move", "window")), next(iter(intents), None))
    if outcome is None or intent is None or not intent.windows:
        raise _CannotLearn
    window = intent.windows[0]
    step |= {
        "tool": "smart_click" if tool in _CLICKS else "smart_type" if tool in _TYPING else tool,
        "args": {name: value for name, value in given.items() if name not in _FLEETING} | _CLICKS.get(tool, {}),
        "window": Place(app=window.app, kind=window.kind, title=window.title),
        "outcome": outcome.status,
    }
    if (tool in _CLICKS or tool == "mouse_hover") and (element := outcome.target):
        if element.role in TOGGLE_ROLES and tool in _CLICKS:
            step["leaves_checked"] = "radio" in element.role or "checked" not in element.states
        is_words = element.role == "text" and written and not matching.is_id(written)
        if is_words or len(matching.menu_path(written)) > 1:
            # A menu path, or some words of a line, are best found again as they were found.
            step["args"]["target"] = written
        else:
            step["target"] = _pointed_at(element.id, intents[-1])
    elif tool in _TYPING and written and intent.controls:
        step["target"] = _described(intent.controls[0], intent)
    elif tool in _KEYS or (tool in _TYPING and not written):
        holders = (node for node in intent.controls if node.role in COMMAND_ROLES)
        step["focus"] = next((Control(role=node.role, name=controls.name_of(node)) for node in holders), None)
    elif tool == "mouse_scroll" and outcome.point:
        x, y, width, height = session.viewport().box_to_image(window.box)
        step["within"] = (round((outcome.point[0] - x) / width, 2), round((outcome.point[1] - y) / height, 2))
    elif tool != "focus_window":
        raise _CannotLearn
    return Step(**step)


def _pointed_at(node_id: str, intent: Intent) -> Control:
    node = next((node for node in (*intent.controls, *intent.around) if node.id == node_id), None)
    if node is None or node.role in _POSITIONAL_ROLES or not (controls.name_of(node) or node.role in CONTROL_ROLES):
        raise _CannotLearn
    return _described(node, intent)


def _described(node: Node, intent: Intent) -> Control:
    control = controls.describe(node, [other for other in intent.around if other.window == node.window])
    if control is None:
        raise _CannotLearn
    return control


def _is_from_screen(text: str, task: str, seen: str) -> bool:
    """Text that was copied or worked out would be stale the next time."""
    own = set(re.findall(r"\w+", task.casefold()))
    foreign = [word for word in re.findall(r"\w+", text.casefold()) if word not in own]
    return bool(foreign) and (text.strip() in seen or any(word.isdigit() for word in foreign))
