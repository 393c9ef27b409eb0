"""What `batch` and `run_script` share: many steps in one turn, with nobody else's input between them, told briefly."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from truehand.desktop import holding
from truehand.desktop.session import Session
from truehand.desktop.settle import await_quiet
from truehand.errors import TruehandError
from truehand.tools import registry, results
from truehand.tools.registry import Tool
from truehand.tools.results import Result

_NOT_THERE = ("not_found", "timeout")
_LASTING_NEWS = ("opened:", "closed:", "saved:")
_EVERY_STEP = 50
"""Up to this many steps are all told. Of more, only those with news."""
_MOST_WITH_NEWS = 20
_NEAREST = 2
"""Of the names that a skipped step lists: one of them may be what was meant."""


class Taken(NamedTuple):
    tool: str
    result: Result
    is_skipped: bool = False


def step_tool(session: Session, name: str) -> Tool:
    chosen = registry.find(name, session.settings.tools)
    if chosen.kind in ("sequence", "task"):
        raise TruehandError("bad_arguments", f"{name} cannot be a step of a batch or a script.")
    return chosen


@contextmanager
def steps_of(session: Session) -> Iterator["Steps"]:
    """Holds the input throughout, and at the end lets go of whatever `hold` left down."""
    with session.holding_input(), holding.allowed(session) as inside:
        steps = Steps(inside)
        yield steps
        steps.settle()


class Steps:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.taken: list[Taken] = []
        self._is_settled = True

    def call(self, name: str, args: object, *, optional: bool = False, then: str | None = None) -> Taken:
        """An `optional` step whose target does not appear is skipped. Any other fault is in the result's code.

        `then` is the next step's tool, or empty after the last. Where that is not known, a loop is taken to go on.
        """
        if then is None:
            then = name if self.taken and self.taken[-1].tool == name else ""
        if not _sends_keys(step_tool(self._session, name)):
            self.settle()
        more_follows = bool(then) and _sends_keys(step_tool(self._session, then))
        result = registry.call(replace(self._session, more_follows=more_follows), name, args)
        self._is_settled = not (more_follows and result.outcome and _sends_keys(step_tool(self._session, name)))
        self.taken.append(Taken(name, result, optional and result.code in _NOT_THERE and not result.sent))
        return self.taken[-1]

    def settle(self) -> None:
        """Wait for the screen, if the last step did not."""
        if not self._is_settled:
            self._is_settled = True
            # What was done must still be told. The next step meets a stop or a deadline for itself.
            with suppress(TruehandError):
                await_quiet(self._session)

    def lines(self, *, with_reads: bool = True) -> list[str]:
        """What an earlier action changed has been overtaken, but not its windows or a value that did not hold.

        Without `with_reads`, what a step only read is left out: a script prints what it wants told.
        """
        taken = self.taken
        last_action = max((index for index, step in enumerate(taken) if step.result.outcome), default=-1)
        told: list[tuple[bool, str]] = []
        windows_told: set[str] = set()
        for index, (tool, result, is_skipped) in enumerate(taken):
            headline, *rest = result.bare_text.split("\n")
            is_read = not (result.outcome or result.code)
            if is_skipped:
                headline, rest = f"skipped, as it is optional. {headline}", rest[:_NEAREST]
            elif is_read and not with_reads:
                continue
            elif index != last_action and index != len(taken) - 1 and not is_read:
                rest = [line for line in rest if line.startswith(_LASTING_NEWS) and line not in windows_told]
                # A script's loop opens the same dialog for every row.
                windows_told.update(() if with_reads else rest)
            has_news = bool(rest or result.code or result.is_doubtful) or is_read or index == last_action
            # Indented, so that a line of screen text cannot pass for a step.
            told.append((has_news, "\n ".join([f"{index + 1}. {tool}: {headline}", *rest])))
        if with_reads and len(told) <= _EVERY_STEP:
            return [text for _, text in told]
        news = [text for has_news, text in told if has_news]
        half = _MOST_WITH_NEWS // 2
        if len(news) > _MOST_WITH_NEWS:
            news[half:-half] = [f"... and {len(news) - _MOST_WITH_NEWS} more steps with news"]
        quiet = sum(not has_news for has_news, _ in told)
        return [*news, *([f"The other {quiet} actions each had an effect."] if quiet else [])]

    def result(self, text: str, data: dict[str, Any]) -> Result:
        """`text`, with the steps' outcome, their last picture, and what they left unexplained on the screen."""
        done = [step.result for step in self.taken]
        if statuses := {result.outcome.status for result in done if result.outcome}:
            data = data | {"outcome": statuses.pop() if len(statuses) == 1 else "changed"}
        since_picture = max((index for index, result in enumerate(done) if result.image), default=-1)
        return replace(
            results.quoting(text, data, has_screen_text=any(result.has_screen_text for result in done)),
            image=done[since_picture].image if since_picture >= 0 else None,
            unexplained=tuple(box for result in done[since_picture + 1 :] for box in result.unexplained),
            is_doubtful=any(result.is_doubtful for result in done),
        )


def _sends_keys(tool: Tool) -> bool:
    return tool.kind in ("key", "type")
