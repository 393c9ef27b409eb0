"""From evidence to a verdict, as a pure function.

It is not a vote: one fault fails a run, one veto keeps it from `verified`, and change alone proves nothing.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePath
from typing import Literal, NamedTuple

from truehand.desktop import describe, phrases
from truehand.desktop.conditions import Check
from truehand.names import quoted
from truehand.runs.report import Criterion, Signal, Verdict
from truehand.sight import stack
from truehand.verifier import from_words, messages, questions, signals, vetoes
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.assertions.checks import Checked
from truehand.verifier.evidence import Evidence
from truehand.verifier.model import rulings

_Status = Literal["verified", "unverified", "failed"]
_MOST_TOLD = 3
_MET = {"proven": True, "held": True, "broken": False}


class _Dialog(NamedTuple):
    name: str
    is_modal: bool


def judge(evidence: Evidence) -> Verdict:
    return Case(evidence).verdict()


class Case:
    """What code makes of the evidence. Any one source may prove the task, but every source may speak against it."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self._plan = plan = from_words.derive(evidence.words, evidence.apps)
        self._worded = plan.assess(evidence)
        self._expected = [Checked(check).assess(evidence) for check in evidence.expect]
        self._kept = [_assess_kept(check, evidence) for check in evidence.proof]
        self._answered = [questions.assess(plan.question, evidence)] if plan.question else []
        self._assertions = [*self._expected, *self._worded, *self._kept, *self._answered]
        self.alerts = vetoes.alerts.of_the_run(evidence)
        self.busy = vetoes.alerts.busy(evidence)
        self.objections = [
            *(alert.assessment for alert in self.alerts),
            *(Assessment("vetoed", f"the app still says {quoted(text)}") for text in self.busy[:1]),
            *vetoes.objections(evidence),
        ]
        self._signals = signals.of_change(evidence)
        self._proof, self._gaps = self._weigh()

    @property
    def has_a_false_check(self) -> bool:
        return any(found.standing == "broken" for found in self._assertions) or (bool(self._kept) and not self._proof)

    @property
    def is_for_a_model(self) -> bool:
        """Whether code has neither proved the task nor found a reason that no model could overrule."""
        is_decided = self._standing("broken", "vetoed") or self._is_idle or self._unmet
        return not is_decided and not (self.dialog and self._is_unasked) and not self.is_proved

    @property
    def is_proved(self) -> bool:
        """By code. Checks test only what somebody thought of, so a model may still object."""
        return self._by_code()[0] == "verified"

    @property
    def is_clean(self) -> bool:
        """Whether nothing went wrong on the way, not even what was put right."""
        evidence = self.evidence
        said = (message for one in evidence.inputs if one.commits for message in one.messages)
        return not (
            self._standing("vetoed", "doubtful", among=self.objections)
            or any(one.read_back is False and one.verb == "type" for one in evidence.inputs)
            or any(request.is_write and request.has_failed for request in vetoes.requests.of_the_site(evidence))
            or any(message.kind == "error dialog" or messages.tells_of_failure(message.text) for message in said)
        )

    @property
    def subjects(self) -> list[str]:
        """What a model is to rule on."""
        doubts = [found.detail for found in self._standing("doubtful")]
        waits = [f"{self.dialog.name} is still open"] if self.dialog else []
        return rulings.subjects(self.evidence, list(dict.fromkeys([*doubts, *waits])))

    @cached_property
    def dialog(self) -> _Dialog | None:
        """One that the run opened and left, unless that is what the task asked for."""
        evidence, asked_for = self.evidence, {found.window for found in self._standing("proven")}
        # A browser's list of downloads asks nothing.
        names = [PurePath(download.path or download.name).name for download in evidence.downloads]
        listed = [node for node in evidence.after.scene.nodes if any(name and name in node.name for name in names)]
        asked_for |= {window.id for window in evidence.opened if not window.modal} & {node.window for node in listed}
        for window in stack.showing(evidence.opened):
            if window.kind == "dialog" and (window.modal or window.active) and window.id not in asked_for:
                return _Dialog(describe.title(window), window.modal)
        known = {node.id for node in evidence.before.nodes}
        for node in evidence.after.scene.nodes:
            is_known_page = evidence.before.url == evidence.after.url and node.window in evidence.before.scene.read
            was_opened = is_known_page or any(one.commits for one in evidence.inputs[-1:])
            is_downloads = any(node.box.contains(entry.box.center) for entry in listed)
            if node.role in ("dialog", "alertdialog") and node.id not in known and was_opened and not is_downloads:
                return _Dialog(describe.name(node), False)
        return None

    def verdict(self) -> Verdict:
        evidence = self.evidence
        criteria = self._criteria()
        (status, reasons), is_by_model = self._by_code(), False
        if evidence.criteria and evidence.rulings and (self.is_proved or self.is_for_a_model):
            weighed = rulings.weigh(evidence, self.subjects)
            # Against checks that hold, a doubt needs no citation: what is missing cannot be cited.
            if is_by_model := not self.is_proved or any(one.met != "yes" for one in evidence.rulings):
                status, reasons = self._by_model(weighed)
                criteria = criteria[: len(evidence.expect)] + weighed.criteria
        holds = False if self._standing("broken", among=self._assertions) else None
        holds = True if status == "verified" else holds
        told = "; ".join(f"{found.standing}: {found.detail}" for found in self._assertions)
        errors = "; ".join(quoted(alert.message.text, 200) for alert in self.alerts if alert.is_error)
        return Verdict(
            status=status,
            reason=_sentence(reasons),
            signals=(
                *self._signals,
                Signal("task_assertions", holds, told or "the task gives none"),
                Signal("new_errors", bool(errors), errors or "no new error message shows"),
            ),
            basis="model" if is_by_model else "checks",
            criteria=tuple(criteria),
            vetoes=() if status == "verified" else tuple(found.detail for found in self.objections),
        )

    def _by_code(self) -> tuple[_Status, list[str]]:
        waits = [f"{self.dialog.name} is still waiting"] if self.dialog else []
        # Wording alone fails no run whose checks hold.
        errors = [alert.assessment for alert in self.alerts if alert.is_error][:1]
        broken = self._standing("broken")
        if broken or (errors and not self._proof and not self.evidence.words.question):
            return "failed", [*(found.detail for found in (*errors, *broken)), *waits]
        if self.dialog:
            return "failed" if self._is_unasked else "unverified", waits
        doubts = self._standing("vetoed") + self._standing("doubtful")
        if self._proof and not doubts:
            return "verified", [found.detail for found in self._proof]
        if self._is_idle:
            held = (found.detail for found in self._standing("held", "doubtful"))
            return "failed", ["nothing has changed since the task began", *held]
        details = [found.detail for found in doubts or self._gaps]
        more = len(details) - _MOST_TOLD
        return "unverified", details[:_MOST_TOLD] + [f"and {more} more"] * (more > 0)

    def _by_model(self, weighed: rulings.Weighed) -> tuple[_Status, list[str]]:
        def told(met: bool | None) -> list[str]:
            label = "not shown" if met is None else "not so"
            return [f"{label}: {quoted(one.text, 300)} ({one.detail})" for one in weighed.criteria if one.met is met]

        if self.is_proved:
            return "unverified", ["the checks hold, but a model objects", *told(False), *told(None)]
        if told(False) or told(None):
            return "failed" if told(False) else "unverified", told(False) + told(None)
        if not weighed.is_whole:
            return "unverified", ["the run changed more than the judge could be shown"]
        if self._must_change and not weighed.cites_news:
            return "unverified", ["all that the judge cited was so before the run"]
        return "verified", [f"a model found each of {len(weighed.criteria)} criteria met, and cited evidence for it"]

    def _standing(self, *standings: str, among: Sequence[Assessment] | None = None) -> list[Assessment]:
        return [
            one
            for one in ([*self.objections, *self._assertions] if among is None else among)
            if one.standing in standings
        ]

    @property
    def _unmet(self) -> list[Assessment]:
        return self._standing("broken", "unknown", among=self._expected)

    @property
    def _is_unasked(self) -> bool:
        """Where the words do not tell what was to happen, the dialog may be just that."""
        return bool(self.dialog and self.dialog.is_modal) and not self._standing("unknown", among=self._gaps)

    @property
    def _must_change(self) -> bool:
        return self._plan.must_change and not (self.evidence.criteria and self.evidence.criteria.wants_answer)

    @property
    def _is_idle(self) -> bool:
        has_changed = any(signal.value for signal in self._signals) or signals.changed_unseen(self.evidence)
        return self._must_change and not has_changed

    def _weigh(self) -> tuple[list[Assessment], list[Assessment]]:
        """What shows the whole task done, or else what keeps it from that."""
        pairs = zip(self._plan.requirements, self._worded, strict=True)
        needed, answered = [found for required, found in pairs if required.is_needed], self._answered
        unanswered = [found for found in answered if found.standing != "proven"]
        if not self._unmet and _is_proof(self._expected):
            return _proven(self._expected), []
        if not self._unmet and not unanswered:
            if needed + answered and all(found.standing == "proven" for found in needed):
                return needed + answered, []
            if _is_proof(self._kept):
                return _proven(self._kept) + answered, []
        gaps = (
            self._unmet or unanswered or self._expected or [f for f in self._kept or needed if f.standing != "proven"]
        )
        return [], gaps or [Assessment("unknown", "the checks cover only a part of the task")]

    def _criteria(self) -> list[Criterion]:
        evidence = self.evidence
        checks = [
            Criterion(check.written, *check.rule.find(evidence.after)) for check in (*evidence.expect, *evidence.proof)
        ]
        others = [found for found in (*self._worded, *self._answered) if found.standing != "unknown" or not self._proof]
        return checks + [Criterion(found.detail, _MET.get(found.standing)) for found in others]


def _assess_kept(check: Check, evidence: Evidence) -> Assessment:
    """A skill's proof may not fit this run's values, so it fails nothing by itself."""
    is_echo = check.kind == "element_value" and not evidence.words.says("task.types")
    found = Checked(check, input_counts=False if is_echo else None).assess(evidence)
    # The task's own words were to show somewhere new. That something else changed does not make up for it.
    is_stale = check.kind == "text_visible" and found.standing == "held" and phrases.count(evidence.task, check.value)
    return found._replace(standing="doubtful") if is_stale or found.standing == "broken" else found


def _proven(assessments: Sequence[Assessment]) -> list[Assessment]:
    return [found for found in assessments if found.standing == "proven"]


def _is_proof(assessments: Sequence[Assessment]) -> bool:
    return bool(_proven(assessments)) and all(found.standing in ("held", "proven") for found in assessments)


def _sentence(parts: Sequence[str]) -> str:
    text = "; ".join(dict.fromkeys(parts))
    return f"{text[:1].upper()}{text[1:]}."
