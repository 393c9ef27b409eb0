"""Finds the one element that a target means, or says exactly why there is none."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from truehand import limits
from truehand.desktop import describe, trace
from truehand.desktop.session import Session
from truehand.errors import Code, TruehandError
from truehand.geometry import Point
from truehand.names import plain, quoted
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.sight import matching, scopes, stack
from truehand.sight.reader import Chooser
from truehand.sight.scene import Scene

TARGET_TIMEOUT = 1.0
"""Seconds that a target is given to appear."""
_TREE_LAG = 1.0
_MOST_CANDIDATES = 8
_LONGEST_TARGET = 1000

Filter = Callable[[Node], bool]


@dataclass(frozen=True, slots=True)
class Query:
    name: str = ""
    role: str = ""
    automation_id: str = ""

    def __post_init__(self) -> None:
        if not (self.name.strip() or self.role or self.automation_id):
            raise TruehandError("bad_arguments", "Say which element: the target or name is empty.")
        limits.check_text("target", self.name, _LONGEST_TARGET)

    def best(self, nodes: Sequence[Node], prefer: Filter | None = None) -> list[Node]:
        roles = matching.roles_meant(self.role) if self.role else None
        nodes = [n for n in nodes if (roles is None or n.role in roles) and self.automation_id in ("", n.automation_id)]
        if not self.name.strip():
            return nodes
        return (matching.best(self.name, list(filter(prefer, nodes))) if prefer else []) or matching.best(
            self.name, nodes
        )

    def best_in(self, scene: Scene, nodes: Sequence[Node], prefer: Filter | None = None) -> list[Node]:
        """`best`, or for `Bob > Edit` the best within that row, group or window."""
        path = matching.menu_path(self.name)
        found = self.best(nodes, prefer)
        if found or len(path) == 1:
            return found
        return scopes.within(
            path, scene, nodes, matching.best, lambda name, scope: replace(self, name=name).best(scope, prefer)
        )

    def __str__(self) -> str:
        return " ".join(quoted(part) for part in (self.role, self.name, self.automation_id) if part)


class Found(NamedTuple):
    node: Node
    window: Window
    scene: Scene


def of_process(process_id: int | None) -> Chooser:
    def choose(windows: Sequence[Window]) -> list[Window]:
        if process_id is not None and all(window.pid != process_id for window in windows):
            raise TruehandError("not_found", f"No window belongs to process {process_id}. get_windows lists them.")
        return [window for window in stack.showing(windows) if process_id in (None, window.pid)]

    return choose


def find(
    session: Session,
    target: str | Query,
    within: Chooser = stack.showing,
    *,
    prefer: Filter | None = None,
    timeout: float = TARGET_TIMEOUT,
) -> Found:
    """Exactly one element that shows, waiting for it a little."""
    query = Query(target) if isinstance(target, str) else target
    matches, scene = find_all(session, query, within, prefer=prefer, timeout=timeout)
    if len({node.handle is None for node in matches}) > 1:
        # A page's tree may still have it at its old place, while its pixels show it at the new one.
        def only_one() -> tuple[list[Node], Scene] | None:
            found = _search(session, query, within, prefer)
            return found if found and len(found[0]) == 1 else None

        matches, scene = session.poll(only_one, min(timeout, _TREE_LAG), interval=0.05) or (matches, scene)
    if len(matches) > 1:
        raise _listing("ambiguous", f"{query} matches {len(matches)} elements. Give an id:", matches, session, scene)
    return _found(matches[0], scene)


def find_all(
    session: Session, query: Query, within: Chooser, *, prefer: Filter | None = None, timeout: float = 0
) -> tuple[list[Node], Scene]:
    """All that match equally well. Raises if none does."""
    # A spreadsheet's cell is E12, so only the lower case is an id.
    if matching.is_id(query.name.strip()):
        node, _, scene = _by_id(session, query.name.strip())
        return [node], scene
    found = _search(session, query, within, prefer)
    if found and not _is_only_mentioned(query, found[0]):
        return found
    scene = found[1] if found else session.sight.look(lambda windows: [w for w in within(windows) if w.active])
    if hidden := _out_of_view(session, query, scene, prefer, exactly=found is not None):
        raise OutOfView(hidden, scene)
    if found:
        return found
    if timeout and (found := session.poll(lambda: _search(session, query, within, prefer), timeout, interval=0.05)):
        return found
    raise _absent(session, query, session.sight.look(within))


def _is_only_mentioned(query: Query, matches: Sequence[Node]) -> bool:
    """The name is part of a longer text. An item of just that name, though out of view, is meant before it."""
    name = plain(query.name)
    return bool(name) and all(name != plain(node.name) and name in plain(node.name) for node in matches)


def _out_of_view(session: Session, query: Query, scene: Scene, prefer: Filter | None, *, exactly: bool) -> Node | None:
    """The one element to scroll to. For `Bob > Edit` that is Bob: what is out of view has no position to compare."""
    if scene.active is None or scene.active.id not in scene.read:
        return None
    first, *scoped = matching.menu_path(query.name)
    hidden = session.platform.accessibility.offscreen(scene.active, first)
    if exactly:
        hidden = [node for node in hidden if plain(node.name) == plain(query.name)]
    found = query.best(hidden, prefer)
    if scoped and not found:
        found = [node for node in matching.best(first, hidden) if not scopes.opens_a_menu(node, scene)]
    return found[0] if len(found) == 1 else None


def _search(session: Session, query: Query, within: Chooser, prefer: Filter | None) -> tuple[list[Node], Scene] | None:
    """In an open menu, else the active window, else anywhere."""

    def front(windows: Sequence[Window]) -> list[Window]:
        return [window for window in within(windows) if window in stack.front(windows)]

    def in_sight(windows: Sequence[Window]) -> list[Window]:
        """Nothing in a window that is wholly covered could match, and all of it would have to be read again."""
        return [w for w in within(windows) if stack.uncovered(w.box, [over.frame for over in stack.above(windows, w)])]

    # The pixels between its elements are dear to read, but the active window is meant before any other.
    for choose, thorough in ((front, False), (front, True), (in_sight, False)):
        scene = session.sight.look(choose, thorough=thorough)
        popups = [window for window in scene.windows if window.kind == "popup"]
        for nodes in (scene.nodes_in(*popups), scene.nodes):
            if matches := query.best_in(scene, nodes, prefer):
                _trace_choice(session, query, matches, nodes)
                return matches, scene
    return None


def _trace_choice(session: Session, query: Query, matches: Sequence[Node], nodes: Sequence[Node]) -> None:
    def line() -> str:
        others = matching.nearest(query.name, [node for node in nodes if node not in matches])
        return f"target: {query} best matches {trace.nodes(matches)}, of {len(nodes)}. Next: {trace.nodes(others, 3)}"

    session.trace(line)


def await_enabled(session: Session, node: Node, scene: Scene, timeout: float) -> bool:
    def is_enabled() -> bool:
        now = session.sight.current(node, scene)
        return now is not None and "disabled" not in now.states

    return session.poll(is_enabled, timeout)


def require_operable(session: Session, found: Found, timeout: float = TARGET_TIMEOUT) -> None:
    if dialog := stack.blocking_dialog(found.scene.windows, found.window):
        raise TruehandError(
            "covered", f"{describe.name(found.node)} is behind {describe.title(dialog)}. Answer that first."
        )
    if "disabled" in found.node.states and not await_enabled(session, found.node, found.scene, timeout):
        raise TruehandError("failed", f"{describe.name(found.node)} is disabled, so it was not used.")


def cover_at(session: Session, node: Node, point: Point) -> str | None:
    return None if node.handle is None else session.platform.accessibility.cover_at(node, point)


def clear_point(session: Session, found: Found, timeout: float = TARGET_TIMEOUT) -> Point:
    """Where a click reaches the element, and not a banner or a dialog that its page has laid over it."""
    node, scene = found.node, found.scene
    aim = scene.aim(node)
    if (cover := cover_at(session, node, aim)) is None:
        return aim
    x, y, width, height = node.box
    rim = [Point(x + width * across // 6, y + height * down // 6) for across in (1, 5) for down in (1, 5)]
    points = [aim, *(point for point in rim if scene.nodes_at(point)[:1] == [node])]
    if clear := session.poll(lambda: next((p for p in points if cover_at(session, node, p) is None), None), timeout):
        return clear
    over = quoted(cover[:80]) if cover else "an overlay"
    raise TruehandError("covered", f"{describe.name(node)} lies under {over}. Close that, or scroll. Nothing was sent.")


class OutOfView(TruehandError):
    """The target exists, but is scrolled away. An action may bring it into view."""

    def __init__(self, node: Node, scene: Scene) -> None:
        super().__init__("not_found", f"{describe.name(node)} is scrolled out of view. Scroll to it first.")
        self.node, self.scene = node, scene


def _found(node: Node, scene: Scene) -> Found:
    return Found(node, next(window for window in scene.windows if window.id == node.window), scene)


def _by_id(session: Session, node_id: str) -> Found:
    known = session.sight.identities.last_seen(node_id)
    if known is None:
        raise TruehandError(
            "not_found",
            f"No element has the id {node_id}. Ids come from read_screen, and last as long as their server.",
        )
    for thorough in (False, True) if known.handle is None or (known.role, known.name) == ("cell", "") else (False,):
        scene = session.sight.look(lambda windows: [w for w in windows if w.id == known.window], thorough=thorough)
        if node := scene.node(node_id) or _now_told(known, scene):
            return _found(node, scene)
    window = scene.window(known.window)
    is_hidden = any(node.id == node_id for node in scene.covered) or not scene.visible_parts(known.box, known.window)
    if window and (window.minimized or is_hidden):
        raise _covered(known, window)
    raise TruehandError("stale", f"{node_id} ({describe.name(known)}) is no longer on the screen. Read it again.")


def _now_told(drawn: Node, scene: Scene) -> Node | None:
    """A page shows a moment before its tree describes it. What was read from pixels then is the same element."""
    if drawn.handle is not None or not drawn.name:
        return None
    told = (node for node in scene.nodes_at(drawn.box.center) if node.handle is not None)
    return next((node for node in told if (node.role, plain(node.name)) == (drawn.role, plain(drawn.name))), None)


def _covered(node: Node, window: Window) -> TruehandError:
    return TruehandError(
        "covered",
        f"{describe.name(node)} in {describe.title(window)} is hidden behind another window. Use focus_window.",
    )


def _absent(session: Session, query: Query, scene: Scene) -> TruehandError:
    active = scene.active
    if hidden := query.best(scene.covered):
        error = _covered(hidden[0], _found(hidden[0], scene).window)
        if active is None or hidden[0].window == active.id:
            return error
        # More often it is the window in front that is meant, and that has another name for it.
        message = f"Nothing in {describe.title(active)} matches {query}. {error.message} Nearest in front:"
        return _listing("covered", message, matching.nearest(query.name, scene.nodes_in(active)), session, scene)
    entries = session.platform.accessibility.menus(active) if active and active.id in scene.read else []
    paths = [quoted(" > ".join(entry.path)) for entry in entries if plain(entry.path[-1]) == plain(query.name)]
    hints = [*([f"It is in a menu: use the target {' or '.join(paths[:3])}."] if paths else []), *scene.notes]
    nearest = matching.nearest(query.name, scene.nodes)
    message = " ".join([f"Nothing on the screen matches {query}.", *hints, "Nearest:" if nearest else ""])
    return _listing("not_found", message.strip(), nearest, session, scene)


def _listing(code: Code, message: str, nodes: Sequence[Node], session: Session, scene: Scene) -> TruehandError:
    nodes, viewport = nodes[:_MOST_CANDIDATES], session.viewport()
    data = {"candidates": [asdict(describe.element(node, scene, viewport)) for node in nodes]}
    return TruehandError(code, f"{message}\n{describe.candidates(nodes, viewport, scene)}".strip(), data)
