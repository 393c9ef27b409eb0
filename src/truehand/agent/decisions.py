"""What a decider is told, and what it may answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from truehand.desktop.session import Session
from truehand.runs.report import Alternative, Status, Usage, Verdict
from truehand.tools import Result
from truehand.verifier import Verifier


@dataclass(frozen=True, slots=True, kw_only=True)
class _Decision:
    confidence: float | None = None
    alternatives: tuple[Alternative, ...] = ()


@dataclass(frozen=True, slots=True)
class Act(_Decision):
    """Call a tool of the registry."""

    tool: str
    args: dict[str, Any]
    later: tuple["Act", ...] = ()
    """Steps already known to follow, which a dry run lists."""
    question: str = ""
    """If set, a person must agree to this before the step runs."""
    more_follows: bool = False
    """The next step fills another field, so this one need not wait for a quiet screen."""


@dataclass(frozen=True, slots=True)
class Done(_Decision):
    """A claim, which goes to the verifier."""

    summary: str = ""


@dataclass(frozen=True, slots=True)
class GiveUp(_Decision):
    """End the run."""

    reason: str
    status: Literal["failed", "unsure", "interrupted"] = "failed"


@dataclass(frozen=True, slots=True)
class Pass:
    """Let the next decider take over from the screen as it is. An empty reason is not worth telling."""

    reason: str = ""


@dataclass(frozen=True, slots=True)
class AskPerson:
    """Wait while a person takes the desktop over, as for a sign-in. If none comes, the run ends."""

    reason: str


Decision = Act | Done | GiveUp | Pass | AskPerson


class Taken(NamedTuple):
    decider: str
    act: Act
    result: Result


@dataclass(kw_only=True)
class Progress:
    """The run so far, shared by all of its deciders."""

    task: str
    session: Session
    """Every step runs in this. A decider may add guards and listeners to its client, which is the run's own."""
    dry_run: bool
    verifier: Verifier | None = None
    """None in a dry run. A decider tells it nothing but which skill is replayed."""
    has_a_model: bool = False
    """A chat model has taken over, so a verdict can be answered."""
    taken: list[Taken] = field(default_factory=list)
    rejections: list[Verdict] = field(default_factory=list)
    passes: list[str] = field(default_factory=list)
    """Why earlier deciders handed over."""
    at_end: list[Callable[[Status], None]] = field(default_factory=list)
    """Each is told how the run ended, to learn from it or tidy up."""
    was_helped: bool = False
    """A person has used the desktop during the run, so its steps alone would not do the task."""
    total: Usage = field(default_factory=Usage)
    unbilled: Usage = field(default_factory=Usage)
    """Spent since the last recorded step."""

    def spend(self, usage: Usage) -> None:
        self.total += usage
        self.unbilled += usage


class Decider(Protocol):
    """Made for one run. It reads the screen through `progress.session`, and acts only by returning `Act`."""

    @property
    def name(self) -> str: ...

    def decide(self, progress: Progress) -> Decision:
        """The result of its last `Act` is `progress.taken[-1]`. A `TruehandError` ends the run."""
