"""Accessibility trees that are kept between looks. Changed pixels say which parts of them to read again."""

import math
import threading
import time
from collections.abc import Sequence
from dataclasses import replace

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.nodes import Node
from truehand.platforms.base import Accessibility, KeepsTrees, LiveTree, Platform, Tree, Window
from truehand.sight import stack
from truehand.sight.frames import LiveFrame
from truehand.sight.scene import Scene

_MOST_BYTES = 48 * 2**20
_LAG_SECONDS = 1.0
"""A browser's tree follows its pixels by up to half a second."""
_OLDEST_SECONDS = 5.0
"""With no events, a change that does not show is learnt only by reading again."""


class LiveReader:
    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        accessibility = platform.accessibility
        self._tree: LiveTree | None = (
            accessibility.live_tree() if isinstance(accessibility, KeepsTrees) else WholeTrees(accessibility)
        )
        self._pictures: dict[int, tuple[LiveFrame, list[Box]]] = {}
        """Each window as it last looked, and the parts of it that did not show."""
        self._lock = threading.Lock()

    def read(self, scene: Scene, windows: Sequence[Window]) -> Tree:
        """What `Accessibility.read` would give for these windows of the scene."""
        try:
            # Pixels first: whatever changes during the read is then found by the next.
            with self._lock:
                for window in windows:
                    if self._tree and (changed := self._changed(scene, window)):
                        self._tree.invalidate(window.id, changed)
                self._forget_pictures({window.id for window in scene.windows})
        except TruehandError as error:
            if error.code != "unavailable":
                raise
            self._tree = None  # The system may allow accessibility and refuse capture.
        return (self._tree or self._platform.accessibility).read(windows)

    def check(self, kept: Node, fresh: Node | None) -> None:
        """Take note of a control that was read by itself. If it differs, its place is read again."""
        if self._tree and (fresh is None or _differs(kept, fresh)):
            self._tree.invalidate(kept.window, [kept.box])

    def _changed(self, scene: Scene, window: Window) -> list[Box]:
        area = window.box.intersect(Box.around(scene.monitors))
        covers = [over.frame for over in stack.above(scene.windows, window)]
        seen = [part for monitor in scene.monitors for part in stack.uncovered(area.intersect(monitor), covers)]
        picture, was_hidden = self._pictures.pop(window.id, (None, []))
        if not seen or window.kind == "popup":
            return [window.box]
        # Pixels cannot vouch for a part that does not show, or that did not show the last time.
        hidden = stack.uncovered(window.box, seen)
        if picture and picture.frame.area == area:
            changed = [*hidden, *was_hidden, *picture.changes(skipped=hidden)]
        else:
            picture, changed = LiveFrame(self._platform, area), [window.box]
        self._pictures[window.id] = picture, hidden
        return changed

    def _forget_pictures(self, open_windows: set[int]) -> None:
        """Those of closed windows, and then the oldest, down to the limit. The latest always stays."""
        pictures = self._pictures = {key: value for key, value in self._pictures.items() if key in open_windows}
        while len(pictures) > 1 and sum(picture.frame.pixels.nbytes for picture, _ in pictures.values()) > _MOST_BYTES:
            del pictures[next(iter(pictures))]


class WholeTrees:
    """For a platform with no events: the last tree holds for as long as its windows look the same."""

    def __init__(self, accessibility: Accessibility) -> None:
        self._accessibility = accessibility
        self._changed_at = -math.inf
        self._kept: tuple[Sequence[Window], float, Tree] | None = None

    def invalidate(self, window: int, boxes: Sequence[Box]) -> None:
        self._changed_at = time.monotonic()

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
