"""Fixes what must be true before the first action, and tests it after each claim of done."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from truehand import models
from truehand.desktop.conditions import Check
from truehand.desktop.conditions.snapshot import Snapshot
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.runs.report import Usage, Verdict
from truehand.verifier import hearing, review
from truehand.verifier.evidence import Criteria, Evidence
from truehand.verifier.gathering.collector import EvidenceCollector
from truehand.verifier.gathering.waiting import settled, trouble_since
from truehand.verifier.judge import Case
from truehand.verifier.model import asking, rulings

_GO_AND_SHOW = (
    " If that is so, do not do the work again: bring it into view, answer the dialog or put it right, and call done."
)
_log = logging.getLogger(__name__)


class Verifier:
    def __init__(self, task: str, session: Session, expect: Sequence[Check], spend: Callable[[Usage], None]) -> None:
        """Call before the first action, and `close` after the last verdict. `spend` is told what a model costs."""
        self._session, self._spend = session, spend
        self._allows_a_judge = session.settings.verify != "checks" and session.settings.pipeline != "choice"
        self._collector = EvidenceCollector(task, session, expect, self._may_be_judged)
        first = self._collector.first
        self._is_open_ended = self._collector.plan.is_open_ended and not expect
        self._may_ask = self._is_open_ended or bool(first.words.question)
        self._has_a_model = False
        self._criteria: Criteria | None = None
        self._usage = Usage()
        self._fault = ""
        self.is_routine = False
        """A replay, or one row of many. Where code proves it, no model is asked."""
        self.case: Case | None = None
        """What the last verdict was made from."""

    def close(self) -> None:
        self._collector.close()

    def expect_a_model(self) -> None:
        """A model is about to decide the steps. Another conversation writes the criteria first, and may judge later."""
        self._may_ask = self._has_a_model = True
        self.adopt(())
        if self._is_open_ended:
            self._fix_criteria()

    def adopt(self, proof: Sequence[Check]) -> None:
        """The checks of a skill that is about to be replayed. They count only while no other decider takes over."""
        self.is_routine = True
        self._collector.adopt(proof)

    def judge(self, answer: str) -> Verdict:
        """`answer` matters only where the task asks for one."""
        words = self._collector.first.words
        question = words.question
        case = unheard = settled(self._collector, self._session, answer if question else "")
        needs_criteria = self._criteria or case.is_for_a_model or (case.is_proved and review.may_want_an_answer(words))
        if self._may_ask and needs_criteria and (criteria := self._fix_criteria()):
            told = answer if question or criteria.wants_answer else ""
            case = Case(replace(case.evidence, criteria=criteria, answer=told))
            case = self._ruled_on(case) if case.is_for_a_model else case
        if case.is_proved and (self._has_a_model or (review.is_needed(case.evidence) and not self.is_routine)):
            criteria = self._criteria or rulings.standard_criteria(case.evidence)
            reviewed = self._ruled_on(Case(replace(case.evidence, criteria=criteria)))
            # Masking a secret can undo a proof.
            case = reviewed if reviewed.is_proved else case
        verdict = case.verdict()
        if verdict.status == "verified" and case.evidence.rulings and (late := trouble_since(unheard, self._collector)):
            case = Case(replace(case.evidence, afterwards=late))
            verdict = case.verdict()
        self.case = case
        fault = f" No model judged it: {self._fault}" if self._fault and verdict.status == "unverified" else ""
        tokens = {"input": self._usage.input_tokens, "output": self._usage.output_tokens}
        return replace(verdict, reason=verdict.reason + fault, tokens=tokens if any(tokens.values()) else {})

    def second_chance(self, verdict: Verdict) -> Verdict | None:
        """An `unverified` verdict as the decider is told it, if there is something that it could show or mend."""
        case = self.case
        if case is None or not (verdict.basis == "model" or verdict.vetoes or case.dialog):
            return None
        return replace(verdict, reason=verdict.reason + _GO_AND_SHOW)

    @property
    def evidence(self) -> Evidence | None:
        """Of the last verdict, with secrets masked."""
        return self._session.secrets.redact(self.case.evidence) if self.case else None

    @cached_property
    def _chat(self) -> models.Chat | None:
        settings = self._session.settings
        if not self._allows_a_judge:
            return None
        seeing = models.find_chat(settings, vision=True)
        return seeing if seeing and seeing.has_vision else models.find_chat(settings)

    def _fix_criteria(self) -> Criteria | None:
        first = self._collector.first
        if self._criteria is None and not first.words.work.text:
            self._criteria = rulings.standard_criteria(first)
        if self._criteria is None and (answer := self._ask(asking.for_criteria(first))):
            self._criteria = asking.criteria_in(answer)
        return self._criteria

    def _ruled_on(self, case: Case) -> Case:
        if self._chat is None:
            return case
        # Citations are looked up in the very lines that the model was shown.
        evidence = self._session.secrets.redact(self._collector.for_a_judge(case.evidence))
        if self._chat.has_vision:
            case = hearing.ruled_on(Case(evidence), self._ask)
        # Some models turn out to take no pictures only when they are sent one.
        return case if self._chat.has_vision else hearing.ruled_on(Case(_blind(evidence)), self._ask)

    def _may_be_judged(self) -> bool:
        return self._allows_a_judge and (self._has_a_model or not self.is_routine)

    def _ask(self, request: asking.ModelRequest) -> dict[str, Any] | None:
        """None if there is no model or no usable answer. The run goes on, and the verdict says why."""
        session, usage, value = self._session, Usage(), None
        try:
            if chat := self._chat:
                prompt = session.secrets.redact(request.prompt)
                answer = chat.ask(
                    system=request.system,
                    prompt=prompt,
                    schema=request.schema,
                    images=request.images,
                    checkpoint=session.checkpoint,
                )
                usage, value, self._fault = answer.usage, answer.value, ""
        except TruehandError as error:
            session.checkpoint()
            usage, self._fault = error.data.get("usage", Usage()), error.message
            _log.info("the verifier's model gave no answer: %s", error)
        if usage != Usage():
            self._usage += usage
            self._spend(usage)
        return value


def _blind(evidence: Evidence) -> Evidence:
    """For a model that takes no pictures."""

    def without_pictures(shot: Snapshot) -> Snapshot:
        files = {
            path: replace(file, document=file.document and replace(file.document, picture=""))
            for path, file in shot.files.items()
        }
        return replace(shot, files=files)

    handled = {path: replace(document, picture="") for path, document in evidence.handled.items()}
    before, after = without_pictures(evidence.before), without_pictures(evidence.after)
    return replace(evidence, pictures={}, spare_pictures={}, pictured=(), handled=handled, before=before, after=after)
