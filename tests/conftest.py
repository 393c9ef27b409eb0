"""Keeps every test away from the user's desktop, state, keys and servers."""

import os
import signal
import socket
import sys

import pytest
from hypothesis import settings

from tests.support.desktops import Bench
from tests.support.forms import Form
from truehand import Desktop

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
# A shell starts a background job with Ctrl+C ignored, and the programs that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Only the tests that need no desktop, browser or server.")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        slow = {item for item in items if "shared_desktop" in item.fixturenames or item.get_closest_marker("slow")}
        config.hook.pytest_deselected(items=list(slow))
        items[:] = [item for item in items if item not in slow]


@pytest.fixture(scope="session", autouse=True)
def no_desktop_when_quick(request):
    """A test that starts a desktop of its own needs no mark to stay out of the quick tier."""
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("--quick") and sys.platform == "linux":
            patch.setattr(
                "truehand.platforms.virtual.session.VirtualSession.__init__", lambda *_, **__: pytest.skip("desktop")
            )
        yield


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    # A port that is bound and never listens: default addresses lead to nothing but this.
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        for name in list(os.environ):
            if name.startswith(("TRUEHAND_", "TYPESAFE_")) or name.endswith(("_API_KEY", "_BASE_URL")):
                patch.delenv(name)
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "DBUS_SESSION_BUS_ADDRESS"):
            patch.delenv(name, raising=False)
        use_empty_folders(patch, tmp_path_factory.mktemp("user"))
        patch.setenv("TRUEHAND_ACCEPT", "1")
        patch.setenv("TRUEHAND_PORT", str(port))
        patch.setenv("TRUEHAND_BROWSER_PORT", str(port))
        patch.setenv("OLLAMA_HOST", f"http://127.0.0.1:{port}")
        patch.setenv("HF_HUB_OFFLINE", "1")
        yield


@pytest.fixture(scope="module", autouse=True)
def private_folders(private_environment, tmp_path_factory):
    """Which files a worker ran before differs from run to run, so no skill or app's setting may outlast its file."""
    with pytest.MonkeyPatch.context() as patch:
        use_empty_folders(patch, tmp_path_factory.mktemp("user"))
        yield


def use_empty_folders(patch, parent):
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "TRUEHAND_HOME", "HF_HOME"):
        (parent / name.lower()).mkdir()
        patch.setenv(name, str(parent / name.lower()))


@pytest.fixture
def no_back_off(monkeypatch):
    """A model's retries are as many, without the pauses between them."""
    monkeypatch.setattr("truehand.models.client._LONGEST_PAUSE", 0)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty Truehand home for one test."""
    monkeypatch.setenv("TRUEHAND_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="module")
def shared_desktop(private_folders):
    with Desktop.virtual(size=(1280, 800)) as desktop:
        yield desktop


@pytest.fixture
def bench(shared_desktop):
    """An empty 1280x800 virtual desktop, where image space and screen pixels are the same."""
    bench = Bench(shared_desktop)
    yield bench
    bench.clear()


@pytest.fixture
def gtk_form(bench, tmp_path):
    return Form(bench, tmp_path, "gtk")


@pytest.fixture
def tk_form(bench, tmp_path):
    return Form(bench, tmp_path, "tk")


@pytest.fixture(params=["gtk", "tk"])
def form(request):
    """A form seen by accessibility, then the same form seen by pixels alone."""
    return request.getfixturevalue(f"{request.param}_form")
