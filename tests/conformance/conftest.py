"""The desktops that the suite runs on: private ones on Linux, and the machine's own elsewhere."""

import contextlib

import pytest

from truehand import platforms
from truehand.doctor.selftest.witness import Witness

SWAY_OUTPUTS = {"sway": "resolution 1280x800", "sway-scale-2": "resolution 1600x1200 scale 2"}
DESKTOPS = ["x11", *SWAY_OUTPUTS] if platforms.SYSTEM == "linux" else [platforms.SYSTEM]


@pytest.fixture(scope="module", params=DESKTOPS)
def platform(request):
    with contextlib.ExitStack() as stack:
        if request.param in SWAY_OUTPUTS:
            from tests.support.sway import headless_sway

            platform = platforms.connect(stack.enter_context(headless_sway(SWAY_OUTPUTS[request.param])))
        else:
            platform = platforms.start_virtual(1280, 800) if request.param == "x11" else platforms.connect()
        stack.callback(platform.close)
        yield platform


@pytest.fixture(scope="module")
def shared_witness(platform):
    with Witness(platform, patience=20) as witness:
        yield witness


@pytest.fixture
def witness(shared_witness):
    shared_witness.platform.windows.focus(shared_witness.window())
    yield shared_witness
    shared_witness.let_go()
