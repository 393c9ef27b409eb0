"""Asks a chooser for each step: one request for the action, its target and its text together."""

import contextlib
from collections.abc import Iterator

from truehand.agent.deciders.choice.actions import ACTIONS
from truehand.agent.deciders.choice.guarantee import Guarantee
from truehand.agent.deciders.choice.step import ChoiceStep
from truehand.agent.deciders.choice.tally import Tally, Unsure
from truehand.agent.decisions import Act, Decision, Done, GiveUp, Progress
from truehand.models.choice import Chooser, Narrowed


class ChoiceDecider:
    name = "choice"

    def __init__(self, chooser: Chooser, guarantee: Guarantee) -> None:
        self._chooser, self._guarantee = chooser, guarantee
        self._rest: Iterator[Act] = iter(())
        """The calls that the last choice still needs."""

    def decide(self, progress: Progress) -> Decision:
        has_failed = bool(progress.taken and progress.taken[-1].result.code)
        if not has_failed and (act := next(self._rest, None)):
            return act
        self._rest = iter(())
        while True:
            tally = Tally(self._chooser, progress)
            try:
                with contextlib.suppress(Narrowed):
                    return self._choose(progress, tally)
            except Unsure as doubt:
                return tally.stop(doubt)

    def _choose(self, progress: Progress, tally: Tally) -> Decision:
        step = ChoiceStep(progress, self._guarantee, self._chooser.reach, tally)
        tally.ask(step.ballot)
        action = tally.choice("action", lambda label: ACTIONS[label].least)
        if action == "done":
            return tally.sign(Done())
        if action == "give_up":
            return tally.sign(GiveUp(f"The chooser ({self._chooser.name}) sees no way to do the task."))
        acts = step.acts(action)
        first = next(acts)
        if _is_looping(first, progress):
            return tally.sign(GiveUp(f"The chooser ({self._chooser.name}) keeps to a step that has no effect."))
        self._rest = map(tally.sign, acts)
        return tally.sign(first)


def _is_looping(act: Act, progress: Progress) -> bool:
    """A click that showed no effect may have had one, so only a step that surely sent nothing is tried once more."""
    same = [taken.result for taken in progress.taken[-2:] if (taken.act.tool, taken.act.args) == (act.tool, act.args)]
    if not same or same[-1] is not progress.taken[-1].result:
        return False
    return same[-1].data.get("outcome") == "unchanged" or sum(bool(result.code) for result in same) == 2
