"""Checks on the desktop as it is now. Each answers true, false or unknown, and says what it saw."""

import time

from truehand.desktop import describe, message_boxes, phrases
from truehand.desktop.conditions import snapshot
from truehand.desktop.conditions.check import Check, Finding
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.sight import stack

_DIALOG_INTERVAL = 0.4


def evaluate(session: Session, check: Check) -> Finding:
    rule, finding = check.rule, Finding(None, "")
    for needs in rule.needs():
        finding = rule.find(snapshot.take(session, needs))
        if rule.is_settled(finding):
            break
    return finding


def require(session: Session, check: Check, timeout: float) -> Finding:
    """Wait until the check holds, or raise `timeout` with what was last seen.

    A message box that tells of a failure ends the wait at once, with `failed`.
    """
    finding, is_on_screen = Finding(None, ""), not check.rule.needs()[0].runs
    next_look, last_said = time.monotonic(), None

    def holds() -> bool | None:
        nonlocal finding, next_look, last_said
        finding = evaluate(session, check)
        if not finding.holds and is_on_screen and time.monotonic() >= next_look:
            said = message_boxes.complaint(session, check.target or check.value)
            # Only if it stays: it may be closing, or half drawn.
            if said and said == last_said:
                raise TruehandError("failed", f"Stopped waiting for {check}. {said}")
            next_look, last_said = time.monotonic() + _DIALOG_INTERVAL, said
        return finding.holds

    is_cut_short = session.remaining < timeout
    session.poll(holds, timeout, interval=0.04)
    if not finding.holds:
        again = " The call's own time ran out first: call again to wait on." if is_cut_short else ""
        raise TruehandError("timeout", f"Waited in vain for {check}: {finding.detail}{_hint(session, check)}{again}")
    if is_on_screen:
        session.note_shown(stack.active(session.sight.windows()))
    return finding


def _hint(session: Session, check: Check) -> str:
    active = stack.active(session.sight.windows()) if check.kind == "text_visible" else None
    if active is None or active.id not in session.sight.look(stack.front).read:
        return ""
    found = phrases.showing(session.platform.accessibility.offscreen(active, check.value), check.value)
    return f". But {describe.name(found[0])} is scrolled out of view." if found else ""


def is_checked(session: Session, target: str) -> bool | None:
    """For a check box, radio button or switch, or a menu command by its path. None if no state can be read."""
    return evaluate(session, Check("element_checked", "true", target)).holds
