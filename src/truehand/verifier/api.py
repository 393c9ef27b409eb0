"""Fixes what must be true before the first action, and tests it after each claim of done."""

from collections.abc import Callable, Sequence

from truehand.desktop.conditions import Check
from truehand.desktop.session import Session
from truehand.runs.report import Usage, Verdict
from truehand.verifier import from_model, remembered
from truehand.verifier.collector import EvidenceCollector
from truehand.verifier.evidence import Evidence, Suggestion
from truehand.verifier.judge import judge

_PATIENCE = 1.5
"""Seconds that a file or a page is given to catch up with the last action."""


class Verifier:
    def __init__(self, task: str, session: Session, expect: Sequence[Check], spend: Callable[[Usage], None]) -> None:
        """Call before the first action. `spend` is told what any model call cost."""
        self._task, self._session, self._spend = task, session, spend
        self._collector = collector = EvidenceCollector(task, session, expect)
        self._is_recalled = False
        if collector.plan.is_open_ended and not expect and session.settings.pipeline != "choice":
            recalled = remembered.recall(task, collector.first_screen)
            self._is_recalled = recalled is not None
            collector.adopt(recalled or self._ask_model())

    def judge(self, answer: str) -> Verdict:
        """`answer` matters only where the task is a question."""
        evidence = settled_evidence(self._collector, self._session, answer)
        verdict = judge(evidence)
        if self._is_recalled and verdict.status != "verified":
            # Checks from an earlier run may not fit this screen, so they fail nothing.
            self._is_recalled = False
            self._collector.adopt(self._ask_model())
            return self.judge(answer)
        if verdict.status == "verified" and evidence.suggestion.is_complete and not self._is_recalled:
            remembered.keep(self._task, evidence.suggestion, self._session.secrets)
        return verdict

    def _ask_model(self) -> Suggestion:
        return from_model.ask(self._task, self._collector.first_screen, self._session, self._spend)


def settled_evidence(collector: EvidenceCollector, session: Session, answer: str) -> Evidence:
    """Fresh evidence, gathered again for a short while if an assertion is false."""
    evidence: list[Evidence] = []

    def is_settled() -> bool:
        evidence[:] = [collector.collect(answer)]
        signals = {signal.name: signal.value for signal in judge(evidence[0]).signals}
        return bool(signals["new_errors"]) or signals["task_assertions"] is not False

    if not session.poll(is_settled, _PATIENCE, interval=0.1) and collector.misses_text(evidence[0]):
        return collector.collect(answer, thorough=True)
    return evidence[0]
