"""Judges the recorded runs again, by the verifier and by a weighted vote over the same six signals."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.verifier.corpus import Run
from benchmarks.verifier.tasks import SET_ASIDE
from truehand.runs.report import Verdict
from truehand.verifier.judge import judge

# Clawd Cursor 0.8's weights, in hundredths. An error counts by being absent.
_WEIGHTS = {"pixel_difference": 15, "window_state": 20, "focus_change": 10, "ocr_change": 15, "task_assertions": 30}
_NO_ERROR, _PASS = 10, 60


class Scored(NamedTuple):
    run: Run
    verdict: Verdict

    @property
    def is_verified(self) -> bool:
        return self.verdict.status == "verified"

    @property
    def wins_the_vote(self) -> bool:
        """The vote is given our own assertions and error detection, so only the way of combining them differs."""
        values = {signal.name: signal.value for signal in self.verdict.signals}
        points = sum(weight for name, weight in _WEIGHTS.items() if values[name])
        return points + (0 if values["new_errors"] else _NO_ERROR) >= _PASS


def score(runs: Sequence[Run]) -> list[Scored]:
    return [Scored(run, judge(run.evidence)) for run in runs]


def table(scored: Sequence[Scored]) -> Iterator[str]:
    yield "| Runs | Tasks | Wrong, verified | Right, verified | Right, failed | Vote: wrong | Vote: right |"
    yield "|---" * 7 + "|"
    groups = {
        "all": scored,
        "used while writing": [one for one in scored if one.run.task not in SET_ASIDE],
        "set aside": [one for one in scored if one.run.task in SET_ASIDE],
    }
    for source in sorted({one.run.source for one in scored}):
        groups[f"assertions: {source}"] = [one for one in scored if one.run.source == source]
    for name, group in groups.items():
        right, wrong = ([one for one in group if one.run.is_right is truth] for truth in (True, False))
        cells = (
            _share([one.is_verified for one in wrong]),
            _share([one.is_verified for one in right]),
            _share([one.verdict.status == "failed" for one in right]),
            _share([one.wins_the_vote for one in wrong]),
            _share([one.wins_the_vote for one in right]),
        )
        yield f"| {name} | {len({one.run.task for one in group})} | {' | '.join(cells)} |"


def line(one: Scored) -> str:
    truth = "right" if one.run.is_right else "wrong"
    return f"{one.run.task}, {one.run.attempt} ({truth}): {one.verdict.status}. {one.verdict.reason}"


def _share(flags: list[bool]) -> str:
    return f"{sum(flags)}/{len(flags)} ({sum(flags) / len(flags):.0%})" if flags else "-"
