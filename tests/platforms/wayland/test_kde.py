"""KDE's real portal and Truehand's script, on headless KWin with two monitors. Run them with scripts/test-desktops."""

import contextlib
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.probes import Probe
from tests.support.shells import CONSENT, allowed, answering, headless_kde
from tests.support.waiting import until
from truehand import platforms
from truehand.doctor.selftest import checks
from truehand.doctor.selftest.own_window import OwnWindow
from truehand.geometry import Box
from truehand.platforms import permissions

pytestmark = pytest.mark.opt_in


@pytest.fixture(scope="module")
def kde():
    with headless_kde(monitors=2) as environ, allowed(environ) as kde:
        yield kde


def test_input_and_windows_are_right_on_both_monitors(kde):
    monitors = [monitor.box for monitor in kde.screen.monitors()]
    assert monitors == [Box(0, 0, 1280, 800), Box(1280, 0, 1280, 800)]
    with OwnWindow(kde, timeout=20) as own_window:
        for monitor in monitors:
            kde.windows.move(own_window.window(), own_window.window().frame._replace(x=monitor.x + 200, y=100))
            until(lambda monitor=monitor: monitor.encloses(own_window.pad()))
            for name in ("windows", "pointer", "drag", "accessibility"):
                assert checks.CHECKS[name](own_window)


def test_windows_of_one_title_keep_it_and_threads_list_at_once(kde):
    with OwnWindow(kde, timeout=20) as one, OwnWindow(kde, timeout=20) as other, ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda own_window: own_window.window().id, [one, other] * 8))) == 2


def test_a_second_client_has_its_own_script_and_takes_it_away(kde):
    def scripts():
        tree = ["gdbus", "introspect", "--session", "--dest=org.kde.KWin", "--object-path=/", "--recurse"]
        return subprocess.check_output(tree, env=kde.environ, text=True).count("interface org.kde.kwin.Script ")

    with Probe(kde, "gtk") as probe:
        with contextlib.closing(platforms.connect(kde.environ)) as second:
            assert probe.window.id in [window.id for window in second.windows.list()]
            assert scripts() == 2
        until(lambda: scripts() == 1)
        assert probe.window


def test_grant_raises_the_prompt(kde):
    (permission,) = answering(kde.environ, lambda: permissions.request(kde.environ), *CONSENT["KDE"])
    assert permission.granted
    assert "will ask each time" in permission.note
