import contextlib

import pytest

from tests.platforms.atspi.conftest import Desk
from tests.support.sway import headless_sway
from tests.support.waiting import until
from truehand.geometry import Point
from truehand.platforms import connect


@pytest.fixture(scope="module")
def sway(tmp_path_factory):
    with headless_sway("resolution 1920x1080 scale 2") as environ, contextlib.closing(connect(environ)) as platform:
        desk = Desk(platform, tmp_path_factory.mktemp("wayland"))
        with contextlib.closing(desk.atspi):
            yield desk


@pytest.mark.parametrize("version", [3, 4])
def test_window_relative_positions_are_placed_on_a_scaled_output(sway, version):
    sway.platform.input.move(Point(900, 900))  # The seat has no pointer until one is used.
    with sway.form(version) as form:
        # Sway resizes a new window, and the form follows a moment later.
        until(lambda: form.find("text", "Full name").box[:2] == form.window().box[:2])
        sway.click(form.find("button", "Step 1"))
        form.logged("clicked Step 1")
