import contextlib
import subprocess
import sys

import pytest

from tests.support.probes import Probe
from truehand import platforms

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]


@pytest.fixture(scope="module")
def platform():
    with contextlib.closing(platforms.start_virtual(1280, 800)) as platform:
        yield platform


@pytest.fixture(scope="module")
def probe(platform):
    """`probe("gtk")` is that app, focused. Each is started once for a module."""
    opened = {}
    with contextlib.ExitStack() as stack:

        def focused(kind):
            if kind not in opened:
                opened[kind] = stack.enter_context(Probe(platform, kind))
            return opened[kind].start_afresh()

        yield focused


@pytest.fixture(scope="module")
def run(platform):
    """Runs one of X's own tools on the desktop, and gives its output."""

    def run(*command):
        return subprocess.run(command, env=platform.environ, capture_output=True, check=True, timeout=30).stdout

    return run


@pytest.fixture(scope="module")
def server(platform):
    """A connection of the test's own, to ask the server how things stand."""
    from truehand.platforms.x11.address import Address
    from truehand.platforms.x11.link import Link

    with contextlib.closing(Link(Address.of(platform.environ))) as link:
        yield link
