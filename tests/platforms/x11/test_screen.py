import contextlib
import os
import signal

import psutil
import pytest

from truehand import platforms
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.platforms.x11.screen import _Reader


def paint(server, colour):
    with server.use() as x:
        x.core.ChangeWindowAttributes(x.root, 2, [colour])
        x.core.ClearArea(False, x.root, 0, 0, 0, 0)
        x.sync()


def test_a_capture_is_the_callers_own_and_black_off_the_screen(platform, server):
    paint(server, 0x102030)
    platform.input.move(Point(5, 5))
    whole = platform.screen.capture(Box(0, 0, 1280, 800))
    paint(server, 0xFFFFFF)
    corner = platform.screen.capture(Box(-10, 790, 30, 20))[..., :3]
    assert whole.shape == (800, 1280, 4)
    assert (whole[..., :3] == (0x30, 0x20, 0x10)).all()
    assert (corner[:10, 10:] == 255).all()
    assert corner.sum() == 10 * 20 * 3 * 255


def test_a_server_that_shares_no_memory_gives_the_same_pixels(platform, server, probe):
    app = probe("xterm")
    with app.frozen(), server.use() as x:
        box = app.window.box
        assert (_Reader(x, local=False).capture(box) == platform.screen.capture(box)).all()
    assert platform.screen.capture(box).any()


def test_monitors_come_primary_first_with_black_between(platform, server, run):
    paint(server, 0xFFFFFF)
    run("xrandr", "--setmonitor", "left", "600/160x800/210+0+0", "screen")
    run("xrandr", "--setmonitor", "*right", "640/170x400/105+640+0", "none")
    monitors = platform.screen.monitors()
    row = platform.screen.capture(Box(590, 0, 60, 1))[0, :, 0]
    run("xrandr", "--delmonitor", "left")
    run("xrandr", "--delmonitor", "right")
    assert [(each.name, each.box) for each in monitors] == [
        ("right", Box(640, 0, 640, 400)),
        ("left", Box(0, 0, 600, 800)),
    ]
    assert list(row) == [255] * 10 + [0] * 40 + [255] * 10


def test_a_change_of_resolution_is_followed(platform, run):
    run("xrandr", "--newmode", "small", "1", "800", "800", "800", "800", "600", "600", "600", "600")
    run("xrandr", "--addmode", "screen", "small")
    run("xrandr", "--output", "screen", "--mode", "small")
    assert [monitor.box for monitor in platform.screen.monitors()] == [Box(0, 0, 800, 600)]
    assert not platform.screen.capture(Box(0, 0, 1280, 800))[600:].any()


def test_a_frozen_or_dead_server_gives_a_coded_error():
    with contextlib.closing(platforms.start_virtual(320, 240)) as platform:
        box = platform.screen.monitors()[0].box
        authority = platform.environ["XAUTHORITY"]
        (xvfb,) = (
            child for child in psutil.Process().children() if child.name() == "Xvfb" and authority in child.cmdline()
        )
        os.kill(xvfb.pid, signal.SIGSTOP)
        with pytest.raises(TruehandError) as frozen:
            platform.screen.capture(box)
        os.kill(xvfb.pid, signal.SIGCONT)
        assert frozen.value.code == "timeout"
        assert platform.screen.capture(box).shape == (240, 320, 4)

        xvfb.terminate()
        xvfb.wait(20)
        for call in (platform.screen.monitors, platform.windows.list, platform.input.pointer, platform.clipboard.read):
            with pytest.raises(TruehandError) as dead:
                call()
            assert dead.value.code == "unavailable"


def test_a_missing_cookie_or_a_bad_display_names_the_remedy(platform, tmp_path):
    with pytest.raises(TruehandError, match="XAUTHORITY"):
        platforms.connect({**platform.environ, "XAUTHORITY": str(tmp_path / "none")})
    with pytest.raises(TruehandError, match="should look like :0"):
        platforms.connect({"DISPLAY": "nonsense"})


def test_a_second_connection_has_the_same_identity_and_leaks_nothing(platform):
    before = psutil.Process().num_fds()
    with contextlib.closing(platforms.connect(platform.environ)) as second:
        assert second.identity == platform.identity
        assert second.scratch is None
        second.screen.capture(Box(0, 0, 10, 10))
        second.windows.list()
        second.clipboard.write("text")
        assert not second.screen.locked()
    del second
    assert psutil.Process().num_fds() <= before
