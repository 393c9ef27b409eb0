"""What a task's own words require."""

from dataclasses import dataclass, replace

from truehand.desktop import urls
from truehand.desktop.conditions.controls import is_typed_into
from truehand.desktop.conditions.snapshot import Snapshot
from truehand.nodes import Node
from truehand.sight.scene import Scene
from truehand.verifier.assertions.base import Assertion, Assessment, Waited
from truehand.verifier.assertions.controls import Chosen, Ticked
from truehand.verifier.assertions.writing import Written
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
        if self.is_superseded and (as_sent := self._as_sent(evidence)):
            return as_sent
        if not self.is_superseded or found.standing not in ("broken", "doubtful"):
            return found
        # An app may empty a form that it has sent. One that is still filled in, or went so, was sent like that.
        if found.window is not None and any(_is_filled(node, evidence) for node in _fields(found.window, evidence)):
            return Assessment("doubtful", found.detail)
        return Assessment("unknown", f"{found.detail}, which a later step may explain")

    def _as_sent(self, evidence: Evidence) -> Assessment | None:
        """How a named control stood when its form was sent. None if no such form was seen."""
        assertion = self.assertion
        if not (isinstance(assertion, Ticked | Chosen) or (isinstance(assertion, Written) and assertion.draft.field)):
            return None
        found = []
        for one in (one for one in evidence.inputs if one.form and one.window):
            assert one.window
            scene = Scene(windows=(replace(one.window, active=True),), monitors=(), nodes=one.form)
            found.append(assertion.assess(replace(evidence, after=Snapshot(scene=scene), departed=())))
        if proven := [one for one in found if one.standing == "proven"]:
            return proven[-1]._replace(window=None)
        wrong = [one for one in found if one.standing in ("broken", "doubtful")]
        if not wrong or assertion.assess(evidence).standing == "proven":
            return None
        return Assessment("doubtful", f"when it was sent, {wrong[-1].detail}")


def _fields(window: int, evidence: Evidence) -> list[Node]:
    nodes = (*evidence.after.nodes, *evidence.departed)
    return [node for node in nodes if node.window == window and is_typed_into(node)]


def _is_filled(field: Node, evidence: Evidence) -> bool:
    is_address_bar = evidence.after.url is not None and urls.leads_to(field.value or "", evidence.after.url)
    was = next((node.value for node in evidence.before.nodes if node.id == field.id), None)
    return bool(field.value) and field.value != was and not is_address_bar


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    requirements: tuple[Requirement, ...] = ()
    is_open_ended: bool = False
    """The words leave so much unsaid that a model is worth asking."""
    question: str = ""
    must_change: bool = True
    """False where the task, well done, may leave no trace."""

    def assess(self, evidence: Evidence) -> list[Assessment]:
        """One for each requirement. Only the last step can have asked for a dialog to be left open."""
        steps = [required for required in self.requirements if not isinstance(required.assertion, Waited)]
        found = [(required, required.assess(evidence)) for required in self.requirements]
        return [one if required in steps[-1:] else one._replace(window=None) for required, one in found]
