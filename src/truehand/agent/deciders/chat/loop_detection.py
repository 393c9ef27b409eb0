"""Notices a model that is getting nowhere, and a click that was slow rather than dead."""

import json
import math
import time
from collections import Counter
from typing import NamedTuple

from truehand import tools
from truehand.agent.decisions import Act
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.names import plain
from truehand.sight import changes, stack
from truehand.sight.scene import Scene
from truehand.tools import Result

# In turns, not steps: one turn may well hold many keys that show nothing, or the same click for each of many rows.
_WORRYING, _MOST_ALIKE, _MOST_IN_ALL, _MOST_REPEATED = 3, 5, 8, 10
_SLOW_EFFECT_SECONDS = 2.0
_SAME_SPOT = 12


class _DeadClick(NamedTuple):
    act: Act
    outcome: Outcome
    scene: Scene
    when: float


class LoopDetector:
    """Shared by a run's chat deciders, so that handing over does not start the count again."""

    def __init__(self) -> None:
        self._futile: Counter[str] = Counter()
        """The turns since the last that had an effect, by what they tried."""
        self._turns: Counter[int] = Counter()
        """How often each turn has come, with the same calls and the same results."""
        self._steps: list[tuple[Act, Result]] = []
        self._dead: _DeadClick | None = None

    @property
    def is_failing(self) -> bool:
        return self._futile.total() > 1

    @property
    def is_stuck(self) -> bool:
        return max(self._futile.values(), default=0) >= _WORRYING

    @property
    def is_hopeless(self) -> bool:
        return (
            max(self._futile.values(), default=0) >= _MOST_ALIKE
            or self._futile.total() >= _MOST_IN_ALL
            or max(self._turns.values(), default=0) >= _MOST_REPEATED
        )

    def is_overtaken(self, act: Act, session: Session) -> bool:
        """Call before each step. True if it repeats a click whose effect has come late, and would undo it."""
        if not _is_click(act):
            return False
        dead, self._dead = self._dead, None
        if dead is None or not _is_same_click(act, dead):
            return False

        def has_changed() -> bool:
            news = changes.between(dead.scene, session.sight.look_again(dead.scene))
            return news.of_windows or bool(news.nodes)

        return session.poll(has_changed, dead.when + _SLOW_EFFECT_SECONDS - time.monotonic(), interval=0.05)

    def note(self, act: Act, result: Result, session: Session) -> None:
        """Call after each step."""
        self._steps.append((act, result))
        if _had_effect(result):
            self._dead = None
        elif result.outcome and _is_click(act):
            self._dead = _DeadClick(act, result.outcome, session.sight.look(stack.front), time.monotonic())

    def end_turn(self) -> str:
        """A warning for the model, if it needs one."""
        steps, self._steps = self._steps, []
        if not steps:
            return ""
        turn = hash(tuple((_written(act), result.text, result.image) for act, result in steps))
        self._turns[turn] += 1
        if any(_had_effect(result) for _, result in steps):
            self._futile.clear()
        elif tried := next((_tried(act, result) for act, result in steps if _was_futile(act, result)), None):
            self._futile[tried] += 1
        if self.is_failing:
            return f"Your last {self._futile.total()} tries did nothing. Do not repeat them: try another way."
        is_circling = self._turns[turn] >= _WORRYING
        return "You have done that before with the same result. You are going in circles." if is_circling else ""


def _is_click(act: Act) -> bool:
    return tools.find(act.tool).kind == "click"


def _had_effect(result: Result) -> bool:
    """A batch or a script has this for its steps together, even if it then failed."""
    return result.data.get("outcome") in ("changed", "confirmed")


def _was_futile(act: Act, result: Result) -> bool:
    """A click on a coarse cell is refused with a finer grid, which is a step forward."""
    return result.data.get("outcome") == "unchanged" or bool(result.code and not (result.image and "cell" in act.args))


def _tried(act: Act, result: Result) -> str:
    """Clicks that do nothing are alike wherever they land."""
    return "click" if result.outcome and _is_click(act) else _written(act)


def _written(act: Act) -> str:
    return json.dumps([act.tool, act.args], sort_keys=True)


def _is_same_click(act: Act, dead: _DeadClick) -> bool:
    args, target, point = act.args, dead.outcome.target, dead.outcome.point
    if any(
        args.get(name, usual) != dead.act.args.get(name, usual) for name, usual in (("button", "left"), ("count", 1))
    ):
        return False
    if target and "target" in args and plain(str(args["target"])) in (target.id, plain(target.name)):
        return True
    x, y = args.get("x"), args.get("y")
    if point and isinstance(x, int | float) and isinstance(y, int | float):
        return math.dist(point, (x, y)) <= _SAME_SPOT
    return args == dead.act.args
