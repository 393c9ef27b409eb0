"""A desktop's browser: found if it runs, started if not, and found again after it has died."""

import socket
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from truehand import storage
from truehand.browser import program
from truehand.browser.activity import Activity
from truehand.browser.endpoint import Endpoint
from truehand.errors import TruehandError
from truehand.platforms.base import App, Platform
from truehand.settings import Settings

if TYPE_CHECKING:
    from truehand.browser.automation import Automation

START_SECONDS = 40.0
_HANDOVER_SECONDS = 3.0


class Browser:
    def __init__(self, platform: Platform, settings: Settings) -> None:
        self._platform = platform
        self._settings = settings
        self._automation: Automation | None = None
        self._pids: dict[Endpoint, int] = {}
        self._port = settings.browser_port
        """As the browser knows it. From outside a sandbox it is reached by another."""
        self._guard = threading.Lock()
        self.activity = Activity()
        """Its requests and downloads, from the time that a tool first attached to it."""
        self.opened: set[str] = set()
        """The tabs that were opened to navigate in."""

    @property
    def automation(self) -> "Automation":
        with self._guard:
            if self._automation is None or self._automation.has_died:
                self.close()
                from truehand.browser.automation import Automation

                self._automation = Automation(self.activity)
            return self._automation

    def running(self) -> Endpoint | None:
        if self._platform.scratch is None:
            return Endpoint.at(self._settings.browser_port)
        try:
            port, path = self._platform.host_path(self._private_profile / "DevToolsActivePort").read_text().split()
            self._port = int(port)
        except (OSError, ValueError):
            return None
        sandbox = self._platform.sandbox
        # The file outlives a killed browser, and its port may since have gone to somebody else's.
        endpoint = Endpoint.at(sandbox.host_port(self._port) if sandbox else self._port)
        return endpoint if endpoint and endpoint.path == path else None

    def pid(self, endpoint: Endpoint, candidates: Iterable[int]) -> int | None:
        """The one of these processes that holds the port. None for a Flatpak or Snap, whose pids differ."""
        if endpoint not in self._pids and (pid := next((p for p in candidates if _listens(p, self._port)), None)):
            self._pids = {endpoint: pid}
        return self._pids.get(endpoint)

    def app(self) -> App:
        return program.find(self._platform, self._settings.browser)

    def start(self, app: App, checkpoint: Callable[[], None]) -> Endpoint:
        scratch = self._platform.scratch
        # Chrome and Edge cannot share a profile.
        profile = self._private_profile if scratch else storage.folder("browser", Path(app.command[0]).stem)
        port = 0 if scratch else self._settings.browser_port
        if port and not self.running():
            _require_free(port)
        program.prepare(self._platform.host_path(profile / "Default").parent)
        process = self._platform.apps.launch(program.command(app, profile, port, throwaway=scratch is not None))
        self.automation  # noqa: B018 - it starts while the browser does
        deadline = time.monotonic() + START_SECONDS
        while not ((endpoint := self.running()) and endpoint.tabs()):
            if status := process.poll():
                raise TruehandError(
                    "unavailable", f"{app.name} exited with status {status}. Run it by hand to see why."
                )
            if status == 0:
                deadline = min(deadline, time.monotonic() + _HANDOVER_SECONDS)
            if time.monotonic() > deadline:
                raise TruehandError(
                    "unavailable",
                    f"{app.name} was started but opened no debugging port. Close any window that uses {profile}.",
                )
            checkpoint()
            time.sleep(0.02)
        return endpoint

    @property
    def _private_profile(self) -> Path:
        """On a virtual desktop, as the browser sees it."""
        sandbox, scratch = self._platform.sandbox, self._platform.scratch
        assert scratch
        return (sandbox.profiles if sandbox else scratch) / "browser"

    def close(self) -> None:
        """Lets go of the browser, which stays open for its user."""
        if self._automation:
            self._automation.close()


def _require_free(port: int) -> None:
    """The browser would start all the same, and could never be reached."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise TruehandError("unavailable", _why_taken(port)) from None


def _why_taken(port: int) -> str:
    for process in psutil.process_iter(["cmdline"]):
        if f"--remote-debugging-port={port}" in " ".join(process.info["cmdline"] or ()) and _listens(process.pid, port):
            return f"The browser on port {port} (pid {process.pid}) is not responding. Wait for it, or close it."
    return f"Another program has port {port}. Set TRUEHAND_BROWSER_PORT to a free one."


def _listens(pid: int, port: int) -> bool:
    try:
        sockets = psutil.Process(pid).net_connections("tcp4")
    except psutil.Error:
        return False
    return any(each.status == psutil.CONN_LISTEN and each.laddr and each.laddr.port == port for each in sockets)
