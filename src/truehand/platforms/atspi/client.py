"""The `Accessibility` protocol over AT-SPI: synchronous, with a deadline on everything."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.nodes import Node, TableRef
from truehand.platforms.atspi import actions, details, documents, overlays, remedies, tables, toplevels
from truehand.platforms.atspi.describe import Handle, Origin, describe
from truehand.platforms.atspi.items import Item, fetch
from truehand.platforms.atspi.live import Described, KeptTrees
from truehand.platforms.atspi.menus import menu_entries
from truehand.platforms.atspi.remote import Application
from truehand.platforms.atspi.revisit import Offscreen, Revisit
from truehand.platforms.atspi.session import Session, responds
from truehand.platforms.atspi.vocabulary import Is
from truehand.platforms.atspi.walk import Walk
from truehand.platforms.base import DocumentText, MenuEntry, NodeAction, TableRows, Tree, Window
from truehand.threads import LoopThread

_SILENT_SECONDS = 1.25
"""A read is cut short when the app has answered nothing for this long."""
_WALK_SECONDS = 8.0
"""The same for one that goes on answering. Half a tree is far worse than a late one: its other half seems gone."""
_TICK_SECONDS = 0.25
_CALL_SECONDS = 5.0
_CONTENT_SECONDS = 25.0

_Result = TypeVar("_Result")
_AppReader = Callable[[Application, list[Window], Described], Awaitable[None]]


class AtSpi:
    """Connects at first use, and again whenever the bus has gone.

    `list_windows` lets `refresh` follow a moved window where positions are relative to it: GTK 4, and all of Wayland.
    `host_pid` is for a bus in a sandbox, which knows programs by other pids than we do.
    """

    def __init__(
        self,
        environ: Mapping[str, str],
        list_windows: Callable[[], Sequence[Window]] | None = None,
        host_pid: Callable[[int], int] | None = None,
    ) -> None:
        self._environ = environ
        self._host_pid = host_pid
        self._list_windows = list_windows
        self._thread = LoopThread("Accessibility")
        self._session = Session(environ, host_pid)

    def enable(self) -> None:
        """Ask toolkits to describe themselves. If that fails, `read` says why."""
        with contextlib.suppress(TruehandError):
            self._thread.run(self._session.enable(), _CALL_SECONDS)

    def close(self) -> None:
        self._thread.close()
        self._session = Session(self._environ, self._host_pid)

    def read(self, windows: Sequence[Window]) -> Tree:
        return self._read_by(_read_afresh, windows)

    def live_tree(self) -> "_LiveTree":
        return _LiveTree(KeptTrees(self._session.new_connection), self._read_by, self._thread)

    def refresh(self, node: Node) -> Node | None:
        handle = _handle(node)
        windows = self._list_windows() if self._list_windows else None
        return self._thread.run(self._refresh(node, handle, windows), _CALL_SECONDS)

    def cover_at(self, node: Node, point: Point) -> str | None:
        return self._thread.run(overlays.cover_at(_handle(node), point), _CALL_SECONDS)

    def offscreen(self, window: Window, sought: str = "") -> list[Node]:
        return self._thread.run(self._offscreen(window, sought), _WALK_SECONDS + _CALL_SECONDS)

    def tables(self, window: Window) -> list[TableRef]:
        return self._thread.run(self._examine(window, tables.find_all), _CONTENT_SECONDS)

    def table_rows(self, table: TableRef, offset: int, limit: int, columns: range | None = None) -> TableRows | None:
        return self._thread.run(tables.read_rows(table, offset, limit, columns), _CONTENT_SECONDS)

    def document(self, window: Window) -> DocumentText | None:
        return self._thread.run(self._examine(window, documents.read), _CONTENT_SECONDS)

    def caret(self, field: Node) -> int | None:
        return self._thread.run(details.caret(_handle(field).remote), _CALL_SECONDS)

    def choices(self, node: Node) -> list[str]:
        return self._thread.run(details.choices(_handle(node).remote), _CALL_SECONDS)

    def menus(self, window: Window) -> list[MenuEntry]:
        return self._thread.run(self._menus(window), _CALL_SECONDS * 2)

    def perform(self, node: Node, action: NodeAction, value: str = "") -> None:
        self._thread.run(self._perform(node, _handle(node), action, value), _CALL_SECONDS)

    def _read_by(self, reader: _AppReader, windows: Sequence[Window]) -> Tree:
        showing = [window for window in windows if window.box.area and not window.minimized]
        try:
            return self._thread.run(self._read(reader, showing), _WALK_SECONDS + _SILENT_SECONDS)
        except TruehandError as error:
            return Tree(notes=(str(error) if error.code == "timeout" else remedies.no_bus(str(error)),))

    async def _read(self, reader: _AppReader, windows: list[Window]) -> Tree:
        try:
            async with asyncio.timeout(_CALL_SECONDS):
                apps = await self._session.applications()
        except TimeoutError:
            return Tree(notes=(f"Accessibility did not answer within {_CALL_SECONDS:g} s.",))
        by_process: dict[int, list[Window]] = {}
        for window in windows:
            by_process.setdefault(window.pid, []).append(window)
        trees = await asyncio.gather(*(_read_process(reader, apps, own) for own in by_process.values()))
        # An open GTK 3 combo box's list is both its child and a top level.
        nodes: dict[object, Node] = {}
        for tree in trees:
            for node in tree.nodes:
                nodes.setdefault(node.handle, node)
        return Tree(tuple(nodes.values()), tuple(note for tree in trees for note in tree.notes))

    async def _refresh(self, node: Node, handle: Handle, windows: Sequence[Window] | None) -> Node | None:
        origin = handle.origin
        await _require_answer(handle.remote.app, origin.window)
        top = await fetch(origin.top.remote)
        if not top.showing or not top.extents.area:
            return None
        own = [w for w in windows if w.pid == origin.window.pid] if windows is not None else _follow(origin, top)
        window = next((w for w in own if w.id == origin.window.id and not w.minimized), None)
        if window is None:
            return None
        (fit,) = await toplevels.measure(top, [window])
        walk = Revisit(own, handle, with_siblings=node.role == "text")
        origin, surface = toplevels.begin(top, window, fit.placement, walk)
        await walk.descend(top, surface)
        return next((fresh for fresh in describe(origin) if fresh.handle == handle), None)

    async def _offscreen(self, window: Window, sought: str) -> list[Node]:
        deadline = asyncio.get_running_loop().time() + _WALK_SECONDS
        origins: list[Origin] = []
        for app in await self._answering(window):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(deadline):
                    await _walk_app(app, Offscreen([window], sought), origins)
        return [node for origin in origins for node in describe(origin, hidden=True)]

    async def _examine(self, window: Window, question: Callable[[list[Item]], Awaitable[_Result]]) -> _Result:
        """Puts a question about everything that shows in the window."""
        origins: list[Origin] = []
        for app in await self._answering(window):
            await _walk_app(app, Walk([window]), origins)
        return await question([item for origin in origins for item in origin.top.descendants()])

    async def _menus(self, window: Window) -> list[MenuEntry]:
        for app in await self._answering(window):
            for top, _, _ in await toplevels.match(app, [window]):
                return await menu_entries(top)
        return []

    async def _perform(self, node: Node, handle: Handle, action: NodeAction, value: str) -> None:
        await _require_answer(handle.remote.app, handle.origin.window)
        await actions.perform(node, handle, action, value)

    async def _answering(self, window: Window) -> list[Application]:
        try:
            apps = [app for app in await self._session.applications() if app.pid == window.pid]
        except TruehandError as error:
            raise TruehandError("unavailable", remedies.no_bus(str(error))) from None
        for app in apps:
            await _require_answer(app, window)
        return apps


class _LiveTree:
    def __init__(
        self, kept: KeptTrees, read_by: Callable[[_AppReader, Sequence[Window]], Tree], thread: LoopThread
    ) -> None:
        self._kept, self._read_by, self._thread = kept, read_by, thread

    def catch_up(self, window: int) -> None:
        if tree := self._kept.lagging_tree(window):
            self._thread.submit(tree.catch_up())

    def invalidate(self, window: int, boxes: Sequence[Box]) -> None:
        self._kept.invalidate(window, boxes)

    def read(self, windows: Sequence[Window]) -> Tree:
        return self._read_by(self._kept.read, windows)


async def _read_process(reader: _AppReader, apps: list[Application], windows: list[Window]) -> Tree:
    main = next((window for window in windows if window.kind in ("normal", "dialog")), windows[0])
    found: Described = []
    note = None
    try:
        async with _while_answering(own := [app for app in apps if app.pid == main.pid]):
            for app in own:
                if await responds(app):
                    await reader(app, windows, found)
                else:
                    note = remedies.not_responding(main)
    except TimeoutError:
        note = remedies.too_slow(main)
    nodes = tuple(node for _, described in found for node in described)
    if note is None and main.kind == "normal":
        note = _missing(main, [origin for origin, _ in found], nodes)
    return Tree(nodes, (note,) if note else ())


@contextlib.asynccontextmanager
async def _while_answering(apps: list[Application]) -> AsyncIterator[None]:
    """Raises `TimeoutError` once they have fallen silent, or at the latest time for a walk."""
    loop = asyncio.get_running_loop()
    latest = loop.time() + _WALK_SECONDS
    tick: asyncio.TimerHandle

    def extend(answered: list[int]) -> None:
        nonlocal tick
        now = [app.channel.replies.count for app in apps]
        if now != answered and not limit.expired():
            limit.reschedule(min(latest, loop.time() + _SILENT_SECONDS))
        tick = loop.call_later(_TICK_SECONDS, extend, now)

    async with asyncio.timeout(_SILENT_SECONDS) as limit:
        tick = loop.call_later(_TICK_SECONDS, extend, [app.channel.replies.count for app in apps])
        try:
            yield
        finally:
            tick.cancel()


def _missing(window: Window, origins: list[Origin], nodes: tuple[Node, ...]) -> str | None:
    if not nodes:
        return remedies.no_tree(window)
    roles = {node.role for node in nodes}
    if origins[0].top.toolkit == "chromium" and "canvas" in roles and "document" not in roles:
        return remedies.no_page(window)
    if "document" in roles and any(_is_loading(origin.top) for origin in origins):
        return remedies.still_loading(window)
    return None


def _is_loading(item: Item) -> bool:
    return bool(item.states & Is.BUSY) if item.web else any(map(_is_loading, item.children))


async def _read_afresh(app: Application, windows: list[Window], found: Described) -> None:
    origins: list[Origin] = []
    try:
        await _walk_app(app, Walk(windows), origins)
    finally:
        found += [(origin, describe(origin)) for origin in origins]


async def _walk_app(app: Application, walk: Walk, origins: list[Origin]) -> None:
    """Adds to `origins` before walking, so that they outlast a deadline."""
    begun = [toplevels.begin(*pair, walk) for pair in await toplevels.match(app, walk.windows)]
    origins += [origin for origin, _ in begun]
    await asyncio.gather(*(walk.descend(origin.top, surface) for origin, surface in begun))


async def _require_answer(app: Application, window: Window) -> None:
    if not await responds(app):
        raise TruehandError("timeout", f"{window.app} is busy or not responding. Wait for it.")


def _follow(origin: Origin, top: Item) -> list[Window]:
    """The windows of the earlier read, after whatever move or resize the top level admits to."""
    x, y, width, height = (
        round((now - then) * origin.scale) for now, then in zip(top.extents, origin.top.extents, strict=True)
    )
    old = origin.window
    box, frame = (b._replace(width=b.width + width, height=b.height + height).moved(x, y) for b in (old.box, old.frame))
    return [replace(old, box=box, frame=frame) if window == old else window for window in origin.windows]


def _handle(node: Node) -> Handle:
    if not isinstance(node.handle, Handle):
        raise TruehandError("unavailable", f"{node.name!r} was read from pixels. Use the mouse or the keyboard on it.")
    return node.handle
