"""What an assertion is, and how it may stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from truehand.desktop import targets, writing
from truehand.nodes import Node
from truehand.verifier.evidence import Evidence

Standing = Literal["broken", "doubtful", "unknown", "held", "proven"]
"""`doubtful`: something speaks against it. `held`: it is true, but that does not show that the run did its work."""


class Assessment(NamedTuple):
    standing: Standing
    detail: str
    window: int | None = None
    """Where the thing asserted is. If it is proven there, the task asked for that window, even if it is a dialog."""


class Assertion(Protocol):
    def assess(self, evidence: Evidence) -> Assessment: ...


@dataclass(frozen=True, slots=True)
class Unchecked:
    """A part of the task whose effect its words do not tell."""

    what: str

    def assess(self, evidence: Evidence) -> Assessment:
        return Assessment("unknown", f"nothing shows what {self.what} did")


@dataclass(frozen=True, slots=True)
class Waited:
    seconds: float

    def assess(self, evidence: Evidence) -> Assessment:
        return Assessment("proven" if evidence.seconds >= self.seconds else "broken", f"{evidence.seconds:g} s passed")


def one_named(name: str, nodes: Sequence[Node]) -> Node | None:
    found = targets.Query(name[:1000]).best(nodes) if name.strip() else []
    return found[0] if len(found) == 1 else None


def is_typed_into(node: Node) -> bool:
    """Whether its text may be no more than an echo of the keys. A calculator's display is not."""
    return "editable" in node.states or (writing.is_field(node) and node.source != "accessibility")
