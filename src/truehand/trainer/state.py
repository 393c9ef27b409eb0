"""What the arena's page says of itself. Lengths are screen pixels, measured from the page's top left corner."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

Mode = Literal["dots", "buttons", "links", "mixed", "chaos"]
MOST_ROUNDS = 1000
_Text = Annotated[str, Field(max_length=100)]


class _Told(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, serialize_by_alias=True, extra="forbid", frozen=True, allow_inf_nan=False
    )


class Page(_Told):
    width: float = 0
    height: float = 0
    scale: float = 1
    """Screen pixels per CSS pixel: the device scale times the zoom."""


class Target(_Told):
    kind: Literal["shape", "button", "link"]
    label: _Text
    wanted: bool
    x: float
    """Of its centre."""
    y: float
    width: float
    height: float


class Click(_Told):
    mode: Mode
    instruction: _Text
    result: Literal["hit", "miss", "skipped"]
    dx: float | None = None
    """From the centre of the wanted target."""
    dy: float | None = None
    ms: float


class Scores(_Told):
    hits: int = 0
    misses: int = 0
    skipped: int = 0
    mean_error: float | None = None
    """Of the hits."""
    mean_ms: float | None = None


class State(_Told):
    status: Literal["no_page", "playing", "finished"] = "no_page"
    seed: int = 0
    mode: Mode | None = None
    rounds: int = 0
    instruction: _Text = ""
    page: Page = Page()
    targets: tuple[Target, ...] = Field(default=(), max_length=200)
    scores: Scores = Scores()
    clicks: tuple[Click, ...] = Field(default=(), max_length=MOST_ROUNDS)

    @property
    def wanted(self) -> Target:
        return next(target for target in self.targets if target.wanted)
