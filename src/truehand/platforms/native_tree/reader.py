"""The `Accessibility` protocol. xa11y's calls have no deadline, so each app is asked on a thread of its own."""

from __future__ import annotations

import importlib
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from truehand import threads
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.nodes import Node, TableRef
from truehand.platforms.base import DocumentText, MenuEntry, NodeAction, TableRows, Tree, Window
from truehand.platforms.native_tree.describe import UNKNOWN_TOGGLE, describe
from truehand.platforms.native_tree.dialect import Dialect
from truehand.platforms.native_tree.walk import Handle, Path, Walk

if TYPE_CHECKING:
    from xa11y import Element

_Result = TypeVar("_Result")

WALK_SECONDS = 1.0
"""A walk stops itself then, so that what it has read is not lost at the deadline."""
ANSWER_SECONDS = 1.3
ACTION_SECONDS = 0.5


class NativeTree:
    def __init__(self, dialect: Dialect, list_windows: Callable[[], list[Window]]) -> None:
        self._dialect = dialect
        self._list_windows = list_windows
        self._overdue: dict[int, Future[list[Walk]]] = {}
        self._huge: set[tuple[int, Path]] = set()

    def read(self, windows: Sequence[Window]) -> Tree:
        self._dialect.prepare()
        if fault := _load_fault():
            return Tree(notes=(fault,))
        everything = self._list_windows()
        names = {window.pid: window.app for window in windows if window.pid and not window.minimized}
        # A frozen app keeps the one thread that it has, and is not waited for again.
        self._overdue = {pid: job for pid, job in self._overdue.copy().items() if not job.done()}
        jobs = {
            pid: threads.start(partial(self._read_app, pid, windows, everything))
            for pid in names
            if pid not in self._overdue
        }
        wait(jobs.values(), ANSWER_SECONDS)
        walks: dict[int, Walk] = {}
        notes = []
        for pid, app in names.items():
            job = jobs.get(pid)
            if job is None or not job.done():
                self._overdue.update({pid: job} if job else {})
                notes.append(f"{app} did not answer accessibility requests in time.")
                continue
            try:
                walks.update((walk.window.id, walk) for walk in job.result())
                if any(w.pid == pid and w.kind == "normal" and not w.minimized and w.id not in walks for w in windows):
                    notes.append(f"{app} gives no accessibility tree, so it is read from pixels. Focusing it may help.")
            except TruehandError as error:
                if error.code == "unavailable":
                    raise
                notes.append(f"{app}: {error}")
        late = dict.fromkeys(walk.window.app for walk in walks.values() if walk.cut_short)
        notes += [f"Only part of {app}'s accessibility tree was read in time." for app in late]
        nodes = tuple(node for window in windows if window.id in walks for node in walks[window.id].shown)
        if unknown := [repr(node.name) for node in nodes if node.description.startswith(UNKNOWN_TOGGLE)]:
            notes.append(f"These toggles do not tell if they are on, so look at a picture: {', '.join(unknown)}.")
        return Tree(nodes, tuple(notes))

    def refresh(self, node: Node) -> Node | None:
        found = self._ask(partial(self._locate, node))
        if found is None or not found[1].area:
            return None
        element, box = found
        if node.role == "canvas":
            return replace(node, box=box)
        return replace(describe(element, box, self._dialect), window=node.window, handle=node.handle, id=node.id)

    def cover_at(self, node: Node, point: Point) -> str | None:
        return None

    def offscreen(self, window: Window, sought: str = "") -> list[Node]:
        if _load_fault():
            return []
        walks = self._ask(lambda: self._read_app(window.pid, [window], self._list_windows(), with_hidden=True))
        return [node for walk in walks for node in walk.hidden if node.box.area]

    def tables(self, window: Window) -> list[TableRef]:
        return []

    def table_rows(self, table: TableRef, offset: int, limit: int, columns: range | None = None) -> TableRows | None:
        return None

    def document(self, window: Window) -> DocumentText | None:
        """A web page. An editor's text is the value of its text area, and is read as that."""
        if _load_fault():
            return None
        for walk in self._ask(lambda: self._read_app(window.pid, [window], self._list_windows(), with_hidden=True)):
            if text := "\n".join(filter(None, walk.page)):
                skipped = walk.cut_short or any(id == window.id for id, _ in self._huge.copy())
                return DocumentText(text, is_whole=not skipped)
        return None

    def caret(self, field: Node) -> int | None:
        """xa11y does not tell it."""
        return None

    def choices(self, node: Node) -> list[str]:
        """A closed drop-down has no children here."""
        return []

    def menus(self, window: Window) -> list[MenuEntry]:
        self._dialect.prepare()
        late = f"{window.app} did not list its menus in time."
        return threads.with_timeout(partial(self._dialect.menus, window), 2 * ANSWER_SECONDS, late)

    def perform(self, node: Node, action: NodeAction, value: str = "") -> None:
        found = self._ask(partial(self._locate, node))
        if found is None:
            raise TruehandError("stale", f"{node.name or node.role!r} is gone. Read the screen again.")
        job = threads.start(partial(self._act, found[0], action, value))
        # An action that opens a modal dialog returns only when the dialog closes.
        if wait([job], ACTION_SECONDS).done:
            job.result()

    def _ask(self, question: Callable[[], _Result]) -> _Result:
        self._dialect.prepare()
        return threads.with_timeout(question, ANSWER_SECONDS, "The app did not answer accessibility requests in time.")

    def _read_app(
        self, pid: int, wanted: Sequence[Window], everything: list[Window], *, with_hidden: bool = False
    ) -> list[Walk]:
        deadline = time.monotonic() + WALK_SECONDS
        own = [window for window in wanted if window.pid == pid and not window.minimized]
        walks = []
        with _coded_errors():
            roots = self._dialect.roots(pid)
            # Popups go last: their roots may turn up inside the other windows.
            for window in sorted(own, key=lambda window: window.kind in ("popup", "tooltip")):
                if (root := self._root(window, roots)) is None:
                    continue
                walk = self._walk(window, root, deadline)
                walk.with_hidden = with_hidden
                walk.neighbours = [w for w in everything if w.pid == pid and w.id != window.id and not w.minimized]
                walk.run()
                roots = [other for other in roots if other is not root] + walk.nested
                walks.append(walk)
        return walks

    def _root(self, window: Window, roots: list[Element]) -> Element | None:
        def places() -> Iterator[list[Element]]:
            yield roots
            if window.kind in ("panel", "desktop"):
                yield self._dialect.shell_roots(window)
            elif window.kind != "tooltip":
                # Sheets and popovers hang under the window that they belong to.
                yield [child for root in roots for child in root.children() if self._dialect.role(child) == "dialog"]

        for elements in places():
            if alike := [element for element in elements if self._dialect.likeness(element, window)]:
                return max(alike, key=lambda element: self._dialect.likeness(element, window))
        return None

    def _walk(self, window: Window, root: Element, deadline: float = 0) -> Walk:
        return Walk(window=window, root=root, dialect=self._dialect, deadline=deadline, huge=self._huge)

    def _locate(self, node: Node) -> tuple[Element, Box] | None:
        handle = node.handle
        window = next((w for w in self._list_windows() if w.id == node.window and not w.minimized), None)
        if window is None or not isinstance(handle, Handle):
            return None
        import xa11y

        with _coded_errors():
            with suppress(xa11y.SelectorNotMatchedError):
                return self._walk(window, handle.root).find(handle.path)
            # xa11y has forgotten the root: it keeps only the elements that it read last.
            root = self._root(window, self._dialect.roots(window.pid))
            return self._walk(window, root).find(handle.path) if root else None

    def _act(self, element: Element, action: NodeAction, value: str) -> None:
        with _coded_errors():
            if action == "set-value" and element.numeric_value is not None:
                element.set_numeric_value(_number(value))
            elif action == "set-value":
                element.set_value(value)
            elif action == "scroll-into-view":
                self._dialect.scroll_into_view(element)
            elif action == "click" and "press" not in element.actions and element.role in ("tree_item", "list_item"):
                element.select()
            elif action == "click":
                element.press()
            else:
                element.perform_action(action)


def _load_fault() -> str:
    try:
        importlib.import_module("xa11y")
    except ImportError as error:
        return f"Accessibility is off, because xa11y did not load ({error}). Reinstall xa11y to turn it on."
    return ""


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise TruehandError("bad_arguments", "This control takes a number.") from None


@contextmanager
def _coded_errors() -> Iterator[None]:
    import xa11y

    try:
        yield
    except xa11y.PermissionDeniedError as error:
        raise TruehandError("unavailable", f"Accessibility is not permitted: {error}") from error
    except xa11y.ActionNotSupportedError as error:
        raise TruehandError("failed", f"{error}. Use the pointer or the keyboard instead.") from error
    except xa11y.InvalidActionDataError as error:
        raise TruehandError("bad_arguments", str(error)) from error
    except xa11y.XA11yError as error:
        raise TruehandError("failed", f"An accessibility request failed: {error}") from error
