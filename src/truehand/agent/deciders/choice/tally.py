"""Counts a step's votes. Any answer that is missing, was not offered or is too doubtful stops the run."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from truehand.agent.decisions import Act, Done, GiveUp, Progress
from truehand.errors import TruehandError
from truehand.models.choice import NONE, Ballot, Chooser, Question, Vote
from truehand.names import quoted
from truehand.runs.report import Alternative

FOR_INPUT = 0.5
"""The confidence needed to click, type, press Enter or paste."""
FOR_HARMLESS = 0.25
_RUNNERS_UP = 3

_Decision = TypeVar("_Decision", Act, Done, GiveUp)


class Unsure(Exception):
    """Says what was in doubt."""


class Tally:
    def __init__(self, chooser: Chooser, progress: Progress) -> None:
        self._chooser, self._progress = chooser, progress
        self._questions: dict[str, Question] = {}
        self._votes: dict[str, Vote] = {}
        self._record: list[Alternative] = []

    def ask(self, ballot: Ballot) -> None:
        try:
            votes, usage = self._chooser.ask(ballot, self._progress.session.checkpoint)
        except TruehandError as error:
            if "usage" in error.data:
                self._progress.spend(error.data["usage"])
            raise
        self._progress.spend(usage)
        self._questions, self._votes = dict(ballot.questions), dict(votes)

    def vote(self, name: str) -> Vote:
        vote = self._votes.get(name)
        if vote is None or not (vote.confidence is None or 0 <= vote.confidence <= 1):
            raise Unsure(f"the chooser gave no usable answer about the {name}")
        return vote

    def choice(self, name: str, least: float | Callable[[str], float]) -> str:
        """The label chosen. `least` may depend on it."""
        vote = self.vote(name)
        shown = {option.label: option.description or option.label for option in self._questions[name].options}
        if vote.label not in shown:
            raise Unsure(f"the chooser answered {quoted(vote.label, 60)}, which was not offered as the {name}")
        if name == "action":
            shown = {label: label for label in shown}
        rivals = _runners_up(name, vote, shown)
        try:
            self.require(name, shown[vote.label], vote.confidence, least(vote.label) if callable(least) else least)
        finally:
            self._record += rivals
        if vote.label == NONE:
            nearest = f"; the nearest is {rivals[0].option}" if rivals else ""
            raise Unsure(f"no {name} on offer fits the task{nearest}")
        return vote.label

    def require(self, name: str, option: str, confidence: float | None, least: float) -> None:
        self._record.append(Alternative(name, option, round(confidence or 0.0, 4), chosen=True))
        if (confidence or 0.0) < least:
            told = "no confidence" if confidence is None else f"a confidence of {confidence:.2f}"
            raise Unsure(f"the {name} ({option}) has {told}, and {least} is needed")

    def sign(self, decision: _Decision) -> _Decision:
        """A step is as sure as its weakest answer."""
        weakest = min((entry.confidence for entry in self._record if entry.chosen), default=0.0)
        return replace(decision, confidence=weakest, alternatives=tuple(self._record))

    def stop(self, doubt: Unsure) -> GiveUp:
        return self.sign(GiveUp(f"Stopped rather than guess: {doubt}.", status="unsure"))


def _runners_up(name: str, vote: Vote, shown: Mapping[str, str]) -> list[Alternative]:
    others = [(chance, label) for label, chance in vote.rivals.items() if label in shown and 0 <= chance <= 1]
    ranked = [(chance, label) for chance, label in sorted(others, reverse=True) if label != vote.label]
    return [Alternative(name, shown[label], round(chance, 4)) for chance, label in ranked[:_RUNNERS_UP]]
