"""Replays a skill, checking the screen before each step and the outcome after it."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from truehand.agent.deciders.skills import controls, templates
from truehand.agent.deciders.skills.skill import Control, Place, Setting, Skill, SkillStep
from truehand.agent.decisions import Act, Decision, Done, Pass, Progress
from truehand.desktop import conditions
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.geometry import Point
from truehand.names import quoted
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.sight import stack

_STEP_TIMEOUT = 3.0
_STRENGTH = {"unchanged": 0, "changed": 1, "confirmed": 2}


class _Mismatch(Exception):
    """The screen is not as it was when the skill was learned."""


class Replay:
    name = "skill"

    def __init__(self, skill: Skill, values: Sequence[str]) -> None:
        self._id = skill.id
        self.proof = skill.checks(values)
        self._steps = [step.with_texts(lambda text: templates.fill(text, values)) for step in skill.steps]
        self._decisions: Iterator[Decision] | None = None

    def decide(self, progress: Progress) -> Decision:
        self._decisions = self._decisions or self._work(progress)
        return next(self._decisions)

    def _work(self, progress: Progress) -> Iterator[Decision]:
        for number, step in enumerate(self._steps, 1):
            later = tuple(map(_planned, self._steps[number:])) if progress.dry_run else ()
            fills_fields = [_fills_a_field(each) for each in self._steps[number - 1 : number + 1]] == [True, True]
            try:
                # Before the first step nothing is on its way, so there is nothing to wait for.
                for act in _acts(step, progress.session, _STEP_TIMEOUT if progress.taken else 0):
                    shown = _planned(step) if progress.dry_run and act.tool == step.tool else act
                    yield replace(shown, later=later, more_follows=fills_fields and act.tool == step.tool)
                    _check_outcome(step, act, progress)
            except _Mismatch as mismatch:
                yield Pass(f"The learned skill {self._id} stopped at its step {number}: {mismatch}")
        yield Done()
        yield Pass(f"The learned skill {self._id} ran to its end, but that did not do the task.")


def _fills_a_field(step: SkillStep) -> bool:
    return step.tool in ("set_value", "smart_type") and step.target is not None and step.target.role == "textbox"


def _planned(step: SkillStep) -> Act:
    control = step.target or (step.focus if step.tool == "smart_type" else None)
    return Act(step.tool, dict(step.args) | ({"target": control.name or control.role} if control else {}))


def _acts(step: SkillStep, session: Session, timeout: float) -> Iterator[Act]:
    args: dict[str, Any] = dict(step.args)
    if step.window is None:
        yield Act(step.tool, args, question=step.question)
        return
    window = _window(step.window, session, timeout)
    if step.tool == "focus_window" or not (window.active or window.kind not in ("normal", "dialog")):
        yield Act("focus_window", {"title": window.title} | ({"processId": window.pid} if window.pid else {}))
        if step.tool == "focus_window":
            return
        if not any(other.id == window.id and other.active for other in session.sight.windows()):
            raise _Mismatch(f"a dialog is in the way of {quoted(window.title)}.")
    yield from _restore(step.settings, window, session)
    if step.focus:
        _require_focus(step.focus, session, timeout)
    if step.within:
        box, (across, down) = window.box, step.within
        args |= _position(Point(box.x + int(across * box.width), box.y + int(down * box.height)), session)
    if step.target:
        node, shows = _node(step.target, window, session, timeout)
        if step.leaves_checked == ("checked" in node.states):
            return
        if step.tool == "mouse_hover" or args.get("modifiers"):
            args |= _position(node.box.center, session)
        else:
            args["target"] = node.id if shows else node.name
    elif step.leaves_checked is not None and _is_checked(args["target"], session) == step.leaves_checked:
        return
    elif "target" in args and window.pid:
        args["processId"] = window.pid
    yield Act("mouse_click" if step.tool == "smart_click" and "x" in args else step.tool, args, question=step.question)


def _restore(settings: Sequence[Setting], window: Window, session: Session) -> Iterator[Act]:
    """A form may have kept a tick from its last use."""
    for setting in settings:
        nodes = session.sight.look(lambda windows: [w for w in windows if w.id == window.id]).nodes
        for node in controls.matching(setting.control, nodes):
            if controls.state_of(node) == setting.state or (node.role == "radio" and not setting.state):
                continue
            if not setting.is_asked_for:
                raise _Mismatch(f"{node.role} {quoted(node.name)} is not as it was when the skill was learned.")
            is_list = isinstance(setting.state, str)
            yield (
                Act("set_value", {"target": node.id, "value": setting.state})
                if is_list
                else Act("smart_click", {"target": node.id})
            )


def _check_outcome(step: SkillStep, act: Act, progress: Progress) -> None:
    result = progress.taken[-1].result
    is_detour = act.tool != step.tool and act.tool != "mouse_click"
    # Which other clicks can be read back depends on what had the focus.
    least = (
        step.outcome
        if step.tool in ("smart_type", "set_value")
        else min(step.outcome, "changed", key=_STRENGTH.__getitem__)
    )
    if (
        result.code
        or (act.tool == "set_value" and result.is_doubtful)
        or (result.outcome and not is_detour and _STRENGTH[result.outcome.status] < _STRENGTH[least])
    ):
        raise _Mismatch(result.bare_text.partition("\n")[0])


def _window(place: Place, session: Session, timeout: float) -> Window:
    def alike() -> list[Window]:
        return [window for window in session.sight.windows() if controls.is_place(window, place)]

    found = session.poll(alike, timeout)
    chosen = [window for window in found if window.active] or (found[:1] if place.kind == "popup" else found)
    if len(chosen) != 1:
        raise _Mismatch(f"there is {'more than one' if found else 'no'} window {quoted(place.title or place.app)}.")
    return chosen[0]


def _node(control: Control, window: Window, session: Session, timeout: float) -> tuple[Node, bool]:
    """The control, and whether it is in view."""

    def showing(thorough: bool = False) -> list[Node]:
        scene = session.sight.look(
            lambda windows: [w for w in windows if w.id == window.id or w in stack.front(windows)], thorough=thorough
        )
        return controls.matching(control, scene.nodes_in(window))

    found = showing()
    if not found and len(hidden := controls.matching(control, session.platform.accessibility.offscreen(window))) == 1:
        return hidden[0], False
    found = found or session.poll(showing, timeout, interval=0.05) or showing(thorough=True)
    if len(found) != 1:
        raise _Mismatch(f"there is {'more than one' if found else 'no'} {control.role} {quoted(control.name)}.")
    return found[0], True


def _require_focus(control: Control, session: Session, timeout: float) -> None:
    def has_focus() -> bool:
        node = session.sight.look(stack.front).focused
        return node is not None and controls.is_control(node, control)

    if not session.poll(has_focus, timeout, interval=0.05):
        raise _Mismatch(f"{control.role} {quoted(control.name)} does not have the focus.")


def _is_checked(target: str, session: Session) -> bool | None:
    # If the command is gone, the click will say so.
    with contextlib.suppress(TruehandError):
        return conditions.is_checked(session, target)
    return None


def _position(point: Point, session: Session) -> dict[str, float]:
    return dict(zip("xy", session.viewport().to_image(point), strict=True))
