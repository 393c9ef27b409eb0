"""Private desktops for tests, and calling tools on them as a client would."""

import contextlib

import psutil

from tests.support.waiting import until
from truehand import tools
from truehand.desktop.api import session_of
from truehand.desktop.client import View
from truehand.sight import stack


class Bench:
    """One test's use of a shared virtual desktop. `clear` closes whatever the test opened."""

    def __init__(self, desktop):
        self.desktop = desktop
        self.session = session_of(desktop)
        self.platform = self.session.platform
        self._launched = []

    def using(self, **settings):
        """The session, with other settings."""
        return self.session.with_client(settings=self.session.settings.overridden(**settings))

    def attempt(self, tool, session=None, **args):
        return tools.call(session or self.session, tool, args)

    def call(self, tool, session=None, **args):
        result = self.attempt(tool, session, **args)
        assert result.code is None, result.text
        return result

    def windows(self):
        return stack.applications(self.session.sight.windows())

    def launch(self, *command, title=""):
        """Start a program, and wait until its window has the focus and is drawn."""
        known = {window.id for window in self.windows()}
        self._launched.append(self.platform.apps.launch([str(part) for part in command]))

        def its_window():
            listed = stack.applications(self.platform.windows.list())
            return next((w for w in listed if w.id not in known and w.active and title in w.title), None)

        window = until(its_window, timeout=60)
        until(lambda: self.platform.windows.wait_idle(window, 1))
        self.session.view.focus = None
        return window

    def clear(self):
        # Every window on this private desktop belongs to a process that the test started.
        pids = {window.pid for window in self.session.sight.windows() if window.pid and window.kind != "desktop"}
        for pid in pids | {process.pid for process in self._launched if process.poll() is None}:
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                for member in [*process.children(recursive=True), process]:
                    with contextlib.suppress(psutil.Error):
                        member.kill()
        until(lambda: not self.windows())
        fresh = View()
        view = self.session.view
        view.monitor, view.scene, view.focus, view.layout = fresh.monitor, fresh.scene, fresh.focus, fresh.layout
        self.session.secrets.clear()
        self.session.stop.clear()
