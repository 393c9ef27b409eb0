import contextlib

import pytest

from truehand import platforms

collect_ignore_glob = [] if platforms.SYSTEM == "linux" else ["*"]


@pytest.fixture
def connect_without(monkeypatch):
    """Connects as if the compositor lacked every interface that has one of these words in its name."""
    from truehand.platforms.wayland.wire import WaylandConnection

    names = WaylandConnection.names
    with contextlib.ExitStack() as stack:

        def connect(environ, *words):
            def fewer(self, interface):
                return [] if any(word in interface for word in words) else names(self, interface)

            monkeypatch.setattr(WaylandConnection, "names", fewer)
            return stack.enter_context(contextlib.closing(platforms.connect(environ)))

        yield connect
