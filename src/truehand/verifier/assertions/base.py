"""What an assertion is, and how it may stand."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from truehand.verifier.evidence import Evidence

Standing = Literal["broken", "vetoed", "doubtful", "unknown", "held", "proven"]
"""`vetoed`: the run cannot be verified. `doubtful`: nor can it by code, but a model may explain the doubt.

`held`: it is true, but that does not show that the run did its work.
"""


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
