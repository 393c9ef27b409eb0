"""Fixes what must be true before the first action, and tests it after a claim of done."""

from collections.abc import Callable, Sequence

from truehand.desktop import conditions
from truehand.desktop.conditions import Check
from truehand.desktop.session import Session
from truehand.runs.report import Signal, Usage, Verdict
from truehand.verifier import from_words


class Verifier:
    def __init__(self, task: str, session: Session, expect: Sequence[Check], spend: Callable[[Usage], None]) -> None:
        """Call before the first action. `spend` is told what any model call cost."""
        derived = from_words.derive(task)
        self._session = session
        self._checks = (*expect, *derived.checks)
        self._is_complete = bool(expect) or derived.is_complete

    def judge(self, answer: str) -> Verdict:
        """`answer` matters only where the task is a question."""
        findings = [(check, conditions.evaluate(self._session, check)) for check in self._checks]
        answers = [finding.holds for _, finding in findings]
        holds = False if False in answers else True if answers and all(answers) else None
        detail = "; ".join(f"{check}: {finding.detail}" for check, finding in findings if finding.holds is holds)
        signals = (Signal("task_assertions", holds, detail),)
        if holds is False:
            return Verdict(status="failed", reason=detail, signals=signals)
        if holds and self._is_complete:
            return Verdict(status="verified", reason=detail, signals=signals)
        return Verdict(
            status="unverified", reason="No check shows the task done. Give one with --expect.", signals=signals
        )
