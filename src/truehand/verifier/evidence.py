"""Everything that a verdict rests on, as plain data that can be stored and judged again."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from truehand.desktop.conditions import Check
from truehand.geometry import Box
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.sight import stack
from truehand.sight.scene import Scene


@dataclass(frozen=True, slots=True)
class FileState:
    kind: Literal["file", "folder", "missing", "unreadable"]
    text: str | None = None
    """None unless it is a file of text, or an office document."""
    written: bool = False
    """Since the run began."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    scene: Scene
    """With the whole text of each field."""
    offscreen: tuple[Node, ...] = ()
    """Scrolled out of the active window's view."""
    toggles: dict[str, bool] = field(default_factory=dict)
    """The active window's menu commands that have a state, such as `View > Line Numbers`."""
    url: str | None = None
    clipboard: str | None = None
    """Read only where the task or a check is about it."""
    files: dict[str, FileState] = field(default_factory=dict)
    """By their paths, as the task, a check or a window's title writes them."""

    @property
    def nodes(self) -> tuple[Node, ...]:
        """All that is known to exist, whether it shows or not."""
        return (*self.scene.nodes, *self.scene.covered, *self.offscreen)

    @property
    def windows(self) -> list[Window]:
        return stack.applications(self.scene.windows)

    def nodes_in(self, windows: Iterable[Window]) -> list[Node]:
        ids = {window.id for window in windows}
        return [node for node in self.nodes if node.window in ids]


@dataclass(frozen=True, slots=True)
class Suggestion:
    """What a model that saw only the task and the first screen expects to hold afterwards."""

    checks: tuple[Check, ...] = ()
    is_complete: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    task: str
    expect: tuple[Check, ...] = ()
    suggestion: Suggestion = Suggestion()
    apps: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For each installed app that the task names, the names that its windows may go by."""
    before: Snapshot
    after: Snapshot
    departed: tuple[Node, ...] = ()
    """Controls of the first screen that have gone, as they were last seen."""
    changed: tuple[Box, ...] = ()
    """Where the pixels differ."""
    seconds: float = 0.0
    answer: str = ""

    @property
    def opened(self) -> list[Window]:
        return [window for window in self.after.scene.windows if self.before.scene.window(window.id) is None]

    def was_in_view(self, node: Node) -> bool:
        """Whether the first look would have found this element, had it been there."""
        first = self.before.scene
        window, now = first.window(node.window), self.after.scene.window(node.window)
        if window is None or now is None:
            return True
        if window.id not in first.read:
            return False
        if node.source == "accessibility":
            return True
        # Pixels tell nothing of a covered place, and the two looks need not have read the same places.
        place = node.box.moved(window.box.x - now.box.x, window.box.y - now.box.y)
        return first.visible_parts(place, window.id) == [place] and any(map(node.box.overlaps, self.changed))
