import contextlib

import pytest

from tests.support.waiting import until
from truehand.geometry import Point
from truehand.platforms import start_virtual
from truehand.sight.pixels import PixelReader


@pytest.fixture(scope="package")
def platform(private_environment):
    platform = start_virtual(1920, 1400)
    yield platform
    platform.close()


@pytest.fixture(scope="package")
def launch(platform):
    """Runs a command for the length of a `with` block, which gets its window."""

    @contextlib.contextmanager
    def launched(*command):
        before = {window.id for window in platform.windows.list()}

        def new_window():
            return next((w for w in platform.windows.list() if w.id not in before and w.kind == "normal"), None)

        platform.input.move(Point(1919, 1399))  # Nothing is drawn as hovered.
        process = platform.apps.launch([str(part) for part in command])
        try:
            yield until(new_window, timeout=60)
        finally:
            process.terminate()
            until(lambda: not new_window(), timeout=30)

    return launched


@pytest.fixture
def reader():
    return PixelReader()
