"""Takes the last look only when the work has ended: no request is out, and no app says that it is busy."""

import time
from dataclasses import replace

from truehand.desktop.session import Session
from truehand.verifier.evidence import Evidence
from truehand.verifier.gathering.collector import EvidenceCollector
from truehand.verifier.judge import Case
from truehand.verifier.vetoes import requests

_FOR_WORK = 30.0
_FOR_A_READ = 4.0
"""A request that only reads may be a long poll."""
_FOR_A_CHECK = 1.5
"""Seconds that a file or a page is given to catch up with the last action."""
_FOR_AN_UNSEEN_REQUEST = 2.5
"""After a form is sent in a browser whose requests cannot be followed."""


def settled(collector: EvidenceCollector, session: Session, answer: str) -> Case:
    """Fresh evidence, gathered again for as long as there is a reason to."""
    began = quiet_since = time.monotonic()
    latest: list[Case] = []

    def look(*, thorough: bool = False) -> Case:
        return Case(replace(collector.collect(thorough=thorough), answer=answer))

    def is_settled() -> bool:
        nonlocal quiet_since
        latest[:] = [case := look()]
        waited = time.monotonic() - began
        if _is_at_work(case, waited) or (not collector.follows_requests and _may_yet_be_refused(case.evidence)):
            quiet_since = time.monotonic()
            return False
        has_an_error = any(alert.is_error for alert in case.alerts)
        return has_an_error or not case.has_a_false_check or time.monotonic() - quiet_since > _FOR_A_CHECK

    session.poll(is_settled, _FOR_WORK, interval=0.15)
    return look(thorough=True) if collector.misses_text(latest[0].evidence) else latest[0]


def _is_at_work(case: Case, waited: float) -> bool:
    evidence = case.evidence
    old = {node.id for node in evidence.before.nodes}
    spins = any(n.role == "progressbar" and n.id not in old for n in evidence.after.scene.nodes)
    pending = requests.awaited(evidence)
    is_writing = any(r.is_write for r in pending) or any(download.is_pending for download in evidence.downloads)
    return bool(case.busy) or is_writing or ((bool(pending) or spins) and waited < _FOR_A_READ)


def _may_yet_be_refused(evidence: Evidence) -> bool:
    """A page may say "Saved" before it has asked its server."""
    commits = [one for one in evidence.inputs if one.commits and one.form]
    if not (commits and (evidence.after.url or "").startswith("http")) or evidence.requests:
        return False
    return evidence.seconds - commits[-1].seconds < _FOR_AN_UNSEEN_REQUEST
