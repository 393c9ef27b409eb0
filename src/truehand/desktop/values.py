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
    """One thing on the screen. `box` is x, y, width and height; `source` is how it was seen."""

    id: str
    role: str
    name: str
    value: str | None
    box: ImageBox
    source: Source
    states: tuple[str, ...] = ()
    window: str = ""
    """The title of its window."""
    guessed: bool = False
    """Its role or its name was inferred from how it looks, and not told by its app."""

    @property
    def center(self) -> tuple[float, float]:
        x, y, width, height = self.box
        return x + width / 2, y + height / 2


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """What an action was seen to do: to `target`, at `point`, and which elements came, went or changed."""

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
class WindowInfo:
    """An open window or dialog."""

    title: str
    app: str
    """The name of its process."""
    pid: int
    """0 when unknown."""
    box: ImageBox
    active: bool = False
    minimized: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    """Consecutive rows of a table, as text."""

    columns: list[str]
    """The titles. Those of a spreadsheet are its letters, and its first row is row 1 of the sheet."""
    rows: list[list[str]]
    """One text for each column, empty where the cell is."""
    name: str = ""
    offset: int = 0
    """How many rows come before these."""
    total: int | None = None
    """How many rows the whole table has. None if its app does not tell."""
    note: str = ""
    """What was not read, or is a guess."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Screenshot:
    """An encoded picture. Its pixels are the positions that every other call takes."""

    data: bytes = field(repr=False)
    mime_type: str
    width: int
    height: int
    scale: float
    """Screen pixels per image pixel."""

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(self.data)
