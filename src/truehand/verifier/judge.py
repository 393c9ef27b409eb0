"""From evidence to a verdict, as a pure function.

It is not a vote: one fault fails a run, and change alone proves nothing.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from truehand.desktop import describe, phrases
from truehand.desktop.conditions import Check
from truehand.instructions.task import parse
from truehand.names import quoted
from truehand.runs.report import Criterion, Signal, Verdict
from truehand.sight import stack
from truehand.verifier import error_messages, from_words, questions, signals
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.assertions.checks import Checked
from truehand.verifier.evidence import Evidence
from truehand.verifier.plan import Plan

_Status = Literal["verified", "unverified", "failed"]
_MOST_GAPS = 3
_HOW_TO_PROVE = " Say what should be true afterwards with --expect."


class _Case(NamedTuple):
    assessments: list[Assessment]
    proof: list[Assessment]
    """Enough to show the whole task done, or empty."""
    gaps: list[Assessment]
    """What keeps it from being so."""

    def standing(self, *standings: str) -> list[Assessment]:
        return [found for found in self.assessments if found.standing in standings]


class _Dialog(NamedTuple):
    name: str
    is_modal: bool


def judge(evidence: Evidence) -> Verdict:
    plan = from_words.derive(parse(evidence.task), evidence.apps)
    case, errors, change = _weigh(plan, evidence), error_messages.new_errors(evidence), signals.of_change(evidence)
    has_changed = any(signal.value for signal in change) or signals.changed_unseen(evidence)
    is_idle, hint = plan.must_change and not has_changed, "" if evidence.expect or plan.question else _HOW_TO_PROVE
    status, reason = _decide(case, errors, _waiting(case, evidence), is_idle=is_idle, hint=hint)
    holds = False if case.standing("broken") else True if case.proof and not case.standing("doubtful") else None
    told = "; ".join(f"{found.standing}: {found.detail}" for found in case.assessments)
    complaint = "; ".join(quoted(error, 200) for error in errors[:3])
    return Verdict(
        status=status,
        reason=reason,
        basis="checks",
        criteria=tuple(Criterion(check.written, *check.rule.find(evidence.after)) for check in evidence.expect),
        signals=(
            *change,
            Signal("task_assertions", holds, told or "the task gives none"),
            Signal("new_errors", bool(errors), complaint or "no new error message shows"),
        ),
    )


def _decide(case: _Case, errors: list[str], dialog: _Dialog | None, *, is_idle: bool, hint: str) -> tuple[_Status, str]:
    faults = [f"an error has appeared: {quoted(error, 200)}" for error in errors[:1]]
    faults += [found.detail for found in case.standing("broken")]
    waits = [f"{dialog.name} is still waiting"] if dialog else []
    if faults:
        return "failed", _sentence(faults + waits)
    if dialog:
        # Where the words do not tell what was to happen, the dialog may be just that.
        is_unasked = dialog.is_modal and not any(found.standing == "unknown" for found in case.gaps)
        return "failed" if is_unasked else "unverified", _sentence(waits)
    doubts = case.standing("doubtful")
    if case.proof and not doubts:
        return "verified", _sentence([found.detail for found in case.proof])
    details = [found.detail for found in doubts or case.gaps][:_MOST_GAPS]
    if is_idle:
        return "failed", _sentence(
            ["nothing has changed since the task began", *(f.detail for f in case.standing("held", "doubtful"))]
        )
    return "unverified", _sentence(details) + ("" if doubts else hint)


def _weigh(plan: Plan, evidence: Evidence) -> _Case:
    """Any one source may prove the task, but every source may speak against it."""
    worded = plan.assess(evidence)
    needed = [found for required, found in zip(plan.requirements, worded, strict=True) if required.is_needed]
    answered = [questions.assess(plan.question, evidence)] if plan.question else []
    is_input = not parse(evidence.task).commits
    expected = [_assess_expected(check, evidence, is_input) for check in evidence.expect]
    suggested = [_assess_suggested(check, evidence, is_input) for check in evidence.suggestion.checks]
    everything = [*expected, *worded, *suggested, *answered]

    unmet = [found for found in expected if found.standing not in ("held", "proven")]
    unanswered = [found for found in answered if found.standing != "proven"]
    if not unmet and _is_proof(expected):
        return _Case(everything, _proven(expected), [])
    if not unmet and not unanswered:
        if needed + answered and all(found.standing == "proven" for found in needed):
            return _Case(everything, needed + answered, [])
        if evidence.suggestion.is_complete and _is_proof(suggested):
            return _Case(everything, _proven(suggested) + answered, [])
    gaps = unmet or unanswered or expected or [found for found in suggested or needed if found.standing != "proven"]
    return _Case(everything, [], gaps or [Assessment("unknown", "the checks cover only a part of the task")])


def _assess_expected(check: Check, evidence: Evidence, is_input: bool) -> Assessment:
    is_echo = check.kind == "text_visible" and not parse(evidence.task).says("task.types")
    return Checked(check, input_counts=is_input and not is_echo).assess(evidence)


def _assess_suggested(check: Check, evidence: Evidence, is_input: bool) -> Assessment:
    """A model's checks get less credit than a person's."""
    is_typing = check.kind == "element_checked" or parse(evidence.task).says("task.types")
    found = Checked(check, input_counts=is_input and is_typing).assess(evidence)
    # The task's own words were to show somewhere new. That something else changed does not make up for it.
    if check.kind == "text_visible" and found.standing == "held" and phrases.count(evidence.task, check.value):
        return found._replace(standing="doubtful")
    return found


def _proven(assessments: Sequence[Assessment]) -> list[Assessment]:
    return [found for found in assessments if found.standing == "proven"]


def _is_proof(assessments: Sequence[Assessment]) -> bool:
    return bool(_proven(assessments)) and all(found.standing in ("held", "proven") for found in assessments)


def _waiting(case: _Case, evidence: Evidence) -> _Dialog | None:
    """A dialog that the run opened and left, unless that is what the task asked for."""
    asked_for = {found.window for found in case.standing("proven")}
    for window in stack.showing(evidence.opened):
        if window.kind == "dialog" and (window.modal or window.active) and window.id not in asked_for:
            return _Dialog(describe.title(window), window.modal)
    known = {node.id for node in evidence.before.nodes}
    for node in evidence.after.scene.nodes:
        is_in_old_page = evidence.before.url == evidence.after.url and node.window in evidence.before.scene.read
        if node.role in ("dialog", "alertdialog") and node.id not in known and is_in_old_page:
            return _Dialog(describe.name(node), False)
    return None


def _sentence(parts: Sequence[str]) -> str:
    text = "; ".join(dict.fromkeys(parts))
    return f"{text[:1].upper()}{text[1:]}."
