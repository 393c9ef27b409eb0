"""One caller's use of a desktop: what it was last shown, who approves for it, and what stops it."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from truehand.desktop.machine import Connection, Machine
from truehand.errors import TruehandError
from truehand.geometry import Box, Point, Viewport
from truehand.platforms.base import Platform, Window
from truehand.safety.approval import Approver
from truehand.safety.intent import Intent
from truehand.settings import Settings
from truehand.sight.reader import Sight
from truehand.sight.scene import Scene

_Result = TypeVar("_Result")


class Runs(Protocol):
    """The agent, as the tools below it know it."""

    def start(self, task: str, session: "Session", max_seconds: float) -> str:
        """Begin a run in the background, and give its id."""

    def summary(self, run_id: str) -> dict[str, Any]:
        """At least `status`, `message`, `steps` (a count) and `seconds`."""


@dataclass(slots=True)
class View:
    """What a caller has been shown, which is what its next call refers to."""

    keeps_monitor: bool = True
    monitor: int = 0
    scene: Scene | None = None
    """The last element list."""
    focus: Window | None = None
    """The window that it expects its keys to reach."""
    layout: tuple[Box, ...] | None = None
    """The monitors as they were when it was last given positions."""


@dataclass(frozen=True, kw_only=True)
class Session:
    """Make a variant for one call or one run with `dataclasses.replace`."""

    machine: Machine
    settings: Settings
    origin: str = "library"
    view: View = field(default_factory=View)
    approvers: tuple[Approver, ...] = ()
    stop: threading.Event = field(default_factory=threading.Event)
    deadline: float = math.inf
    """On the monotonic clock."""
    monitor: int | None = None
    """The monitor that this call names."""
    guard: Callable[[Intent], None] | None = None
    """A further rule, which raises to refuse an action."""
    on_pause: Callable[[bool], None] | None = None
    """If set, actions wait while a person moves the pointer, and say so here."""
    secrets: set[str] = field(default_factory=set)
    """Texts meant for password fields, for whoever records this session to mask."""
    runs: Runs | None = None

    @property
    def connection(self) -> Connection:
        return self.machine.connection

    @property
    def platform(self) -> Platform:
        return self.connection.platform

    @property
    def sight(self) -> Sight:
        self.require_unlocked()
        return self.connection.sight

    @property
    def remaining(self) -> float:
        return self.deadline - time.monotonic()

    def require_unlocked(self) -> None:
        if self.platform.screen.locked():
            raise TruehandError("unavailable", "The screen is locked. A person must unlock it.")

    def require_runs(self) -> Runs:
        if self.runs is None:
            raise TruehandError("unavailable", "There is no agent here. Use `truehand start` or `truehand mcp`.")
        return self.runs

    def viewport(self) -> Viewport:
        monitors = self.platform.screen.monitors()
        if self.monitor is not None and not 0 <= self.monitor < len(monitors):
            known = ", ".join(f"{index} ({monitor.name})" for index, monitor in enumerate(monitors))
            raise TruehandError("bad_arguments", f"There is no monitor {self.monitor}. The monitors are: {known}.")
        index = self.view.monitor if self.monitor is None else self.monitor
        # A monitor that was unplugged since it was shown gives way to the primary.
        return Viewport.fitting(monitors[index if index < len(monitors) else 0].box)

    def layout(self) -> tuple[Box, ...]:
        return tuple(monitor.box for monitor in self.platform.screen.monitors())

    def to_desktop(self, x: float, y: float) -> Point:
        """A position that the caller gives. After a change of resolution, the first is refused."""
        shown, self.view.layout = self.view.layout, self.layout()
        if shown and shown != self.view.layout:
            raise TruehandError("stale", "The screen's resolution changed, so earlier positions are void. Look again.")
        return self.viewport().to_desktop(x, y)

    def note_shown(self, active: Window | None) -> None:
        """The caller has just been shown the screen."""
        self.view.focus, self.view.layout = active, self.layout()
        if self.monitor is not None and self.view.keeps_monitor:
            self.view.monitor = self.monitor

    def checkpoint(self) -> None:
        """Raises if the work in hand must end."""
        if self.stop.is_set() or self.machine.halted.is_set():
            raise TruehandError("stopped", "A person stopped this.")
        self.machine.stop_signal.check()
        if self.remaining < 0:
            raise TruehandError("timeout", "The time allowed ran out. Part of the work may have been done.")

    def input_checkpoint(self) -> None:
        self.checkpoint()
        self.connection.pointer.check_corner()

    def holding_input(self) -> AbstractContextManager[None]:
        return self.connection.lock.held(self.checkpoint)

    def poll(self, probe: Callable[[], _Result], timeout: float, interval: float = 0.02) -> _Result:
        """The first true result of `probe`, or its last one when the time is up."""
        deadline = time.monotonic() + min(timeout, self.remaining - 1)
        while not (result := probe()) and time.monotonic() < deadline:
            self.stop.wait(interval)
            self.checkpoint()
        return result
