"""The self-test must fail on a desktop that is faulty, and leave a sound one as it found it."""

import contextlib
import dataclasses

import numpy as np
import pytest

from tests.support.waiting import until
from truehand import platforms
from truehand.doctor.selftest import checks, self_test
from truehand.doctor.selftest.own_window import OwnWindow
from truehand.errors import TruehandError
from truehand.geometry import Point

pytestmark = pytest.mark.skipif(platforms.SYSTEM != "linux", reason="needs a virtual desktop")


class Altered:
    """A real part of a platform, with some methods replaced."""

    def __init__(self, part, **methods):
        self._part = part
        vars(self).update(methods)

    def __getattr__(self, name):
        return getattr(self._part, name)


@pytest.fixture(scope="module")
def platform():
    with contextlib.closing(platforms.start_virtual(800, 600)) as platform:
        yield platform


@pytest.fixture(scope="module")
def shown(platform):
    with OwnWindow(platform, timeout=20) as own_window:
        own_window.take_focus()
        yield own_window


@pytest.fixture
def spoil(shown, platform, monkeypatch):
    def spoil(part, **methods):
        shown.pad()
        shown.clear()
        faulty = dataclasses.replace(platform, **{part: Altered(getattr(platform, part), **methods)})
        monkeypatch.setattr(shown, "platform", faulty)
        monkeypatch.setattr(shown, "timeout", 1)
        return shown

    return spoil


def test_a_pointer_that_is_three_pixels_off_fails(platform, spoil):
    own_window = spoil("input", move=lambda point: platform.input.move(Point(point.x + 3, point.y)))
    with pytest.raises(TruehandError, match="Sent a left press"):
        checks.pointer(own_window)


def test_typing_that_drops_characters_fails(platform, spoil):
    own_window = spoil("input", type=lambda text, checkpoint: platform.input.type(text.replace("世", ""), checkpoint))
    with pytest.raises(TruehandError, match="but the window got"):
        checks.typing(own_window)


def test_an_upside_down_picture_fails_and_nothing_is_clicked(platform, spoil):
    own_window = spoil("screen", capture=lambda box: np.ascontiguousarray(platform.screen.capture(box)[::-1]))
    before = platform.input.pointer()
    with pytest.raises(TruehandError, match="not in the picture"):
        checks.pointer(own_window)
    assert platform.input.pointer() == before


def test_a_window_that_cannot_open_is_one_failed_check_with_the_remedy(platform):
    def launch(command):
        return platform.apps.launch(["env", "DISPLAY=", *command])

    (check,) = self_test(dataclasses.replace(platform, apps=Altered(platform.apps, launch=launch)))
    assert (check.name, check.passed) == ("launching", False)
    assert "Install GTK 3" in check.detail


def test_the_clipboards_text_is_put_back(platform, shown):
    platform.clipboard.write("the person's own")
    checks.clipboard(shown)
    assert platform.clipboard.read() == "the person's own"


def test_the_window_goes_when_the_self_test_is_abandoned(platform):
    before = len(platform.windows.list())
    running = self_test(platform)
    assert next(running).passed
    until(lambda: len(platform.windows.list()) > before)
    running.close()
    until(lambda: len(platform.windows.list()) == before)
