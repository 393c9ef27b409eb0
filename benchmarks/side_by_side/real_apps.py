"""Reading, a key and a click in five large apps. A control that each call must change is the judge."""

import contextlib
import statistics
import time
from collections import deque
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks import rig
from benchmarks.side_by_side.clients import OURS, PEER, Answer, ask, offline_peer, timed
from tests.support import big_apps
from tests.support.desktops import Bench
from tests.support.waiting import until
from truehand.geometry import Point
from truehand.nodes import Node
from truehand.platforms.atspi import remedies
from truehand.platforms.base import Window

READ_TARGET, ACTION_TARGET = 8, 5
_PAGE_ROWS = 2000
_IMAGE_SCALE = 1280 / rig.FULL_HD[0]
_PAGE = """<title>Orders</title><p><input id=note autofocus aria-label=Note size=90>
<button onclick="note.value += '+'; note.focus()">Add</button>
<button onclick="note.value += '-'; note.focus()">Drop</button><table>"""


class App(NamedTuple):
    start: Callable[[Bench, Path], Window]
    witness: Callable[[Node], bool]
    """Picks the control whose value each call changes."""
    change: str
    """The key by which xdotool changes it before each call."""
    key: str
    clicks: tuple[str | Point, str | Point]
    """Names or places, taken in turn."""


def _page(folder: Path) -> Path:
    rows = (
        f"<tr><td>Order {n}<td>{n * 37} crates<td><a href=#{n}>Open</a><td><button>Edit</button>"
        for n in range(_PAGE_ROWS)
    )
    (folder / "orders.html").write_text(_PAGE + "".join(rows))
    return folder / "orders.html"


def _inkscape(bench: Bench, folder: Path) -> Window:
    window = big_apps.inkscape(bench, folder)
    rig.xdotool(bench, "mousemove", 600, 300, "click", 1)
    return window


def _is_note(node: Node) -> bool:
    return node.name == "Note"


APPS = {
    "Calc": App(
        big_apps.calc, lambda node: node.role == "textbox" and node.value == "A1", "Down", "right", ("B7", "D16")
    ),
    "Writer": App(
        big_apps.writer, lambda node: "focused" in node.states and bool(node.value), "a", "x", ("Bold", "Bold")
    ),
    "Inkscape": App(
        _inkscape,
        lambda node: node.name.startswith("Horizontal coordinate"),
        "Right",
        "right",
        (Point(1275, 600), Point(700, 300)),
    ),
    "Firefox": App(lambda b, folder: big_apps.firefox(b, folder, _page(folder)), _is_note, "a", "x", ("Add", "Drop")),
    "Chromium": App(lambda b, folder: big_apps.chromium(b, folder, _page(folder)), _is_note, "a", "x", ("Add", "Drop")),
}


class Trial:
    """One app, open. It is read here by a connection of this process, which keeps no tree and hears no events."""

    def __init__(self, bench: Bench, folder: Path, app: App, rounds: int) -> None:
        self._bench, self._app, self._rounds = bench, app, rounds
        self.window = app.start(bench, folder)
        # This also has the app make its accessible objects, so that neither side pays for that.
        nodes = until(self._nodes_once_ready, 90)
        named = {node.name: node for node in nodes if node.role != "text"}
        self._witnesses = [next(filter(app.witness, nodes)), *(named[c] for c in app.clicks if c == "Bold")][:2]
        self._points = deque(named[c].box.center if isinstance(c, str) else c for c in app.clicks[::-1])

    def _nodes_once_ready(self) -> tuple[Node, ...] | None:
        self._rest()
        nodes = self._bench.platform.accessibility.read([self.window]).nodes
        names = {click for click in self._app.clicks if isinstance(click, str)}
        return nodes if any(map(self._app.witness, nodes)) and names <= {node.name for node in nodes} else None

    def state(self) -> list[tuple[str | None, bool]]:
        now = [self._bench.platform.accessibility.refresh(node) for node in self._witnesses]
        return [(node.value, "checked" in node.states) for node in now if node]

    def change(self) -> None:
        before = self.state()
        rig.xdotool(self._bench, "key", self._app.change)
        until(lambda: self.state() != before, 30)
        self._rest()

    async def reads(self, call: Callable[[], Awaitable[Answer]], *, is_whole: bool) -> list[float]:
        """The first read, and then the others. One that `is_whole` must hold the control's new value."""
        times = []
        for _ in range(self._rounds + 1):
            self.change()
            milliseconds, answer = await timed(call())
            # A read that ran out of time says so. The time until the whole window is told is what counts.
            while is_whole and remedies.too_slow(self.window) in answer.text:
                more, answer = await timed(call())
                milliseconds += more
            value = (self.state()[0][0] or "")[:60]
            rig.require(value in answer.text or not is_whole, f"a reading lacks {value!r}: {answer.text[-300:]}")
            times.append(milliseconds)
        return times

    async def actions(self, call: Callable[[], Awaitable[Answer]], *, tells: bool) -> float | None:
        """The median; None if the first call does nothing. One that `tells` must say that something changed."""
        times = []
        for _ in range(self._rounds):
            self.change()
            before = self.state()
            milliseconds, answer = await timed(call())
            if not self._changes_from(before):
                rig.require(not (times or tells), f"nothing happened: {answer.text[:300]}")
                return None
            rig.require(not tells or answer.text.startswith(("changed", "confirmed")), answer.text[:300])
            times.append(milliseconds)
        return statistics.median(times)

    def next_point(self) -> Point:
        self._points.rotate()
        return self._points[0]

    def _changes_from(self, before: object) -> bool:
        deadline = time.monotonic() + 3
        while self.state() == before:
            if time.monotonic() > deadline:
                return False
            self._rest()
        return True

    def _rest(self) -> None:
        # Toolkits draw on a timer, some time after they have gone idle.
        for _ in range(2):
            self._bench.platform.windows.wait_idle(self.window, 2)
            time.sleep(0.05)


async def _ours(bench: Bench, trial: Trial, app: App, other: Window) -> list[float]:
    async with rig.truehand_mcp(bench) as client:
        rig.xdotool(bench, "windowactivate", "--sync", other.id)
        await ask(client, "read_screen", processId=other.pid)
        rig.xdotool(bench, "windowactivate", "--sync", trial.window.id)

        def click() -> Awaitable[Answer]:
            x, y = trial.next_point()
            return ask(client, "mouse_click", x=x * _IMAGE_SCALE, y=y * _IMAGE_SCALE)

        first, *later = await trial.reads(lambda: ask(client, "read_screen", processId=trial.window.pid), is_whole=True)
        key = await trial.actions(lambda: ask(client, "key_press", key=app.key), tells=True)
        return [first, statistics.median(later), key, await trial.actions(click, tells=True)]


async def _peers(bench: Bench, trial: Trial, app: App, other: Window, program: str) -> list[float]:
    window = {"pid": trial.window.pid, "window_id": trial.window.id}
    async with offline_peer(bench, program) as client:
        await ask(client, "get_window_state", include_screenshot=False, pid=other.pid, window_id=other.id)

        def read() -> Awaitable[Answer]:
            return ask(client, "get_window_state", include_screenshot=False, **window)

        def key(mode: str) -> Awaitable[Answer]:
            return ask(client, "press_key", key=app.key, delivery_mode=mode, **window)

        def click(mode: str) -> Awaitable[Answer]:
            x, y = trial.next_point()
            return ask(client, "click", x=x, y=y, coordinate_frame="desktop", delivery_mode=mode, **window)

        async def quickest(call: Callable[[str], Awaitable[Answer]]) -> float:
            """Its default way is the quicker one, but does not reach every app."""
            with contextlib.suppress(RuntimeError):
                if median := await trial.actions(lambda: call("background"), tells=False):
                    return median
            if call is click:
                trial.next_point()  # So that the place that was missed comes again: the other is chosen already.
            median = await trial.actions(lambda: call("foreground"), tells=False)
            rig.require(median, f"{PEER}'s input does nothing")
            return median

        first, *later = await trial.reads(read, is_whole=False)
        keys = await quickest(key)
        await ask(client, "get_desktop_state")  # Its clicks refer to the last screenshot.
        return [first, statistics.median(later), keys, await quickest(click)]


async def measure(program: str, rounds: int, name: str) -> None:
    app = APPS[name]
    with rig.empty_desk() as (bench, folder):
        # Each server first reads this, so that its first read of the app is not also its start-up.
        other = bench.launch("xterm", "-geometry", "30x2+1500+900", "-e", "sh", "-c", "echo Ready; exec cat")
        trial = Trial(bench, folder, app, rounds)
        ours = await _ours(bench, trial, app, other)
        theirs = await _peers(bench, trial, app, other, program)
    targets = {"first read": 1, "read": READ_TARGET, "key": ACTION_TARGET, "click": ACTION_TARGET}
    for (what, target), own, peers in zip(targets.items(), ours, theirs, strict=True):
        rig.at_least(f"{name}, {what}: {OURS} {own:.0f} ms, {PEER} {peers:.0f} ms", peers / own, target)
