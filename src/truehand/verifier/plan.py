"""What a task's own words require."""

from dataclasses import dataclass

from truehand.verifier.assertions.base import Assertion, Assessment
from truehand.verifier.evidence import Evidence


@dataclass(frozen=True, slots=True)
class Requirement:
    assertion: Assertion
    is_needed: bool = True
    """If not, it can speak against the run, but the run can be verified without it."""
    is_superseded: bool = False
    """A later click or key may rightly have undone it."""

    def assess(self, evidence: Evidence) -> Assessment:
        found = self.assertion.assess(evidence)
        if not self.is_superseded or found.standing not in ("broken", "doubtful"):
            return found
        # An app may empty a form that it has sent. One that went while still filled in went as it was last seen.
        first = {node.id: node for node in evidence.before.nodes}
        went_filled = any((node.value or "") not in ("", first[node.id].value) for node in evidence.departed)
        if went_filled and found.window in {node.window for node in evidence.departed}:
            return Assessment("doubtful", f"when last seen, {found.detail}")
        return Assessment("unknown", f"{found.detail}, which a later step may explain")


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    requirements: tuple[Requirement, ...] = ()
    is_open_ended: bool = False
    """The words leave so much unsaid that a model is worth asking."""
    question: str = ""
    must_change: bool = True
    """False where the task, well done, may leave no trace."""
