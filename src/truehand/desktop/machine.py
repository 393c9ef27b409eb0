"""One desktop, and what all of its callers share."""

import atexit
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from types import FrameType
from weakref import WeakSet

from truehand import platforms, storage
from truehand.browser.browser import Browser
from truehand.desktop import trace
from truehand.desktop.input_lock import InputLock
from truehand.desktop.programs import Programs
from truehand.desktop.takeover import Takeover
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.nodes import Node
from truehand.platforms.base import Platform, SandboxOptions
from truehand.safety.apps import is_denied
from truehand.safety.secrets import Secrets
from truehand.safety.stop import Pointer, StopSignal
from truehand.settings import Settings
from truehand.sight.reader import Sight


@dataclass(slots=True)
class Traces:
    """What our own input left behind, where the screen does not show it."""

    last_click: tuple[Point | None, float] = (None, 0.0)
    hovered: Box | None = None
    clicked: Node | None = None
    """In a window without a tree, this is the best evidence of where the focus is."""
    tabbed: bool = False
    command_line: tuple[int, str] = (0, "")
    """A terminal's window, and what was typed there since the last key that was not a character."""
    takes_enter_at: float = 0.0
    """When a file chooser will have finished with the path that was typed, by the monotonic clock."""


@dataclass(frozen=True, slots=True)
class OpenDesktop:
    platform: Platform
    sight: Sight
    pointer: Pointer
    lock: InputLock
    traces: Traces = field(default_factory=Traces)


class Machine:
    """Connects at first use, so that a server with no display still starts and can say what is missing."""

    def __init__(self, settings: Settings, connect: Callable[[], Platform] | None = None) -> None:
        self.settings = settings
        self.stop_signal = StopSignal()
        self.secrets = Secrets()
        self.takeover = Takeover(self.secrets)
        self.programs = Programs()
        self.halted = threading.Event()
        if settings.debug:
            trace.enable()
        self._connect = connect or (lambda: open_platform(settings))
        self._connection: OpenDesktop | None = None
        self._browser: Browser | None = None
        self._guard = threading.RLock()
        self._cleanup = ExitStack()
        self._closed = False
        _open_machines.add(self)
        _let_sigterm_unwind()

    @property
    def connection(self) -> OpenDesktop:
        with self._guard:
            if self._closed:
                raise TruehandError("unavailable", "This desktop has been closed.")
            if self._connection is None:
                self._connection = self._open()
            return self._connection

    @property
    def browser(self) -> Browser:
        """Asking for it starts nothing."""
        with self._guard:
            platform = self.connection.platform
            if self._browser is None:
                self._browser = Browser(platform, self.settings)
                self._cleanup.callback(self._browser.close)
            return self._browser

    def close(self) -> None:
        self.halted.set()
        if self._connection:
            # The action under way must first let go of its keys.
            self._connection.lock.wait_until_free(2)
        with self._guard:
            self._closed = True
            self.programs.close()
            self._cleanup.close()

    def _open(self) -> OpenDesktop:
        with ExitStack() as cleanup:
            platform = self._connect()
            cleanup.callback(platform.close)
            shared = platform.scratch or storage.folder("locks")
            pointer = Pointer(platform, shared / f"{platform.identity}.pointer")
            cleanup.callback(pointer.close)
            sight = Sight(platform, lambda window: is_denied(window, self.settings.deny_apps))
            connection = OpenDesktop(platform, sight, pointer, InputLock(shared / f"{platform.identity}.lock"))
            self._cleanup.enter_context(cleanup.pop_all())
        atexit.register(self.close)
        self._cleanup.callback(atexit.unregister, self.close)
        return connection


def open_platform(settings: Settings, *, copies_home: bool = False) -> Platform:
    """The desktop that these settings ask for: the user's, a virtual one, or a sandbox."""
    if settings.sandbox:
        sandbox = SandboxOptions(
            shares=settings.share, network=not settings.no_network, home=settings.sandbox_home, copies_home=copies_home
        )
        return platforms.start_virtual(*settings.screen_size, sandbox)
    return platforms.start_virtual(*settings.screen_size) if settings.virtual else platforms.connect()


_open_machines: WeakSet[Machine] = WeakSet()


def _let_sigterm_unwind() -> None:
    """By default SIGTERM ends a process where it stands, which would leave a key held down."""
    if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, _on_sigterm)


def _on_sigterm(number: int, _: FrameType | None) -> None:
    for machine in list(_open_machines):
        machine.halted.set()
    raise SystemExit(128 + number)
