"""Turns one tool call into a step of a skill: its window and control by name, and a state where it set one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from truehand import tools
from truehand.agent.deciders.skills import controls
from truehand.agent.deciders.skills.parameters import COMMAND_ROLES
from truehand.agent.deciders.skills.skill import Control, Place, Setting, SkillStep
from truehand.desktop.events import Acted, Sending
from truehand.desktop.session import Session
from truehand.instructions.task import Task, terms_in
from truehand.nodes import CONTROL_ROLES, MENU_ROLES, TOGGLE_ROLES, Node
from truehand.safety.intent import Intent
from truehand.sight import matching
from truehand.sight.scene import CONTAINER_ROLES
from truehand.tools import Result
from truehand.vocabulary import words

_CLICKS: dict[str, dict[str, Any]] = {
    "smart_click": {}, "mouse_click": {}, "mouse_double_click": {"count": 2}, "mouse_right_click": {"button": "right"},
}  # fmt: skip
_KEYS = ("key_press", "shortcuts_execute")
_TYPING = ("smart_type", "type_text")
_FLEETING = ("x", "y", "cell", "target", "processId", "processName", "title", "monitor", "timeout", "picture")
# What a click on these does depends on where it falls.
_POSITIONAL_ROLES = CONTAINER_ROLES | {"slider", "scrollbar", "terminal"}
_TICKED_ROLES = TOGGLE_ROLES - MENU_ROLES


class CannotLearn(Exception):
    """A step cannot be told by role, name and window."""


@dataclass(frozen=True, slots=True)
class Call:
    tool: str
    args: dict[str, Any]
    result: Result
    inputs: tuple[Sending, ...]
    acted: Acted | None
    question: str = ""


def typed_by(call: Call) -> str:
    is_tick = call.tool == "set_value" and any(sent.node and sent.node.role in TOGGLE_ROLES for sent in call.inputs)
    return "" if is_tick else str(call.args.get("value" if call.tool == "set_value" else "text", ""))


def step_for(call: Call, run: Sequence[Call], task: Task, session: Session) -> SkillStep:
    """With its texts still plain. `run` is all the calls of the run."""
    tool, outcome = call.tool, call.result.outcome
    checked = tools.find(tool).validate(call.args)
    given = {name: checked[name] for name in call.args if checked.get(name) is not None and name != "picture"}
    written = str(given.get("target", ""))
    step: dict[str, Any] = {"tool": tool, "args": given, "question": call.question}
    # `set_value` finds its control by any name, and sends nothing where the value is already so.
    if tool in ("open_app", "navigate_browser", "wait", "wait_for", "set_value") and not matching.is_id(written):
        return SkillStep(**step)
    # Scrolling to a target, or focusing its window, may come before the act itself.
    intents = [sent.intent for sent in call.inputs]
    intent = next((intent for intent in intents if intent.verb not in ("move", "window")), next(iter(intents), None))
    if outcome is None or intent is None or not intent.windows:
        raise CannotLearn
    window = intent.windows[0]
    step |= {
        "tool": "smart_click" if tool in _CLICKS else "smart_type" if tool in _TYPING else tool,
        "args": {name: value for name, value in given.items() if name not in _FLEETING} | _CLICKS.get(tool, {}),
        "window": Place(app=window.app, kind=window.kind, title=window.title),
        "outcome": outcome.status,
        "settings": _settings(call, run, task),
    }
    is_path = len(matching.menu_path(written)) > 1
    if (tool in _CLICKS or given.get("key") == "space") and not is_path and (toggled := _toggled(call, intent)):
        # However it was done, by its label or by a key, the step is to leave that box so.
        state = {"target": _described(toggled, intent), "leaves_checked": "checked" in toggled.states}
        step |= {"tool": "smart_click", "args": {}} | state
    elif (tool in _CLICKS or tool == "mouse_hover") and (element := outcome.target):
        if element.role in TOGGLE_ROLES and tool in _CLICKS:
            step["leaves_checked"] = "radio" in element.role or "checked" not in element.states
        if is_path or (element.role == "text" and written and not matching.is_id(written)):
            # A menu path, or some words of a line, are best found again as they were found.
            step["args"]["target"] = written
        else:
            step["target"] = _pointed_at(element.id, intents[-1])
    elif tool in (*_TYPING, "set_value") and written and intent.controls:
        step["target"] = _described(intent.controls[0], intent)
    elif tool in _KEYS or (tool in _TYPING and not written):
        holders = (node for node in intent.controls if node.role in COMMAND_ROLES)
        step["focus"] = next((Control(role=node.role, name=controls.name_of(node)) for node in holders), None)
    elif tool == "mouse_scroll" and outcome.point:
        x, y, width, height = session.viewport().box_to_image(window.box)
        step["within"] = (round((outcome.point[0] - x) / width, 2), round((outcome.point[1] - y) / height, 2))
    elif tool != "focus_window":
        raise CannotLearn
    return SkillStep(**step)


def _toggled(call: Call, intent: Intent) -> Node | None:
    """The box that was aimed at, or whose label was, as it is afterwards."""
    was = {node.id: "checked" in node.states for node in (*intent.controls, *intent.around)}
    aimed = {name for node in intent.controls for name in (node.id, node.name) if name}
    altered = call.acted.changes.altered if call.acted else ()
    flipped = (node for node in altered if was.get(node.id) == ("checked" not in node.states))
    return next((node for node in flipped if aimed & {node.id, node.name} and node.role not in MENU_ROLES), None)


def _settings(call: Call, run: Sequence[Call], task: Task) -> tuple[Setting, ...]:
    """How the run found, and left alone, the ticks and lists of a form that this call sends."""
    last = call.inputs[-1]
    intent = last.intent
    is_enter = intent.chord.key == "enter" if intent.chord else intent.text.endswith("\n")
    if not (is_enter or (intent.verb == "click" and last.node and last.node.role == "button")):
        return ()
    sent = [one for other in run for one in other.inputs]
    touched = [one.node for one in sent if one.node]
    touched += [node for other in run if other.acted for node in other.acted.changes.altered]
    # `set_value` may have found its control already right, and sent nothing.
    named = {str(other.args.get("target", "")).casefold() for other in run}
    nodes = [
        node for node in last.scene.nodes if node.window == intent.windows[0].id and node.source == "accessibility"
    ]
    has_a_yes_or_no = any(value in words("task.truths") for value in task.values)
    settings = []
    for node in nodes:
        is_touched = node.name.casefold() in named or any(
            other.id == node.id or other.role == node.role == "radio" for other in touched
        )
        is_stated = node.role in _TICKED_ROLES or (node.role == "combobox" and "editable" not in node.states)
        if is_stated and not is_touched and node.name and (control := controls.describe(node, nodes)):
            is_asked_for = has_a_yes_or_no or bool(task.terms & set(terms_in(f"{node.name} {node.value or ''}")))
            settings += [Setting(control=control, state=controls.state_of(node), is_asked_for=is_asked_for)] * (
                not control.beside
            )
    return tuple(settings)


def _pointed_at(node_id: str, intent: Intent) -> Control:
    node = next((node for node in (*intent.controls, *intent.around) if node.id == node_id), None)
    if node is None or node.role in _POSITIONAL_ROLES or not (controls.name_of(node) or node.role in CONTROL_ROLES):
        raise CannotLearn
    return _described(node, intent)


def _described(node: Node, intent: Intent) -> Control:
    control = controls.describe(node, [other for other in intent.around if other.window == node.window])
    if control is None:
        raise CannotLearn
    return control
