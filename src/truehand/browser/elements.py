"""What a page says of its elements. Lengths are CSS pixels."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from truehand.nodes import State

if TYPE_CHECKING:
    from playwright.async_api import Frame

PICKER_FORMATS = {
    "date": "2031-02-03",
    "time": "14:30",
    "datetime-local": "2031-02-03T14:30",
    "month": "2031-02",
    "week": "2031-W06",
    "color": "#ff8800",
    "range": "5",
}
"""An example of each one's value."""


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def intersect(self, other: "Rect") -> "Rect":
        left, top = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Rect(left, top, max(0, right - left), max(0, bottom - top))

    @property
    def is_empty(self) -> bool:
        return not (self.width and self.height)


class View(NamedTuple):
    """A frame's viewport."""

    width: float
    height: float
    pixel_ratio: float
    """Physical pixels per CSS pixel: the device's scale times the page's zoom."""
    pinch_x: float
    pinch_y: float
    pinch_scale: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Pane:
    """A frame, and where it lies in the tab's viewport."""

    frame: "Frame"
    clip: Rect
    """The part of it that is in view."""
    x: float = 0
    y: float = 0
    scale: float = 1
    parent: "Pane | None" = None
    owner_key: str = ""
    """Of its `<iframe>` in the parent."""

    def outward(self, rect: Rect) -> Rect:
        x, y, width, height = (length * self.scale for length in rect)
        return Rect(self.x + x, self.y + y, width, height)

    def inward(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.x) / self.scale, (y - self.y) / self.scale


@dataclass(frozen=True, slots=True, kw_only=True)
class DomElement:
    """The role, name, value and states are those of the control that a click on it would reach."""

    pane: Pane
    key: str
    """The same for as long as the element lives, and never another's."""
    role: str
    name: str
    caption: str
    """What it shows, which an aria-label may contradict."""
    description: str
    value: str | None
    states: frozenset[State]
    selector: str
    rect: Rect
    """In the tab's viewport."""
    shows: bool
    """It is drawn, though perhaps scrolled out of view."""
    input_type: str
    """An input's `type`, or `select`. Empty for any other element."""

    @property
    def is_picker(self) -> bool:
        """Such an input is filled in parts, in an order that depends on the locale, so keys cannot set it."""
        return self.input_type in PICKER_FORMATS

    @property
    def in_view(self) -> Rect:
        return self.rect.intersect(self.pane.clip)


class Option(NamedTuple):
    value: str
    label: str
    is_disabled: bool


class Surroundings(NamedTuple):
    submit: DomElement | None
    """The button that Enter in the field would press."""
    highlighted: DomElement | None
    """The option that Enter in the field would take."""
    question: str
    """The text of the dialog that the element is in."""


class Outline(NamedTuple):
    """All of one frame, whether it is in view or not."""

    text: str
    folded: list[str]
    """The text of each part that is closed or hidden."""
    fields: list[DomElement]
    hints: list[tuple[str, str]]
    """What an element shows or is called, and its tooltip or placeholder."""
    links: list[tuple[str, str, bool]]
    """Name, address, and whether it lies in an editor. A tab or a button has no address."""
    pictures: list[tuple[int, str]]
    """Those that are out of view: how far down each lies, and the text beside it."""
    lists: list[tuple[str, list[str]]]
    """Each drop-down's name and options."""
    age: float
    """Seconds since it was loaded."""


class Scroller(NamedTuple):
    pane: Pane
    key: str
    is_across: bool


class Hit(NamedTuple):
    x: float
    y: float
    reaches: bool
    top: DomElement
    """What a click there would land on: the element, a part of it, or what covers it."""
