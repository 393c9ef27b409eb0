"""What a client's listeners hear. Skills, the verifier and the debug trace all learn of actions this way.

Listeners are called on the acting thread, with the input held. Events are not redacted: whoever stores or sends
a part of one passes it through `Secrets.redact`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from truehand.desktop.values import Outcome
from truehand.geometry import Box, Point
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.safety.intent import Intent
from truehand.safety.secrets import is_secret_field
from truehand.sight.changes import Changes
from truehand.sight.scene import Scene

if TYPE_CHECKING:
    from truehand.desktop.outcome import Proof


class Event:
    """Listeners match on the subclasses, and ignore those that they do not know."""


@dataclass(frozen=True, kw_only=True)
class Planned(Event):
    """Input has been worked out, and may yet be refused. A listener may take time: the target is checked again."""

    intent: Intent
    scene: Scene
    node: Node | None


@dataclass(frozen=True, kw_only=True)
class Sending(Event):
    """Input has passed the gate, and is sent when the listeners return."""

    intent: Intent
    scene: Scene
    """The screen that it was worked out from."""
    window: Window | None
    node: Node | None
    point: Point | None
    is_secret: bool
    """Characters go into a secret field."""


@dataclass(frozen=True, kw_only=True)
class Acted(Event):
    """An action has ended, and the screen has settled."""

    inputs: tuple[Sending, ...]
    scene: Scene
    """The screen afterwards."""
    changes: Changes
    proof: "Proof | None"
    """What was read back, where the action has something to read back."""
    outcome: Outcome
    unexplained: tuple[Box, ...]
    """Where the screen changed in a way that the outcome does not tell."""

    @property
    def texts_in_secret_fields(self) -> list[str]:
        """Without a tree, where Tab took the focus is known only afterwards, by where the pixels changed."""
        blind = [sent.intent.text for sent in self.inputs if sent.intent.verb == "type" and not sent.intent.controls]
        fields = [node.box for node in self.scene.nodes if is_secret_field(node)] if blind else []
        return blind if any(field.overlaps(box) for field in fields for box in self.unexplained) else []


Listener = Callable[[Event], None]
