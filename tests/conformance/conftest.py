"""The desktops that the suite runs on: private ones on Linux, and the machine's own elsewhere."""

import contextlib

import pytest

from truehand import platforms
from truehand.doctor.selftest.own_window import OwnWindow
from truehand.errors import TruehandError

SWAY_OUTPUTS = {"sway": "resolution 1280x800", "sway-scale-2": "resolution 1600x1200 scale 2"}
SHELLS = [pytest.param(name, marks=pytest.mark.opt_in) for name in ("gnome", "kde")]
DESKTOPS = ["x11", *SWAY_OUTPUTS, *SHELLS] if platforms.SYSTEM == "linux" else [platforms.SYSTEM]

REFUSALS = {"gnome": "does not share its clipboard", "kde": "the keyboard layout has no key"}
"""What a desktop cannot do, as docs/platforms.md states. A test that meets this refusal is an expected failure."""


@pytest.fixture(scope="module", params=DESKTOPS)
def platform(request):
    with contextlib.ExitStack() as stack:
        if request.param in ("gnome", "kde"):
            from tests.support import shells

            desktop = shells.headless_gnome() if request.param == "gnome" else shells.headless_kde()
            yield stack.enter_context(shells.allowed(stack.enter_context(desktop)))
            return
        if request.param in SWAY_OUTPUTS:
            from tests.support.sway import headless_sway

            platform = platforms.connect(stack.enter_context(headless_sway(SWAY_OUTPUTS[request.param])))
        else:
            platform = platforms.start_virtual(1280, 800) if request.param == "x11" else platforms.connect()
        stack.callback(platform.close)
        yield platform


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except TruehandError as error:
        refusal = REFUSALS.get(item.callspec.params["platform"])
        if refusal and error.code == "unavailable" and refusal in error.message:
            pytest.xfail(error.message)
        raise


@pytest.fixture(scope="module")
def shared_own_window(platform):
    with OwnWindow(platform, timeout=20) as own_window:
        yield own_window


@pytest.fixture
def own_window(shared_own_window):
    shared_own_window.platform.windows.focus(shared_own_window.window())
    yield shared_own_window
    shared_own_window.let_go()
