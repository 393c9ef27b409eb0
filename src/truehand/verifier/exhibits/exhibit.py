"""One line of evidence."""

from enum import IntEnum
from typing import Literal, NamedTuple

Kind = Literal["input", "state", "news", "picture"]
"""`news` came about during the run. `input` was sent, and proves nothing by itself."""


class Need(IntEnum):
    """Which lines are left out first."""

    ESSENTIAL = 0
    """What the run changed or sent. With one left out, no model can verify the run."""
    USEFUL = 1
    """Shown while there is room."""
    SPARE = 2
    """Only some are shown, however much room there is."""


class Exhibit(NamedTuple):
    source: str
    text: str
    kind: Kind = "state"
    need: Need = Need.USEFUL
    section: str = ""
    """A sheet, table, slide or page of the source."""
    picture: str = ""
    offer: str = ""
    """The source or picture that this line stands for, and that the judge may ask to see."""
