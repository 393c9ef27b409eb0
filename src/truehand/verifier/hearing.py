"""Puts a case to the judging model, and once more if it asks to see what was left out."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from truehand.verifier.judge import Case
from truehand.verifier.model import asking


def ruled_on(case: Case, ask: Callable[[asking.ModelRequest], dict[str, Any] | None]) -> Case:
    """With no rulings if `ask` gave None."""
    evidence, subjects = case.evidence, case.subjects
    answer = ask(asking.for_rulings(evidence, subjects))
    if answer and (wanted := asking.asked_for(answer, evidence)):
        evidence = replace(evidence, asked_for=wanted)
        answer = ask(asking.for_rulings(evidence, subjects))
    return Case(replace(evidence, rulings=asking.rulings_in(answer, subjects))) if answer else case
