"""Checks on the desktop as it is now. Each answers true, false or unknown, and says what it saw."""

from truehand.desktop.conditions import snapshot
from truehand.desktop.conditions.check import Check, Finding
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.sight import stack


def evaluate(session: Session, check: Check) -> Finding:
    rule, finding = check.rule, Finding(None, "")
    for needs in rule.needs():
        finding = rule.find(snapshot.take(session, needs))
        if rule.is_settled(finding):
            break
    return finding


def require(session: Session, check: Check, timeout: float) -> Finding:
    """Wait until the check holds, or raise `timeout` with what was last seen."""
    finding = Finding(None, "")

    def holds() -> bool | None:
        nonlocal finding
        finding = evaluate(session, check)
        return finding.holds

    session.poll(holds, timeout, interval=0.04)
    if not finding.holds:
        raise TruehandError("timeout", f"Waited in vain for {check}: {finding.detail}")
    if not check.rule.needs()[0].runs:
        session.note_shown(stack.active(session.sight.windows()))
    return finding


def is_checked(session: Session, target: str) -> bool | None:
    """For a check box, radio button or switch, or a menu command by its path. None if no state can be read."""
    return evaluate(session, Check("element_checked", "true", target)).holds
