"""What checks are judged on: the desktop at one moment, as plain data. Only what is needed is read."""

import functools
import stat
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from truehand import documents
from truehand.desktop import clipboard, seeing, web
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.sight import stack
from truehand.sight.reader import Chooser
from truehand.sight.scene import Scene

_CLOCK_STEP_NS = 2_000_000_000
"""The coarsest that file systems keep times in. A file younger than this may change again with the same stamp."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Needs:
    windows: Chooser | None = None
    """Those whose elements are read."""
    thorough: bool = False
    """Also read the pixels between the elements of a tree."""
    offscreen: bool = False
    menus: bool = False
    address: bool = False
    clipboard: bool = False
    paths: tuple[str, ...] = ()
    """Files that are looked for."""
    documents: tuple[str, ...] = ()
    """Files that are read."""
    runs: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class FileState:
    kind: Literal["file", "folder", "missing", "unreadable"]
    document: documents.Document | None = None
    written: bool = False
    """Since the run began."""
    fault: str = ""
    """Why there is no document, where one was wanted."""
    is_damaged: bool = False
    stamp: tuple[int, ...] = field(default=(), compare=False)
    """Changes whenever the file is written. It begins with the time of that, in nanoseconds."""

    @property
    def text(self) -> str | None:
        return self.document.text if self.document and self.document.kind != "picture" else None

    def __str__(self) -> str:
        kinds = {"file": "is a file", "folder": "is a folder", "missing": "does not exist"}
        return kinds.get(self.kind, "cannot be examined")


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
    files: dict[str, FileState] = field(default_factory=dict)
    """By their paths, as the task, a check or a window writes them."""
    runs: dict[str, dict[str, Any]] = field(default_factory=dict)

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

    def file(self, path: str) -> FileState:
        return self.files.get(path, FileState("unreadable"))


@dataclass(frozen=True, slots=True, kw_only=True)
class Span:
    """The desktop before some work and after it."""

    before: Snapshot
    after: Snapshot
    departed: tuple[Node, ...] = ()
    """Controls that have gone, as they were last seen."""
    changed: tuple[Box, ...] = ()
    """Where the pixels differ."""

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


def take(session: Session, needs: Needs) -> Snapshot:
    scene = session.sight.look(needs.windows, thorough=needs.thorough) if needs.windows else _unread(session, needs)

    def whole(nodes: Sequence[Node]) -> tuple[Node, ...]:
        return tuple(replace(node, value=seeing.whole_value(session, scene, node)) for node in nodes)

    active = scene.active if scene.active and scene.active.id in scene.read else None
    entries = session.platform.accessibility.menus(active) if active and needs.menus else []
    return Snapshot(
        scene=replace(scene, nodes=whole(scene.nodes), covered=whole(scene.covered)),
        offscreen=tuple(session.platform.accessibility.offscreen(active)) if active and needs.offscreen else (),
        toggles={" > ".join(entry.path): entry.checked for entry in entries if entry.checked is not None},
        url=address_of(session, scene) if active and needs.address else None,
        clipboard=clipboard.read(session) or "" if needs.clipboard else None,
        files={p: examine(session, p, read=p in needs.documents) for p in (*needs.paths, *needs.documents)},
        runs={run: session.require_runs().summary(run) for run in needs.runs},
    )


def _unread(session: Session, needs: Needs) -> Scene:
    """A file or a run can be checked while the screen is locked."""
    return Scene(windows=() if needs.paths or needs.documents or needs.runs else session.sight.windows(), monitors=())


def address_of(session: Session, scene: Scene) -> str | None:
    """Of the page in the active window. Where its tree gives none, the browser is asked about its topmost one."""
    nodes = scene.nodes_in(scene.active) if scene.active else []
    told = next((node.value for node in nodes if node.role == "document" and node.value), None)
    return told or web.current_url(session)


def examine(session: Session, name: str, *, read: bool) -> FileState:
    """The file that an app on this desktop calls by that name. With `read`, what it holds too."""
    try:
        path = session.platform.host_path(name)
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return FileState("missing")
    except (OSError, ValueError, TruehandError):
        return FileState("unreadable")
    stamp = (status.st_mtime_ns, status.st_size, status.st_ino)
    if stat.S_ISDIR(status.st_mode):
        return FileState("folder", stamp=stamp)
    # SQLite commits to a second file, and writes the first much later.
    if (log := Path(f"{path}-wal")).is_file() and (logged := log.stat()).st_size:
        stamp = (max(stamp[0], logged.st_mtime_ns), stamp[1] + logged.st_size, stamp[2])
    if not read:
        return FileState("file", stamp=stamp)
    return (_read if time.time_ns() - stamp[0] > _CLOCK_STEP_NS else _read.__wrapped__)(path, stamp)


@functools.lru_cache(maxsize=4)
def _read(path: Path, stamp: tuple[int, ...]) -> FileState:
    try:
        return FileState("file", documents.read(path), stamp=stamp)
    except documents.Unreadable as error:
        return FileState("file", fault=str(error), is_damaged=isinstance(error, documents.Damaged), stamp=stamp)
