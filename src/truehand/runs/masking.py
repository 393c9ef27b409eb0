"""Keeps what went into a password field out of everything in a report but its task."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from truehand.names import quoted
from truehand.runs.report import Report, Step, Verdict

MASK = "••••••"
_SHORT = 3


def masked(report: Report, secrets: Collection[str]) -> Report:
    """All steps each time: a text may prove to be a password only after it was first used."""
    # A tool's text quotes what it was given, with escapes, and shortens it if it is long.
    spellings = {form for secret in secrets for form in (secret, quoted(secret)[1:-1]) if form}
    if not spellings:
        return report
    pattern = re.compile("|".join(map(_pattern, sorted(spellings, key=len, reverse=True))))

    def mask(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: mask(item) for key, item in value.items()}
        if isinstance(value, list):
            return [mask(item) for item in value]
        return pattern.sub(MASK, str(value)) if isinstance(value, str) or str(value) in spellings else value

    def mask_step(step: Step) -> Step:
        alternatives = tuple(replace(other, option=mask(other.option)) for other in step.alternatives)
        return replace(step, args=mask(step.args), text=mask(step.text), alternatives=alternatives)

    def mask_verdict(verdict: Verdict) -> Verdict:
        signals = tuple(replace(signal, detail=mask(signal.detail)) for signal in verdict.signals)
        return replace(verdict, reason=mask(verdict.reason), signals=signals)

    return replace(
        report,
        steps=tuple(map(mask_step, report.steps)),
        verdict=report.verdict and mask_verdict(report.verdict),
        message=mask(report.message),
        answer=mask(report.answer),
    )


def _pattern(secret: str) -> str:
    """A short one is masked only alone or in quotes, or it would blot out ordinary words."""
    text = re.escape(secret)
    return text if len(secret) > _SHORT else rf'\A{text}\Z|(?<="){text}(?=")'
