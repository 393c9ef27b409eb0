"""Everything that a verdict rests on, as plain data that can be stored and judged again."""

from dataclasses import dataclass, field

from truehand.desktop.conditions import Check
from truehand.desktop.conditions.snapshot import Span


@dataclass(frozen=True, slots=True)
class Suggestion:
    """What a model that saw only the task and the first screen expects to hold afterwards."""

    checks: tuple[Check, ...] = ()
    is_complete: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence(Span):
    task: str
    expect: tuple[Check, ...] = ()
    suggestion: Suggestion = Suggestion()
    apps: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For each installed app that the task names, the names that its windows may go by."""
    seconds: float = 0.0
    answer: str = ""
