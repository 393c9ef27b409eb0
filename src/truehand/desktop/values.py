"""What the library returns. Positions are in image space.

These are public: a field may be added, with a default, but never renamed or removed.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from truehand.geometry import ImageBox
from truehand.nodes import Source


@dataclass(frozen=True, slots=True, kw_only=True)
class Element:
    id: str
    role: str
    name: str
    value: str | None
    box: ImageBox
    source: Source
    states: tuple[str, ...] = ()
    window: str = ""
    """The title of its window."""

    @property
    def center(self) -> tuple[float, float]:
        x, y, width, height = self.box
        return x + width / 2, y + height / 2


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    status: Literal["confirmed", "changed", "unchanged"]
    """`confirmed`: the effect was read back. `changed`: `text` tells what did. `unchanged`: nothing happened."""
    text: str
    target: Element | None = None
    point: tuple[float, float] | None = None
    appeared: tuple[Element, ...] = ()
    went: tuple[Element, ...] = ()
    altered: tuple[Element, ...] = ()

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True, kw_only=True)
class Screenshot:
    data: bytes = field(repr=False)
    mime_type: str
    width: int
    height: int
    scale: float
    """Screen pixels per image pixel."""

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(self.data)
