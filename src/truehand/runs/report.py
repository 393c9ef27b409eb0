"""The record of a run, as returned to programs and as stored in `report.json`.

A field may be added, with a default. Any other change needs a new FORMAT, and a migration with a test.
"""

from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Literal

FORMAT = 1

Status = Literal[
    "verified", "dry_run", "failed", "unverified", "unsure", "needs_approval", "stopped", "running", "interrupted"
]  # fmt: skip

EXIT_CODES: dict[str, int] = {
    "verified": 0, "dry_run": 0, "failed": 1, "interrupted": 1, "unverified": 3, "unsure": 4, "needs_approval": 5,
    "stopped": 130,
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    """The part of the input that was read from the provider's cache."""
    cost_usd: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: value + getattr(other, name) for name, value in asdict(self).items()})


@dataclass(frozen=True, slots=True)
class Alternative:
    question: str
    """What was being chosen, such as `action`, `target` or `text`."""
    option: str
    confidence: float
    chosen: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    n: int
    decider: str
    tool: str
    args: dict[str, Any]
    executed: bool
    outcome: str | None = None
    """`confirmed`, `changed` or `unchanged`; an error's code; or None for a read and for a step that was not run."""
    text: str = ""
    """What the tool said."""
    confidence: float | None = None
    alternatives: tuple[Alternative, ...] = ()
    image: str | None = None
    """A file beside the report: the screen before the step, with a marker at `point`."""
    point: tuple[float, float] | None = None
    seconds: float = 0.0
    cost_usd: float = 0.0
    tokens: dict[str, int] = field(default_factory=dict)
    """`input`, `output` and `cached`, when a model was asked."""


@dataclass(frozen=True, slots=True)
class Signal:
    name: str
    value: bool | None
    detail: str


@dataclass(frozen=True, slots=True)
class Citation:
    """A piece of evidence that a model pointed to, and that code found."""

    source: str
    quote: str


@dataclass(frozen=True, slots=True)
class Criterion:
    """One thing that had to be true: a check, an instruction's effect, or a model's words for a part of the task."""

    text: str
    met: bool | None
    detail: str = ""
    citations: tuple[Citation, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    status: Literal["verified", "unverified", "failed"]
    reason: str
    signals: tuple[Signal, ...] = ()
    basis: Literal["checks", "model"] | None = None
    """`checks`: code alone decided. `model`: an independent model judged cited evidence. None in older reports."""
    criteria: tuple[Criterion, ...] = ()
    vetoes: tuple[str, ...] = ()
    """What code saw that speaks against the run."""
    tokens: dict[str, int] = field(default_factory=dict)
    """`input` and `output`, when the verifier asked a model."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """What a run did, and what the evidence shows. `status` is `verified` only if the task was seen to be done."""

    # JSON has no NaN, so a stored report with one is damaged.
    __pydantic_config__: ClassVar = {"allow_inf_nan": False}

    format: int = FORMAT
    id: str
    task: str
    status: Status = "running"
    message: str = ""
    steps: tuple[Step, ...] = ()
    verdict: Verdict | None = None
    seconds: float = 0.0
    cost_usd: float = 0.0
    started: str = ""
    """ISO 8601, in UTC."""
    pipeline: str = ""
    expect: tuple[str, ...] = ()
    answer: str = ""
    """For a task that asks a question."""
    final_image: str | None = None
    job: str = ""
    """The id of the `repeat` job that it is a part of."""
    row: int = 0
    """Its row in that job's file; 0 for the job's setup."""

    def summary(self) -> dict[str, Any]:
        names = ("id", "task", "status", "message", "started", "seconds", "cost_usd", "pipeline")
        of_a_job = {"job": self.job, "row": self.row} if self.job else {}
        return {name: getattr(self, name) for name in names} | {"steps": len(self.steps)} | of_a_job
