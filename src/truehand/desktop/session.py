"""One call of a client: its deadline, what stops it, and what it has sent."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from truehand.desktop import trace
from truehand.desktop.client import Client, Runs, View
from truehand.desktop.events import Acted, Event, Sending
from truehand.desktop.held import Held
from truehand.desktop.machine import Machine, OpenDesktop
from truehand.errors import TruehandError
from truehand.geometry import Box, Point, Viewport
from truehand.platforms.base import Platform, Window
from truehand.safety.secrets import Secrets
from truehand.settings import Settings
from truehand.sight.reader import Sight

NO_AGENT = "There is no agent here. Use `truehand start` or `truehand mcp`."

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Session:
    """A batch or a run is one call too, with a nested one for each of its steps."""

    client: Client
    stop: threading.Event = field(default_factory=threading.Event)
    deadline: float = math.inf
    """On the monotonic clock."""
    monitor: int | None = None
    """The monitor that this call names."""
    sent: list[Sending] = field(default_factory=list)
    """The input of this call so far, also any that was cut short."""
    acted: list[Acted] = field(default_factory=list)
    """Its own actions that have ended, without those of nested calls."""
    held: Held | None = None
    """Set inside a batch or a script."""
    more_follows: bool = False
    """Another action is to come at once, so keys that the app has answered need not wait for a quiet screen."""

    def with_client(self, **changes: Any) -> "Session":
        return replace(self, client=replace(self.client, **changes))

    @property
    def machine(self) -> Machine:
        return self.client.machine

    @property
    def settings(self) -> Settings:
        return self.client.settings

    @property
    def view(self) -> View:
        return self.client.view

    @property
    def secrets(self) -> Secrets:
        return self.machine.secrets

    @property
    def connection(self) -> OpenDesktop:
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
        return self.deadline + self.client.extra_seconds() - time.monotonic()

    def require_unlocked(self) -> None:
        """Whatever reads the desktop asks this first."""
        self.await_hand_back()
        if self.platform.screen.locked():
            raise TruehandError("unavailable", "The screen is locked. A person must unlock it.")

    def await_hand_back(self) -> None:
        """While a person has taken the desktop over, a run waits and any other caller is refused."""
        if not self.machine.takeover.is_held or self.client.is_person:
            return
        if self.client.on_pause is None:
            raise TruehandError(
                "unavailable", "A person has taken this desktop over. Try again when they hand it back."
            )
        self.machine.takeover.wait(self.checkpoint)

    def require_runs(self) -> Runs:
        if self.client.runs is None:
            raise TruehandError("unavailable", NO_AGENT)
        return self.client.runs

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
        self.view.takeovers = self.machine.takeover.count
        if self.monitor is not None and self.view.keeps_monitor:
            self.view.monitor = self.monitor

    def emit(self, event: Event) -> None:
        if isinstance(event, Acted):
            for text in event.texts_in_secret_fields:
                self.secrets.add(text)
        self.trace(lambda: trace.line_for(event))
        for listener in tuple(self.client.listeners):
            listener(event)

    def trace(self, line: Callable[[], str]) -> None:
        """For `--debug`. The line is made only if it is wanted."""
        if trace.is_on() and (text := line()):
            trace.log.debug("%s", self.secrets.redact(text))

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

    @contextmanager
    def holding_input(self) -> Iterator[None]:
        """After a person has had the desktop, the first action that was planned before is refused."""
        with self.connection.lock.held(self.checkpoint):
            self.await_hand_back()
            if self.view.takeovers not in (None, self.machine.takeover.count):
                self.view.takeovers = None
                raise TruehandError("stale", "A person has used the desktop meanwhile. Nothing was sent; look again.")
            yield

    def poll(self, probe: Callable[[], _Result], timeout: float, interval: float = 0.02) -> _Result:
        """The first true result of `probe`, or its last one when the time is up."""
        deadline = time.monotonic() + min(timeout, self.remaining - 1)
        while not (result := probe()) and time.monotonic() < deadline:
            self.stop.wait(interval)
            self.checkpoint()
        return result
