"""Notices a model that is getting nowhere, and a click that was slow rather than dead."""

import json
import math
import time
from collections import Counter
from typing import NamedTuple

from truehand.agent.decisions import Act
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.names import plain
from truehand.sight import changes, stack
from truehand.sight.scene import Scene
from truehand.tools import Result

_CLICKS = ("smart_click", "mouse_click", "mouse_double_click", "mouse_right_click")
_WORRYING, _MOST_ALIKE, _MOST_IN_ALL = 3, 5, 8
_SLOW_EFFECT_SECONDS = 2.0
_SAME_SPOT = 12


class _DeadClick(NamedTuple):
    act: Act
    outcome: Outcome
    before: Scene
    when: float


class LoopDetector:
    """Shared by a run's chat deciders, so that handing over does not start the count again."""

    def __init__(self) -> None:
        self._futile: Counter[str] = Counter()
        """Since the last action that had an effect."""
        self._this_turn: set[str] = set()
        self._seen: Counter[tuple[str, str]] = Counter()
        self._before: Scene | None = None
        self._dead: _DeadClick | None = None
        self._is_circling = False

    @property
    def is_stuck(self) -> bool:
        return max(self._futile.values(), default=0) >= _WORRYING

    @property
    def is_hopeless(self) -> bool:
        return max(self._futile.values(), default=0) >= _MOST_ALIKE or self._futile.total() >= _MOST_IN_ALL

    def end_turn(self) -> str:
        """A warning for the model, if it needs one."""
        is_circling, self._is_circling, self._this_turn = self._is_circling, False, set()
        if self._futile.total() > 1:
            return f"Your last {self._futile.total()} actions did nothing. Do not repeat them: try another way."
        return "You have done that before with the same result. You are going in circles." if is_circling else ""

    def is_overtaken(self, act: Act, session: Session) -> bool:
        """Call before each step. True if it repeats a click whose effect has come late, and would undo it."""
        if act.tool not in _CLICKS:
            return False
        dead, self._dead = self._dead, None
        if dead and _is_same_click(act, dead):

            def has_changed() -> bool:
                news = changes.between(dead.before, session.sight.look_again(dead.before))
                return news.of_windows or bool(news.nodes)

            if session.poll(has_changed, dead.when + _SLOW_EFFECT_SECONDS - time.monotonic(), interval=0.05):
                return True
        self._before = session.sight.look(stack.front)
        return False

    def note(self, act: Act, result: Result) -> None:
        outcome, what = result.outcome, json.dumps([act.tool, act.args], sort_keys=True)
        self._seen[what, result.text] += 1
        times = self._seen[what, result.text]
        self._is_circling |= times >= _WORRYING and not result.image
        if result.image and times == 1:
            # A finer grid is a step forward, though it comes as an error.
            return
        if outcome and outcome.status != "unchanged":
            self._futile.clear()
            self._dead = None
        elif outcome and act.tool in _CLICKS and self._before:
            self._futile["click"] += 1
            self._dead = _DeadClick(act, outcome, self._before, time.monotonic())
        elif (outcome or result.code) and what not in self._this_turn:
            # An arrow key pressed five times in one turn moves only the caret, and is no rut.
            self._futile[what] += 1
            self._this_turn.add(what)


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
