"""What the model is told of a turn: each call's result, in few words and few pictures."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from truehand import tools
from truehand.agent.deciders.chat.forms import SCREENSHOT, Form
from truehand.agent.deciders.chat.plans import Plan
from truehand.agent.decisions import Taken
from truehand.geometry import Viewport
from truehand.tools import Result, results

_ELEMENTS_OR_PICTURE = re.compile(
    r"[-+~]? |\.\.\. and |(focus|selected|Picture|now \w+): |moved \d|\d+ other elements moved"
)


class Answer(NamedTuple):
    plan: Plan
    text: str
    images: list[bytes]


def answers_to(plans: Sequence[Plan], form: Form, viewport: Viewport) -> list[Answer]:
    """Only the turn's last action is told in full: the look that ends the turn gives what remains of the others."""
    steps = [taken for plan in plans for taken in plan.taken]
    last = next((taken for taken in reversed(steps) if taken.result.outcome), None)
    pictured = _pictured(steps, form, viewport) if form.sees else []

    def text_of(told: Taken | str) -> str:
        if isinstance(told, str):
            return told
        is_whole = not told.result.outcome or any(told is each for each in (last, *pictured))
        text = form.pointing.tell(told.result if is_whole else _in_brief(told.result), viewport)
        # The system prompt says it once for all.
        return text.removesuffix(results.QUOTED_NOTICE).rstrip()

    def images_of(plan: Plan) -> list[bytes]:
        shown = (taken.result.image for taken in plan.taken if any(taken is each for each in pictured))
        return [image.data for image in shown if image]

    return [Answer(plan, "\n".join(map(text_of, plan.told)) or "Noted.", images_of(plan)) for plan in plans]


def lacks_picture(answers: Sequence[Answer]) -> bool:
    """Whether a step needed a picture, which later steps have made out of date."""
    steps = [taken for each in answers for taken in each.plan.taken]
    is_needed = any(taken.result.image and not _is_asked(taken) for taken in steps)
    return is_needed and not any(taken.result.image for taken in _since_acted(steps))


def _is_asked(taken: Taken) -> bool:
    return tools.find(taken.act.tool).kind == "picture" or taken.act.args.get("picture") == "always"


def _since_acted(steps: Sequence[Taken]) -> Sequence[Taken]:
    """The last action that changed something, and the steps after it."""
    statuses = [taken.result.outcome and taken.result.outcome.status for taken in steps]
    return steps[max((at for at, status in enumerate(statuses) if status in ("changed", "confirmed")), default=0) :]


def _in_brief(result: Result) -> Result:
    lines = result.bare_text.split("\n")
    return replace(result, text="\n".join(line for line in lines if not _ELEMENTS_OR_PICTURE.match(line)))


def _pictured(steps: Sequence[Taken], form: Form, viewport: Viewport) -> list[Taken]:
    """Those whose picture was asked for, and the newest that came unasked, if it is still true."""
    current = [taken for taken in _since_acted(steps) if taken.result.image]
    steps = [taken for taken in steps if taken.result.image]
    asked = list(filter(_is_asked, steps))
    if not form.pictures_every_turn:
        return [*asked, *current[-1:]]
    # Every turn ends with a screenshot anyway. But a click on a coarse cell is refused with the finer grid.
    usual = form.pointing.act(tools.find(SCREENSHOT), {}, viewport)
    finer = [taken for taken in steps if taken.result.code and "cell" in taken.act.args]
    return [taken for taken in (*asked, *finer) if (taken.act.tool, taken.act.args) != (usual.tool, usual.args)]
