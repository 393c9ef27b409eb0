"""Accessibility trees that are kept between looks. Changed pixels say which parts of them to read again."""

import math
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.nodes import Node
from truehand.platforms.base import Accessibility, KeepsTrees, Platform, Tree, Window
from truehand.sight import stack
from truehand.sight.frames import LiveFrame
from truehand.sight.scene import Scene

_MOST_PIXELS = 12_000_000
_MOST_CHANGES = 2000
_LAG_SECONDS = 1.0
"""A browser's tree follows its pixels by up to half a second."""
_OLDEST_SECONDS = 5.0
"""With no events, a change that does not show is learnt only by reading again."""


@dataclass(slots=True)
class _Picture:
    """A window as it last looked."""

    frame: LiveFrame
    hidden: list[Box]
    changes: list[Box] = field(default_factory=list)
    """All of them, in order. Past a limit the list is replaced, which voids every mark in it."""


class Mark(NamedTuple):
    """A moment in a window's changes."""

    changes: list[Box]
    position: int


class LiveReader:
    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        accessibility = platform.accessibility
        self._tree = accessibility.live_tree() if isinstance(accessibility, KeepsTrees) else WholeTrees(accessibility)
        self._can_capture = True
        self._pictures: dict[int, _Picture] = {}
        self._lock = threading.Lock()

    def read(self, scene: Scene, windows: Sequence[Window]) -> Tree:
        """What `Accessibility.read` would give for these windows of the scene."""
        # Pixels first: whatever changes during the read is then found by the next.
        self.compare(scene, windows)
        return (self._tree if self._can_capture else self._platform.accessibility).read(windows)

    def compare(self, scene: Scene, windows: Sequence[Window]) -> None:
        """Take note of where these windows' pixels have changed."""
        with self._lock:
            try:
                for window in windows if self._can_capture else ():
                    if changed := self._changed(scene, window):
                        self._tree.invalidate(window.id, changed)
            except TruehandError as error:
                if error.code != "unavailable":
                    raise
                self._can_capture = False  # The system may allow accessibility and refuse capture.
            self._forget_pictures({window.id for window in scene.windows if self._can_capture})

    def catch_up(self, window: Window) -> None:
        """Call when it has drawn, so that its tree has followed by the time that it has settled."""
        self._tree.catch_up(window.id)

    def changes_since(self, window: int, mark: Mark | None) -> tuple[Mark | None, list[Box] | None]:
        """A new mark, and where the window's pixels were seen to change since `mark`. None if that is not known."""
        with self._lock:
            if (picture := self._pictures.get(window)) is None:
                return None, None
            changes = picture.changes
            return Mark(changes, len(changes)), changes[mark.position :] if mark and mark.changes is changes else None

    def check(self, kept: Node, fresh: Node | None) -> None:
        """Take note of a control that was read by itself. If it differs, its place is read again."""
        if fresh is None or _differs(kept, fresh):
            self._tree.invalidate(kept.window, [kept.box])

    def _changed(self, scene: Scene, window: Window) -> list[Box]:
        area = window.box.intersect(Box.around(scene.monitors))
        covers = [over.frame for over in stack.above(scene.windows, window)]
        seen = [part for monitor in scene.monitors for part in stack.uncovered(area.intersect(monitor), covers)]
        picture = self._pictures.pop(window.id, None)
        if not seen or window.kind == "popup":
            return [window.box]
        hidden = stack.uncovered(window.box, seen)
        if picture is None or picture.frame.area != area:
            self._pictures[window.id] = _Picture(LiveFrame(self._platform, area), hidden)
            return [window.box]
        redrawn = picture.frame.changes(skipped=hidden)
        # Pixels cannot vouch for a part that does not show, or that did not show the last time.
        unseen = [*hidden, *picture.hidden]
        if len(picture.changes) > _MOST_CHANGES or hidden != picture.hidden:
            picture.changes = []
        picture.changes += redrawn
        picture.hidden = hidden
        self._pictures[window.id] = picture
        return redrawn + unseen

    def _forget_pictures(self, open_windows: set[int]) -> None:
        """Those of closed windows, and then the oldest, down to the limit. The latest always stays."""
        pictures = self._pictures = {key: value for key, value in self._pictures.items() if key in open_windows}
        while len(pictures) > 1 and sum(picture.frame.area.area for picture in pictures.values()) > _MOST_PIXELS:
            del pictures[next(iter(pictures))]


class WholeTrees:
    """For a platform with no events: the last tree holds for as long as its windows look the same."""

    def __init__(self, accessibility: Accessibility) -> None:
        self._accessibility = accessibility
        self._changed_at = -math.inf
        self._kept: tuple[Sequence[Window], float, Tree] | None = None

    def invalidate(self, window: int, boxes: Sequence[Box]) -> None:
        self._changed_at = time.monotonic()

    def catch_up(self, window: int) -> None:
        """No way to hurry an app is known here."""

    def read(self, windows: Sequence[Window]) -> Tree:
        now = time.monotonic()
        if kept := self._kept:
            asked, read_at, tree = kept
            if asked == windows and self._changed_at + _LAG_SECONDS < read_at > now - _OLDEST_SECONDS:
                return tree
        tree = self._accessibility.read(windows)
        # A note may say that the read was cut short.
        self._kept = None if tree.notes else (windows, now, tree)
        return tree


def _differs(kept: Node, fresh: Node) -> bool:
    """Sight names a control by the text beside it, and a list of elements holds only the start of a long value."""
    return replace(fresh, name=fresh.name or kept.name, id=kept.id, value=kept.value) != kept or (
        (fresh.value or "")[:500] != (kept.value or "")[:500]
    )
