import contextlib
import itertools
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.waiting import until
from truehand.platforms import start_virtual
from truehand.platforms.atspi import AtSpi
from truehand.platforms.freedesktop.apps import ACCESSIBLE

HERE = Path(__file__).parent
collect_ignore_glob = [] if sys.platform == "linux" else ["*"]


class Program:
    """A running application, as accessibility shows it."""

    def __init__(self, desk, process, log=None):
        self.desk, self.process, self._log = desk, process, log
        self.pid = process.pid

    def windows(self):
        return [window for window in self.desk.platform.windows.list() if os_group(window.pid) == self.pid]

    def window(self, kind="normal"):
        return until(lambda: [window for window in self.windows() if window.kind == kind], 90)[0]

    def read(self):
        return self.desk.atspi.read(self.windows())

    def nodes(self):
        """From a read that ended in time, which one on a busy machine may not."""
        return until(lambda: (tree := self.read()).nodes and not tree.notes and tree.nodes, 60)

    def find(self, role, name=None, *states):
        def look():
            nodes = [node for node in self.nodes() if node.role == role and name in (None, node.name)]
            return [node for node in nodes if node.states >= set(states)]

        return until(look, 30)[0]

    def names(self, *roles):
        return [node.name for node in self.nodes() if node.role in roles]

    def logged(self, line):
        return until(lambda: self._log.exists() and line in self._log.read_text().splitlines())


class Desk:
    def __init__(self, platform, folder):
        self.platform, self.folder = platform, folder
        self.atspi = AtSpi(platform.environ, platform.windows.list)
        self.atspi.enable()
        self._numbers = itertools.count()

    @contextlib.contextmanager
    def run(self, *command, log=None, accessible=True, **settings):
        environ = {name: value for name, value in self.platform.environ.items() if name not in ACCESSIBLE}
        environ |= (ACCESSIBLE if accessible else {}) | settings
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env=environ, start_new_session=True, **quiet) as process:
            try:
                program = Program(self, process, log)
                until(program.windows, 90)
                yield program
            finally:
                os.killpg(process.pid, signal.SIGKILL)

    def form(self, version, rows=200, **settings):
        log = self.folder / f"form-{next(self._numbers)}.log"
        command = "/usr/bin/python3", HERE / "gtk_form.py", str(version), log, str(rows)
        return self.run(*command, log=log, GSK_RENDERER="cairo", **settings)

    def chromium(self, *flags, lines=60, accessible=True):
        return self.run(
            "chromium",
            f"--user-data-dir={self.folder / f'profile-{next(self._numbers)}'}",
            *("--no-sandbox", "--test-type", "--no-first-run", "--disable-gpu", "--password-store=basic"),
            *("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"),
            *("--window-size=900,690", "--window-position=60,10"),
            *["--force-renderer-accessibility"] * accessible,
            *flags,
            f"{(HERE / 'page.html').as_uri()}?lines={lines}",
            accessible=accessible,
        )

    def click(self, node, button="left"):
        self.platform.input.move(node.box.center)
        for down in (True, False):
            self.platform.input.button(button, down)

    def press(self, key):
        for down in (True, False):
            self.platform.input.key(key, down)

    def move(self, window, x, y):
        subprocess.run(["xdotool", "windowmove", str(window.id), str(x), str(y)], env=self.platform.environ, check=True)
        until(lambda: any(w.id == window.id and w.frame[:2] == (x, y) for w in self.platform.windows.list()))


def os_group(pid):
    with contextlib.suppress(OSError):
        return os.getpgid(pid) if pid else None


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with contextlib.closing(start_virtual(1920, 1080)) as platform:
        desk = Desk(platform, tmp_path_factory.mktemp("atspi"))
        with contextlib.closing(desk.atspi):
            yield desk
