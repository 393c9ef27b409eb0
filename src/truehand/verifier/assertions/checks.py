"""A check, weighed against the first screen: what held then, or only echoes the keys, proves nothing."""

from dataclasses import dataclass

from truehand.desktop.conditions import Check
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.evidence import Evidence


@dataclass(frozen=True, slots=True)
class Checked:
    check: Check
    input_counts: bool
    """Whether filling in a control is itself the work. It is not where something must be sent or saved."""
    must_be_new: bool = True

    def assess(self, evidence: Evidence) -> Assessment:
        rule = self.check.rule
        holds, detail = rule.find(evidence.after)
        if not holds:
            return Assessment("unknown" if holds is None else "broken", detail)
        if not self.must_be_new:
            return Assessment("proven", detail)
        news = rule.news(evidence)
        if news.excuse or (news.is_input and not self.input_counts):
            return Assessment("held", f"{detail}, but {news.excuse or 'that is only what was typed or clicked'}")
        return Assessment("proven", detail, news.window)
