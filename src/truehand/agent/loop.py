"""The one loop: decide, act, record, until a claim of done is judged or a limit is reached."""

import logging
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from truehand import limits, tools
from truehand.agent import pipelines, step_question
from truehand.agent.decisions import Act, AskPerson, Decider, Done, GiveUp, Pass, Progress, Taken
from truehand.desktop.action import acting
from truehand.desktop.client import View
from truehand.desktop.conditions import Check
from truehand.desktop.session import Session
from truehand.errors import Code, TruehandError
from truehand.instructions.passwords import passwords_in
from truehand.runs import store
from truehand.runs.recorder import Frame, Recorder
from truehand.runs.report import Report, Status, Step, Usage, Verdict
from truehand.safety import approval
from truehand.safety.named_secrets import SecretRights
from truehand.safety.secrets import without_typed
from truehand.tools import Result
from truehand.verifier import Verifier
from truehand.verifier import storage as evidence_storage

MOST_REJECTIONS = 2
_HOW_TO_PROVE = " Say what should be true afterwards with --expect."
PERSON_SECONDS = 600.0
"""How long a run waits for a person to answer for a step, or to come and take over."""
# A refusal ends the run: no decider gets to look for a way round it.
_REFUSALS: dict[Code, Status] = {
    "stopped": "stopped", "needs_approval": "needs_approval", "denied": "failed", "blocked": "failed",
    "no_consent": "failed",
}  # fmt: skip
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    expect: tuple[Check, ...] = ()
    dry_run: bool = False
    step: bool = False
    """Ask a person before each action."""
    is_delegated: bool = False
    """A model handed the task over, and reads the result. It has no flags to pass, and can approve no secret."""
    data: tuple[str, ...] = ()
    """Values that were put into the task from a file."""
    deciders: Callable[[Progress], Iterator[Decider]] = pipelines.deciders
    job: str = ""
    row: int = 0
    """With `job`, as in the report."""


class _End(Exception):
    def __init__(self, status: Status, message: str) -> None:
        self.status, self.message = status, message


class Run:
    def __init__(
        self, task: str, session: Session, options: Options, on_change: Callable[[Report], None] = lambda report: None
    ) -> None:
        """Checks the task and opens its report. Nothing is sent before `execute`."""
        limits.check_text("task", task, limits.TASK_CHARACTERS)
        if not task.strip():
            raise TruehandError("bad_arguments", "The task is empty. Say what to do, such as: open the calculator")
        self._options = options
        takeover = session.machine.takeover
        takeover.forget_ordinary_texts()
        self._takeovers, person_seconds = takeover.count, takeover.person_time.seconds
        for password in passwords_in(task):
            session.secrets.add(password)
        client = replace(
            session.client,
            settings=session.settings.model_copy(update={"tools": "all"}),
            view=View(takes_pictures=False),
            guards=list(session.client.guards),
            listeners=list(session.client.listeners),
            on_pause=session.client.on_pause or (lambda is_paused: None),
            runs=None,
            secret_rights=SecretRights("" if options.is_delegated else task, options.data),
            extra_seconds=lambda: takeover.person_time.seconds - person_seconds,
        )
        self._session = Session(client, session.stop, time.monotonic() + session.settings.max_seconds)
        self._progress = Progress(task=task, session=self._session, dry_run=options.dry_run)
        expect = tuple(check.written for check in options.expect)
        self._recorder = Recorder(self._session, task, expect, on_change, job=options.job, row=options.row)
        self._verdict: Verdict | None = None
        self._answer = ""
        self._steps_at_verdict = 0
        self._step_began = time.monotonic()
        self.acting: str | None = None
        """The tool at work, or None while a decider or the verifier is."""

    @property
    def report(self) -> Report:
        return self._recorder.report

    def execute(self) -> Report:
        end = _End("stopped", "The process was told to end.")
        try:
            end = self._attempt()
        except TruehandError as error:
            end = self._end_by(error)
        except KeyboardInterrupt:
            end = _End("stopped", "Stopped by Ctrl+C.")
        except Exception as error:
            _log.error("run %s failed\n%s", self.report.id, self._session.secrets.redact(traceback.format_exc()))
            end = _End("failed", f"An unexpected {type(error).__name__}: {error}")
        finally:
            end = self._or_unverified(end)
            self._conclude(end.status)
            cost = self._progress.total.cost_usd
            self._recorder.finish(
                status=end.status, message=end.message, verdict=self._verdict, answer=self._answer, cost_usd=cost
            )
        return self.report

    def _conclude(self, status: Status) -> None:
        for callback in self._progress.at_end:
            try:
                callback(status)
            except Exception as error:
                # Tidying up must not cost the run its report.
                _log.warning("after run %s: %s", self.report.id, error)

    def _attempt(self) -> _End:
        progress = self._progress
        self._session.connection.pointer.forget_moves()
        if not progress.dry_run:
            progress.verifier = Verifier(progress.task, self._session, self._options.expect, progress.spend)
            progress.verifier.is_routine = bool(self._options.row)
            progress.at_end.append(self._close_verifier)
        try:
            for decider in self._options.deciders(progress):
                self._follow(decider)
        except _End as end:
            return end
        reasons = [verdict.reason for verdict in progress.rejections[-1:]] + progress.passes
        return _End("failed", " ".join(reasons) or "No decider took the task.")

    def _follow(self, decider: Decider) -> None:
        """Until the decider passes."""
        while True:
            self._check_limits()
            self._note_takeover()
            self.acting, self._step_began = None, time.monotonic()
            match decider.decide(self._progress):
                case Act() as act:
                    self._take(decider, act)
                case Done() as claim:
                    self._note_takeover()
                    self._record_word(decider, Act("done", {"summary": claim.summary}), claim)
                    self._judge(claim)
                case GiveUp() as defeat:
                    self._record_word(decider, Act("give_up", {"reason": defeat.reason}), defeat)
                    raise _End(defeat.status, " ".join([defeat.reason, *self._progress.passes]))
                case AskPerson(reason):
                    self._ask_person(decider, reason)
                case Pass(reason):
                    self._progress.passes += [reason] if reason else []
                    return

    def _take(self, decider: Decider, act: Act) -> None:
        session, known = self._progress.session, tools.offered().get(act.tool)
        self._check_limits()
        self._note_takeover()
        if decider.name == "script":
            # Its steps come from the task, not from a look that a person may since have made out of date.
            session.view.takeovers = None
        if len(self._progress.taken) >= session.settings.max_steps:
            raise _End("failed", f"The limit of {session.settings.max_steps} steps was reached (--max-steps).")
        if self._options.dry_run and known and not known.only_looks:
            # In one write, since each holds the whole report.
            first, *later = (self._step(decider, planned, ahead=n) for n, planned in enumerate((act, *act.later)))
            self._recorder.add(first, self._recorder.frame(), self._progress.total.cost_usd, later)
            raise _End("dry_run", "Nothing was sent.")
        if act.question or (self._options.step and known and known.effect != "reads"):
            self._ask(act)
        self.acting, before = act.tool, self._recorder.frame()
        result = tools.call(replace(session, more_follows=act.more_follows), act.tool, act.args)
        # The picture is from before the first input, when a menu that a later one went to was not yet open.
        point = next((session.viewport().to_image(each.point) for each in session.sent if each.point), None)
        session.sent.clear()
        self._progress.taken.append(Taken(decider.name, act, result))
        self._record(decider, act, result, before, point)
        if result.code in _REFUSALS:
            raise _End(_REFUSALS[result.code], result.bare_text.removeprefix(f"{result.code}: "))

    def _judge(self, claim: Done) -> None:
        progress, verifier = self._progress, self._progress.verifier
        if verifier is None:
            raise _End("dry_run", "Nothing was sent: there was nothing to do.")
        self._verdict = verdict = verifier.judge(claim.summary)
        self._answer = claim.summary if verdict.status != "failed" else ""
        self._steps_at_verdict = len(progress.taken)
        rejection = verdict if verdict.status == "failed" else None
        if verdict.status == "unverified" and progress.has_a_model:
            had_a_chance = any(earlier.status == "unverified" for earlier in progress.rejections)
            rejection = None if had_a_chance else verifier.second_chance(verdict)
        if rejection is None or len(progress.rejections) == MOST_REJECTIONS:
            could_check = verdict.status == "unverified" and not (self._options.expect or verdict.vetoes)
            could_check &= not (verifier.case and verifier.case.is_proved)
            raise _End(
                verdict.status, verdict.reason + _HOW_TO_PROVE * (could_check and not self._options.is_delegated)
            )
        progress.rejections.append(rejection)

    def _close_verifier(self, status: Status) -> None:
        if verifier := self._progress.verifier:
            verifier.close()
            if self._session.settings.keep_evidence and (evidence := verifier.evidence):
                evidence_storage.save(evidence, store.folder_of(self.report.id))

    def _or_unverified(self, end: _End) -> _End:
        """A second chance that was not taken leaves the verdict as it was."""
        verdict = self._verdict
        is_standing = verdict and verdict.status == "unverified" and self._steps_at_verdict == len(self._progress.taken)
        return _End("unverified", verdict.reason) if verdict and is_standing and end.status == "failed" else end

    def _ask(self, act: Act) -> None:
        session = self._session
        words, box = step_question.describe(session, act.tool, self._shown_args(act))
        question = approval.Approval(
            question=act.question or session.secrets.redact(words),
            origin=session.client.origin,
            box=box,
            seconds=approval.SECONDS if act.question else PERSON_SECONDS,
        )
        # The step itself is refused if it is out of date, which its decider can mend.
        with acting(session.with_client(view=View())) as action, session.machine.takeover.person_time.running():
            answer = approval.ask(question, session.client.approvers, session.input_checkpoint)
            if not answer:
                status: Status = "needs_approval" if answer is None else "stopped"
                raise _End(status, f"{'Nobody approved' if answer is None else 'A person declined'} {act.tool}.")
            action.refocus(session.view.focus)

    def _ask_person(self, decider: Decider, reason: str) -> None:
        session, takeover = self._session, self._session.machine.takeover
        self._record(decider, Act("ask_person", {"reason": reason}), None, self._recorder.frame())
        if self._options.dry_run:
            raise _End("dry_run", "Nothing was sent.")
        self._step_began = time.monotonic()
        if not (
            takeover.is_offered and takeover.ask(session.secrets.redact(reason), session.checkpoint, PERSON_SECONDS)
        ):
            raise _End("needs_approval", f"The task needs a person, and none came. The model said: {reason}")

    def _note_takeover(self) -> None:
        """Waits while a person has the desktop. The report says that they had it, and nothing of what they did."""
        self._session.await_hand_back()
        if self._takeovers != (count := self._session.machine.takeover.count):
            self._takeovers, self._progress.was_helped = count, True
            step = Step(
                n=len(self.report.steps) + 1,
                decider="person",
                tool="take_over",
                args={},
                executed=True,
                text="A person used the desktop. What they did is not recorded.",
                seconds=round(time.monotonic() - self._step_began, 3),
            )
            self._recorder.add(step, None, self._progress.total.cost_usd)

    def _check_limits(self) -> None:
        self._session.checkpoint()
        limit = self._session.settings.max_cost
        if limit is not None and self._progress.total.cost_usd > limit:
            raise _End("failed", f"The limit of ${limit:g} was reached (--max-cost).")

    def _end_by(self, error: TruehandError) -> _End:
        if error.code == "timeout" and self._session.remaining <= 0:
            return _End("failed", f"The limit of {self._session.settings.max_seconds:g} s was reached (--max-seconds).")
        return _End(_REFUSALS.get(error.code, "failed"), error.message)

    def _shown_args(self, act: Act, result: Result | None = None) -> dict[str, object]:
        secrets = self._session.secrets
        secrets.add_from_arguments(act.args)
        return secrets.redact(without_typed(act.args) if result and result.typed_secret else act.args)

    def _record_word(self, decider: Decider, word: Act, decision: Done | GiveUp) -> None:
        """A last word is a step when it cost tokens or was a choice."""
        if decision.confidence is not None or self._progress.unbilled != Usage():
            word = replace(word, confidence=decision.confidence, alternatives=decision.alternatives)
            self._record(decider, word, None, self._recorder.frame())

    def _record(
        self,
        decider: Decider,
        act: Act,
        result: Result | None,
        before: Frame | None,
        point: tuple[float, float] | None = None,
    ) -> None:
        self._recorder.add(self._step(decider, act, result, point), before, self._progress.total.cost_usd)

    def _step(
        self,
        decider: Decider,
        act: Act,
        result: Result | None = None,
        point: tuple[float, float] | None = None,
        *,
        ahead: int = 0,
    ) -> Step:
        progress = self._progress
        usage, progress.unbilled = progress.unbilled, Usage()
        outcome = result and result.outcome
        tokens = {"input": usage.input_tokens, "output": usage.output_tokens, "cached": usage.cached_tokens}
        return Step(
            n=len(self.report.steps) + 1 + ahead,
            decider=decider.name,
            tool=act.tool,
            args=self._shown_args(act, result),
            executed=result is not None and (result.sent or not result.code),
            outcome=(result.code or result.data.get("outcome")) if result else None,
            text=result.bare_text if result else "",
            confidence=act.confidence,
            alternatives=act.alternatives,
            point=point or (outcome.point if outcome else None),
            seconds=round(time.monotonic() - self._step_began, 3),
            cost_usd=usage.cost_usd,
            tokens=tokens if any(tokens.values()) else {},
        )
