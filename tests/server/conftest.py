import pytest

from tests.support.servers import Server, on_desktop
from truehand.desktop.api import session_of


@pytest.fixture(scope="module")
def running_server(shared_desktop):
    with Server("start", env=on_desktop(session_of(shared_desktop).platform)) as server:
        yield server


@pytest.fixture
def server(running_server, bench):
    """`truehand start`, on the bench's desktop."""
    running_server.execute("get_windows")
    yield running_server
    running_server.http.post("/abort")
