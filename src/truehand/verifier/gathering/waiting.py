"""Takes the last look only when the work has ended: no request is out, and no app says that it is busy."""

import time
from dataclasses import replace

from truehand.desktop.conditions.controls import is_toggle
from truehand.desktop.session import Session
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.assertions.checks import awaits_a_button
from truehand.verifier.evidence import Evidence
from truehand.verifier.gathering.collector import EvidenceCollector
from truehand.verifier.judge import Case
from truehand.verifier.vetoes import requests

_FOR_WORK = 30.0
_FOR_A_READ = 4.0
"""A request that only reads may be a long poll."""
_FOR_A_JOB = 8.0
"""After HTTP 202, by which a server says that it has only queued the work, and for an app that never rests."""
_FOR_A_CHECK = 1.5
"""Seconds that an idle app is given to catch up with the last action: to write a file, or to close a dialog."""
_FOR_AN_UNSEEN_REQUEST = 2.5
"""After a page's form is sent or a setting changed, while no request for it has been seen."""


def settled(collector: EvidenceCollector, session: Session, answer: str) -> Case:
    """Fresh evidence, gathered again for as long as there is a reason to."""
    began = quiet_since = time.monotonic()
    latest: list[Case] = []

    def look(*, thorough: bool = False) -> Case:
        return Case(replace(collector.collect(thorough=thorough), answer=answer))

    def is_settled() -> bool:
        nonlocal quiet_since
        began_looking = time.monotonic()
        latest[:] = [case := look()]
        waited = time.monotonic() - began
        if _is_at_work(case, waited) or _may_yet_be_sent(case.evidence):
            quiet_since = time.monotonic()
            return False
        has_an_error = any(alert.is_error for alert in case.alerts)
        if has_an_error or not (case.has_a_false_check or case.dialog):
            return True
        if not collector.found_the_app_idle and waited < _FOR_A_JOB:
            quiet_since = time.monotonic()
        return began_looking - quiet_since > _FOR_A_CHECK

    session.poll(is_settled, _FOR_WORK, interval=0.15)
    return look(thorough=True) if collector.misses_text(latest[0].evidence) else latest[0]


def trouble_since(case: Case, collector: EvidenceCollector) -> tuple[str, ...]:
    """A judge takes seconds, in which a server may yet refuse, or an error show.

    The run's proof is not looked for again, since a toast has gone by now.
    """
    known = {found.detail for found in _answers(case)}
    return tuple(found.detail for found in _answers(Case(collector.collect())) if found.detail not in known)


def _answers(case: Case) -> list[Assessment]:
    """What the app and its server have said against the run. A request that is still out has said nothing."""
    evidence = case.evidence
    answered = replace(evidence, requests=tuple(one for one in evidence.requests if not one.is_pending))
    return [*(alert.assessment for alert in case.alerts if alert.is_error), *requests.objections(answered)]


def _is_at_work(case: Case, waited: float) -> bool:
    evidence = case.evidence
    old = {node.id for node in evidence.before.nodes}
    spins = any(n.role == "progressbar" and n.id not in old for n in evidence.after.scene.nodes)
    pending = requests.awaited(evidence)
    is_writing = any(r.is_write for r in pending) or any(download.is_pending for download in evidence.downloads)
    is_queued = any(r.status == 202 and evidence.seconds - r.started < _FOR_A_JOB for r in evidence.requests)
    return bool(case.busy) or is_writing or is_queued or ((bool(pending) or spins) and waited < _FOR_A_READ)


def _may_yet_be_sent(evidence: Evidence) -> bool:
    """A page may say "Saved" before it has asked its server, or save a setting a moment after it was changed."""
    pages = evidence.page_windows
    in_pages = [one for one in evidence.inputs if one.window and one.window.id in pages]
    edits = [one for one in in_pages if one.verb == "type" or (one.target and is_toggle(one.target))]
    saves_itself = not awaits_a_button(evidence)
    sends = [one for one in in_pages if one.commits or (saves_itself and one in edits)]
    if not (edits and sends) or any(request.started >= sends[-1].seconds for request in evidence.requests):
        return False
    return evidence.seconds - sends[-1].seconds < _FOR_AN_UNSEEN_REQUEST
