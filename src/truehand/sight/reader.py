"""Reads windows into one list of elements: accessibility first, pixels wherever it explains nothing."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels
from truehand.nodes import Node
from truehand.platforms.base import Platform, Window
from truehand.sight import quirks, stack, undescribed
from truehand.sight.identity import Identities
from truehand.sight.labels import tie_labels
from truehand.sight.live import LiveReader, Mark
from truehand.sight.scene import Scene

if TYPE_CHECKING:
    from truehand.sight.pixels import PixelReader

HIDDEN_TITLE = "(hidden by deny_apps)"
_MASK_GREY = 64
_LEAST_VISIBLE = 4  # Pixels a side: less cannot be read or safely clicked.

Chooser = Callable[[Sequence[Window]], Iterable[Window]]


class _Drawn(NamedTuple):
    """What was last read from the pixels of a window that has a tree, and for which places of its elements."""

    layout: object
    mark: Mark | None
    nodes: list[Node]


class Sight:
    """Every look at the screen comes through here, so a denied app is masked in all of them."""

    def __init__(self, platform: Platform, is_denied: Callable[[Window], bool]) -> None:
        self._platform = platform
        self._is_denied = is_denied
        self.identities = Identities()
        self.trees = LiveReader(platform)
        self._drawn: dict[int, _Drawn] = {}

    @cached_property
    def _pixel_reader(self) -> "PixelReader":
        from truehand.sight.pixels import PixelReader

        return PixelReader()

    def windows(self) -> tuple[Window, ...]:
        try:
            windows = self._platform.windows.list()
        except TruehandError as error:
            if error.code != "unavailable":
                raise
            # Some compositors list no windows. Each monitor then stands for one.
            windows = [
                Window(id=-1 - n, title=monitor.name, app="", pid=0, box=monitor.box, frame=monitor.box, active=n == 0)
                for n, monitor in enumerate(self._platform.screen.monitors())
            ]
        return tuple(replace(window, title=HIDDEN_TITLE) if self._is_denied(window) else window for window in windows)

    def lists_windows(self) -> bool:
        return not any(window.id < 0 and not window.pid for window in self.windows())

    def capture(self, box: Box) -> Pixels:
        # Listed on both sides of the capture, so that a window opening or closing just then is masked too.
        before = self.windows()
        pixels = self._platform.screen.capture(box)
        for part in {*self._denied_parts(before), *self._denied_parts(self.windows())}:
            part.within(box).crop(pixels)[:] = _MASK_GREY
        return pixels

    def look(self, choose: Chooser = stack.showing, *, thorough: bool = False) -> Scene:
        """Read the chosen windows. `thorough` also reads pixels between the elements of a window that has a tree."""
        windows = self.windows()
        monitors = tuple(monitor.box for monitor in self._platform.screen.monitors())
        scene = Scene(windows=windows, monitors=monitors, thorough=thorough)
        chosen = {window.id for window in choose(windows)}
        wanted = [window for window in stack.showing(windows) if window.id in chosen and not self._is_denied(window)]
        # A menu's items hang in the tree of the window that opened it.
        owners = {window.pid for window in wanted if window.kind == "popup"}
        asked = [window for window in stack.showing(windows) if window in wanted or window.pid in owners]
        tree = self.trees.read(scene, asked)

        nodes: list[Node] = []
        covered: list[Node] = []
        for window in wanted:
            told = [node for node in tree.nodes if node.window == window.id]
            # A grid's empty cells would crowd every list, but one may be sought by its row and column.
            told = [node for node in told if not _is_blank_text(node) or (thorough and node.role == "cell")]
            previews = quirks.link_previews(told)
            drawn = self._read_unexplained(scene, window, told, [node.box.grown(8) for node in previews])
            told, drawn = undescribed.with_drawn_choices(told, drawn)
            # A tree cannot tell a drawing from an empty margin. One in which nothing is found is left out.
            told = [node for node in told if node not in previews and not _is_blank_canvas(node, drawn)]
            merged = tie_labels(told + drawn)
            showing = scene.visible_parts(window.box, window.id)
            for node in self.identities.assign(merged, window):
                if any(part.encloses(node.box) for part in showing) and node.box.area:
                    nodes.append(node)
                    continue
                parts = scene.visible_parts(node.box, window.id)
                least = min(_LEAST_VISIBLE, node.box.width, node.box.height)
                (nodes if any(min(part.width, part.height) >= least for part in parts) else covered).append(node)
        read = frozenset(window.id for window in wanted)
        return replace(scene, read=read, nodes=tuple(nodes), covered=tuple(covered), notes=tree.notes)

    def look_again(self, scene: Scene) -> Scene:
        """The windows of `scene`, and any that have opened or come to the front since."""
        known = {window.id for window in stack.showing(scene.windows)}
        return self.look(
            lambda windows: [w for w in windows if w.id in scene.read or w.id not in known or w.active],
            thorough=scene.thorough,
        )

    def current(self, node: Node, scene: Scene) -> Node | None:
        """The same control as it is now; None if it is gone."""

        def looked_up() -> Node | None:
            return self.look(lambda ws: [w for w in ws if w.id == node.window], thorough=scene.thorough).node(node.id)

        if node.handle is None:
            return looked_up()
        fresh = self._platform.accessibility.refresh(node)
        if fresh and undescribed.hides_its_choice(fresh) and (drawn := looked_up()):
            fresh = replace(fresh, value=drawn.value, confidence=drawn.confidence)
        self.trees.check(node, fresh)
        label = "" if node.is_paragraph else node.name
        return fresh and replace(fresh, id=node.id, window=node.window, name=fresh.name or label)

    def ocr(self, area: Box) -> list[Node]:
        """Lines of text by OCR alone, whatever accessibility says."""
        return [
            undescribed.placed(line, area, 0)
            for line in self._pixel_reader.read_text(self.capture(area), ("ocr", area))
        ]

    def _read_unexplained(self, scene: Scene, window: Window, told: list[Node], skipped: list[Box]) -> list[Node]:
        area = window.box.intersect(Box.around(scene.monitors))
        covers = [over.frame for over in stack.above(scene.windows, window)] + skipped

        def read(pixels: Pixels, surface: Hashable, hidden: Sequence[Box]) -> list[Node]:
            found = self._pixel_reader.read(pixels, surface, hidden)
            # A menu has the frame of a text area, and a stroke in one of its icons can pass for a caret.
            is_menu = window.kind == "popup" and any(node.value and "multiline" in node.states for node in found)
            return self._pixel_reader.read_text(pixels, surface, hidden) if is_menu else found

        def capture(box: Box) -> Pixels:
            pixels = self.capture(box)
            if told:  # So that a picture from after the mark is not kept if the screen goes back.
                self.trees.compare(scene, [window])
            return pixels

        def is_explained(changed: list[Box]) -> bool:
            return not changed if scene.thorough else undescribed.is_explained(changed, told)

        layout = area, covers, scene.thorough, [(node.role, node.box) for node in told]
        last = self._drawn.get(window.id)
        mark, changed = self.trees.changes_since(window.id, last and last.mark)
        if last and last.layout == layout and changed is not None and is_explained(changed):
            found = last.nodes
        else:
            found = undescribed.read(window.id, area, told, covers, capture, read, thorough=scene.thorough)
        kept = {key: drawn for key, drawn in self._drawn.items() if key != window.id and scene.window(key)}
        self._drawn = kept | ({window.id: _Drawn(layout, mark, found)} if told else {})
        return found

    def _denied_parts(self, windows: Sequence[Window]) -> list[Box]:
        return [
            part
            for window in windows
            if not window.minimized and self._is_denied(window)
            for part in stack.uncovered(window.frame, [over.box for over in stack.above(windows, window)])
        ]


def _is_blank_text(node: Node) -> bool:
    return node.role in ("cell", "text") and not (
        node.name or node.value or node.states & {"focused", "editable", "checked"}
    )


def _is_blank_canvas(node: Node, drawn: Sequence[Node]) -> bool:
    is_anonymous = node.role == "canvas" and not node.name and "focused" not in node.states
    return is_anonymous and not any(node.box.overlaps(other.box) for other in drawn)
