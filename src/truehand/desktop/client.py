"""One caller of a desktop, for as long as it stays: a program, an MCP connection, or a run."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from truehand.desktop.events import Listener
from truehand.desktop.machine import Machine
from truehand.geometry import Box
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.safety.approval import Approver
from truehand.safety.intent import Intent
from truehand.safety.named_secrets import SecretRights
from truehand.settings import Settings
from truehand.sight.scene import Scene

Guard = Callable[[Intent], None]
"""A rule beyond the tiers, which raises to refuse an action."""


class Runs(Protocol):
    """Work that outlives a server's call, as the tools below the agent know it."""

    def start(self, task: str, session: Any, max_seconds: float) -> str:
        """Begin a run in the background for the calling `Session`, and give its id."""

    def adopt(self, stop: threading.Event, summary: Callable[[], dict[str, Any]]) -> str:
        """Give an id to a script that goes on after its call, so that it can be awaited and aborted as a run is."""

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
    takeovers: int | None = None
    """How often a person had had the desktop when it last looked."""
    takes_pictures: bool = True
    """False for a caller that cannot look at one, which then gets none unasked."""
    last_seen: dict[int, list[Node]] = field(default_factory=dict)
    """Each open window's elements when an action last read it, so that it is no news when it is uncovered."""


@dataclass(frozen=True, kw_only=True)
class Client:
    machine: Machine
    settings: Settings
    origin: str = "library"
    view: View = field(default_factory=View)
    approvers: tuple[Approver, ...] = ()
    guards: list[Guard] = field(default_factory=list)
    listeners: list[Listener] = field(default_factory=list)
    secret_rights: SecretRights = field(default_factory=SecretRights)
    on_pause: Callable[[bool], None] | None = None
    """If set, actions wait while a person moves the pointer, and say so here."""
    runs: Runs | None = None
    is_person: bool = False
    """The dashboard, which still sees the desktop while a person has taken it over."""
    extra_seconds: Callable[[], float] = lambda: 0.0
    """How far its deadlines have been put off, by time that a person took."""
