"""A check as it is written, and the base class of its kinds. A new kind is one subclass of `CheckKind`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from truehand.desktop.conditions.snapshot import Needs, Snapshot, Span
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.nodes import Node

KINDS: dict[str, type["CheckKind"]] = {}
TRUTHS = dict.fromkeys(("true", "yes", "on", "1", "checked"), True) | dict.fromkeys(
    ("false", "no", "off", "0", "unchecked"), False
)


@dataclass(frozen=True, slots=True)
class Check:
    kind: str
    value: str
    target: str = ""

    def __post_init__(self) -> None:
        for name in ("kind", "value", "target"):
            if not isinstance(given := getattr(self, name), str):
                raise TruehandError("bad_arguments", f"A check's {name} must be text, not {type(given).__name__}.")
        if self.kind not in KINDS:
            raise TruehandError("bad_arguments", f"{self.kind!r} is not a check kind. Use {', '.join(KINDS)}.")
        if fault := self.rule.fault():
            raise TruehandError("bad_arguments", f"{self.kind} {fault}.")

    @classmethod
    def parse(cls, text: str) -> "Check":
        """`KIND[:TARGET]=VALUE`, cut at the first `=`, then at the first `:`."""
        head, equals, value = text.partition("=") if isinstance(text, str) else ("", "", "")
        if not equals:
            raise TruehandError("bad_arguments", f"{text!r} is not KIND[:TARGET]=VALUE, such as text_visible=Saved.")
        kind, _, target = head.partition(":")
        return cls(kind.strip(), value, target)

    @property
    def rule(self) -> "CheckKind":
        """What judges it."""
        return KINDS[self.kind](self.value, self.target)

    @property
    def written(self) -> str:
        """As `parse` takes it."""
        return f"{self.kind}{f':{self.target}' if self.target else ''}={self.value}"

    def __str__(self) -> str:
        return f"{self.kind}{f' of {quoted(self.target)}' if self.target else ''} {quoted(self.value)}"


class Finding(NamedTuple):
    holds: bool | None
    """None if it cannot be told."""
    detail: str


class News(NamedTuple):
    """What a check that holds shows about the run that led to it."""

    excuse: str = ""
    """Why it shows no work done. Empty if it does."""
    is_input: bool = False
    """It shows only that a control was filled in or clicked."""
    nodes: Sequence[Node] = ()
    """Where it shows."""
    window: int | None = None
    """The window that it asks for."""


@dataclass(frozen=True)
class CheckKind(ABC):
    value: str
    target: str

    may_be_empty: ClassVar = False

    def __init_subclass__(cls, name: str = "") -> None:
        if name:
            KINDS[name] = cls

    def fault(self) -> str:
        """What is wrong with how it is written, to follow the kind's name."""
        return "" if self.value.strip() or self.may_be_empty else "needs a value"

    @abstractmethod
    def needs(self) -> Sequence[Needs]:
        """The evidence to gather, cheapest first. Each further look is taken only if `is_settled` says no."""

    @abstractmethod
    def find(self, shot: Snapshot) -> Finding:
        """Whether it holds in one snapshot."""

    def is_settled(self, finding: Finding) -> bool:
        """Whether a closer look could not change this answer."""
        return finding.holds is not None

    def news(self, span: Span) -> News:
        """Whether two snapshots prove it, given that it holds in the second."""
        return News("so it was before the run" if self.find(span.before).holds else "")


class YesOrNo(CheckKind):
    """Written `KIND:SUBJECT=true`, `KIND:SUBJECT=false`, or `KIND=SUBJECT` for true."""

    @property
    def subject(self) -> str:
        return self.target or self.value

    @property
    def wanted(self) -> bool:
        return TRUTHS.get(self.value.casefold(), True) if self.target else True

    @property
    def has_a_truth(self) -> bool:
        return not self.target or self.value.casefold() in TRUTHS
