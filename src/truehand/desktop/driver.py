"""The few operations in which the screen and a web page's DOM differ.

Typing (`typing_loop`), setting values (`setting`) and reading back (`read_back`) are written once, against `Driver`.
"""

from typing import Literal, NamedTuple, Protocol

from truehand.desktop import describe
from truehand.desktop.action import Action, Step
from truehand.desktop.session import Session
from truehand.desktop.targets import Filter
from truehand.desktop.values import Outcome
from truehand.nodes import FIELD_ROLES, Node
from truehand.platforms.base import Window
from truehand.safety import terminals
from truehand.safety.intent import Intent
from truehand.sight.scene import Scene

Caret = Literal["all", "end"]
"""Before typing, select all of the field's text, or go to the end of it."""


class Focus(NamedTuple):
    """Where keys would land now."""

    scene: Scene
    window: Window | None
    node: Node | None
    """None where nothing tells which control has the focus."""

    @property
    def is_terminal(self) -> bool:
        return self.window is not None and terminals.is_terminal(self.window, self.node)


def is_field(node: Node) -> bool:
    return node.role in FIELD_ROLES or "editable" in node.states


def named(node: Node) -> str:
    """`e12 textbox "Name"`. An element of the DOM has no id."""
    return f"{node.id} {describe.name(node)}".lstrip()


class Driver(Protocol):
    """Made for one call. Methods that take an `Action` send their input as steps of it, and so pass the gate."""

    session: Session

    @property
    def scene(self) -> Scene:
        """The screen as it was last read."""

    def find(self, target: str, prefer: Filter | None = None) -> Node:
        """The one element that `target` means, brought into view. Raises `not_found` or `ambiguous`."""

    def current(self, node: Node) -> Node | None:
        """The same element as it is now; None if it has gone or cannot be read."""

    def text_in(self, field: Node, *, across_lines: bool = False) -> str | None:
        """All that a field holds, to compare and never to show. None if that cannot be read.

        With `across_lines`, an editor whose every paragraph is a field of its own gives them all.
        """

    def click(self, action: Action, node: Node) -> Step:
        """One plain click."""

    def enter(self, action: Action, field: Node) -> None:
        """Do whatever must come before typing into the field. Raises `not_found` if it takes no text."""

    def focus(self, field: Node | None = None) -> Focus:
        """Where keys go. With the `field` that was just entered, raises `focus_lost` unless they go there."""

    def intent(self, focus: Focus, text: str) -> Intent:
        """What typing `text` there would reach."""

    def send_text(self, focus: Focus, text: str, caret: Caret | None = None) -> None:
        """Type, as the `send` of a step. It returns when the app has taken the keys."""

    def is_assigned(self, node: Node) -> bool:
        """Whether the control is set by `assign`, since keys cannot set it exactly."""

    def assign(self, action: Action, node: Node, value: str) -> str:
        """Set it directly. Gives what it must then read; raises if it cannot take that value."""

    def outcome(self, action: Action, did: str = "") -> Outcome:
        """End the action, and say what it did."""
