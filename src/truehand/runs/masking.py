"""Which parts of a report can hold a secret. Its ids, statuses and file names cannot, and must stay whole."""

from dataclasses import replace

from truehand.runs.report import Report
from truehand.safety.secrets import Secrets


def masked(report: Report, secrets: Secrets) -> Report:
    """All steps each time: a text may prove to be a password only after it was first used."""
    redact, verdict = secrets.redact, report.verdict
    steps = tuple(
        replace(step, args=redact(step.args), text=redact(step.text), alternatives=redact(step.alternatives))
        for step in report.steps
    )
    return replace(
        report,
        task=redact(report.task),
        expect=redact(report.expect),
        steps=steps,
        verdict=verdict and replace(redact(verdict), status=verdict.status, basis=verdict.basis),
        message=redact(report.message),
        answer=redact(report.answer),
    )
