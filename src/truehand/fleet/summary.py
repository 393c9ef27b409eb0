"""Where each task of a file stands, and the one exit status that says it for all."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from truehand.errors import TruehandError
from truehand.fleet.taskfile import Task
from truehand.runs import store
from truehand.runs.ledger import Entry
from truehand.runs.report import EXIT_CODES

PENDING = "pending"
_MILDEST_FIRST = ("verified", "unverified", "unsure", "needs_approval")


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    line: int
    task: str
    expect: tuple[str, ...]
    status: str = PENDING
    skipped: bool = False
    """Its status is that of an earlier fleet."""
    run: str | None = None
    message: str = ""
    answer: str = ""
    seconds: float = 0.0
    cost_usd: float = 0.0


def standing(task: Task, entry: Entry | None, *, is_new: bool) -> Standing:
    found = Standing(line=task.line, task=task.text, expect=tuple(check.written for check in task.expect))
    if entry is None:
        return found
    found = replace(found, status=entry.status, skipped=not is_new, run=entry.run)
    if entry.run is None:
        return replace(found, message="Its worker ended before the task began.")
    with suppress(TruehandError):  # The user may have thrown the report away.
        report = store.load(entry.run)
        found = replace(
            found, message=report.message, answer=report.answer, seconds=report.seconds, cost_usd=report.cost_usd
        )
    return found


def exit_status(standings: Iterable[Standing]) -> int:
    """That of the worst task."""
    statuses = {each.status for each in standings}
    if statuses - set(_MILDEST_FIRST):
        return EXIT_CODES["failed"]
    return EXIT_CODES[max(statuses, key=_MILDEST_FIRST.index)]
