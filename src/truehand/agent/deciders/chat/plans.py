"""One call of the model's, as the steps that carry it out and the answer that it gets."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from truehand import tools
from truehand.agent.deciders.chat.forms import ASK_PERSON, SCREENSHOT, Form
from truehand.agent.deciders.chat.native import NativeTranslator
from truehand.agent.decisions import Act, AskPerson, Decision, Done, GiveUp, Pass, Taken
from truehand.errors import TruehandError
from truehand.geometry import Viewport
from truehand.models.conversation import COMPUTER, Call
from truehand.names import quoted
from truehand.tools import Tool


@dataclass(eq=False)
class Plan:
    call: Call
    waiting: deque[Decision] = field(default_factory=deque)
    told: list[Taken | str] = field(default_factory=list)
    """The steps that were run, and our own words, in order."""
    failed: bool = False

    @property
    def taken(self) -> list[Taken]:
        return [each for each in self.told if isinstance(each, Taken)]

    def fail(self, why: Taken | str) -> None:
        self.told.append(why)
        self.waiting.clear()
        self.failed = True


def plan_for(call: Call, form: Form, native: NativeTranslator, viewport: Viewport) -> Plan:
    """A call that is at fault anywhere does nothing at all."""
    plan = Plan(call)
    try:
        if call.fault:
            raise call.fault
        if call.tool == COMPUTER and form.is_native:
            _add_native(plan, native)
        else:
            plan.waiting += _decisions(call.tool, call.args, form, viewport)
    except TruehandError as error:
        plan.told.clear()
        plan.fail(f"{error.code}: {error} Nothing was done.")
    return plan


def _add_native(plan: Plan, native: NativeTranslator) -> None:
    meanings = native.translate(plan.call.actions)
    plan.told += dict.fromkeys(meaning for meaning in meanings if isinstance(meaning, str))
    acts = [meaning for meaning in meanings if isinstance(meaning, Act)]
    for act in acts:
        tools.find(act.tool).validate(act.args)
    if reason := plan.call.confirmation:
        # Even a call that sends nothing yet, such as the press that begins a drag, must be put to a person.
        first, *rest = acts or [Act(SCREENSHOT, {})]
        question = f"The model's vendor wants a person to approve {first.tool}: {quoted(reason, 300)}."
        acts = [replace(first, question=question), *rest]
    plan.waiting += acts


def _decisions(name: str, args: dict[str, Any], form: Form, viewport: Viewport) -> list[Decision]:
    if name == "done":
        return [Done(str(args.get("summary") or ""))]
    if name == "give_up":
        return [GiveUp(f"The model gave up: {args.get('reason') or 'it gave no reason.'}")]
    if name == ASK_PERSON.name:
        return [AskPerson(str(args.get("reason") or "It gave no reason."))]
    if name not in tools.offered():
        known = ", ".join(tool.name for tool in form.tools())
        raise TruehandError("not_found", f"There is no tool {name[:60]!r}. The tools are: {known}.")
    tool = tools.find(name)
    if tool.kind == "picture" and not form.sees:
        if not form.can_hand_over:
            raise TruehandError("unavailable", "No model here can see images. Work from the list of elements.")
        return [Pass("The list of elements did not show what the text model needed.")]
    if tool.kind == "sequence" and "steps" in tool.parameters["properties"]:
        return _batch_decisions(tool, args, form, viewport)
    act = form.pointing.act(tool, args, viewport)
    tool.validate(act.args)
    return [act]


def _batch_decisions(batch: Tool, args: Mapping[str, Any], form: Form, viewport: Viewport) -> list[Decision]:
    """A batch is taken apart, so that each step has its line and picture in the report, and `done` can be one."""
    values = batch.validate(args)
    steps = values["steps"]
    parts = [(step, part) for step in steps for part in _decisions(step.tool, step.args or {}, form, viewport)]
    if not any(step.optional or _holds(part) for step, part in parts):
        decisions = [part for _, part in parts]
        last = next((part for part in reversed(decisions) if isinstance(part, Act)), None)
        if last and "picture" in args and "picture" in tools.find(last.tool).parameters["properties"]:
            last.args["picture"] = args["picture"]
        return decisions
    # Only a batch can skip a step, or keep a key down from one step to the next.
    inner = [
        {"tool": act.tool, "args": act.args, "optional": step.optional} for step, act in parts if isinstance(act, Act)
    ]
    return [Act(batch.name, {**args, "steps": inner}), *(part for _, part in parts if not isinstance(part, Act))]


def _holds(decision: Decision) -> bool:
    return isinstance(decision, Act) and tools.find(decision.tool).kind == "hold"
