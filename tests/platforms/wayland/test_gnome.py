"""GNOME's real portals and Truehand's extension, on headless GNOME Shell. Run them with scripts/test-desktops."""

import contextlib
import subprocess
import sys

import pytest

from tests.support.probes import Probe
from tests.support.shells import CONSENT, allowed, answering, headless_gnome
from tests.support.waiting import until
from truehand import platforms
from truehand.doctor.selftest import checks
from truehand.doctor.selftest.own_window import OwnWindow
from truehand.errors import TruehandError
from truehand.platforms.wayland import gnome as extension
from truehand.platforms.wayland import portal
from truehand.sight import stack

pytestmark = pytest.mark.opt_in

SCREENS = {
    "scale 2": ("1920x1200", 2, False),
    "scale 2, logical layout": ("1920x1200", 2, True),
    "scale 1.5": ("1920x1200", 1.5, True),
}
CHECKS = ["capture", "windows", "pointer", "drag", "scroll", "chords", "typing", "accessibility"]


@pytest.fixture(scope="module", params=SCREENS)
def own_window(request):
    """The conformance suite has scale 1."""
    size, scale, logical_layout = SCREENS[request.param]
    with headless_gnome(size, scale=scale, logical_layout=logical_layout) as environ, allowed(environ) as gnome:
        (monitor,) = gnome.screen.monitors()
        assert (f"{monitor.box.width}x{monitor.box.height}", monitor.scale) == (size, scale)
        with OwnWindow(gnome, timeout=20) as own_window:
            yield own_window


@pytest.mark.parametrize("name", CHECKS)
def test_the_self_test_check(own_window, name):
    assert checks.CHECKS[name](own_window)


def test_the_overview_notifications_and_system_dialogs_are_listed_over_the_windows():
    with headless_gnome() as environ, allowed(environ) as gnome, Probe(gnome, "gtk") as probe:
        until(lambda: probe.window.active)
        for down in (True, False):
            gnome.input.key("super", down)
        until(lambda: stack.active(gnome.windows.list()).title == "Activities")
        assert not probe.window.active
        gnome.windows.focus(probe.window)
        until(lambda: stack.active(gnome.windows.list()) == probe.window)
        # Without its display manager, GNOME shows a notification that it cannot lock the screen.
        until(lambda: gnome.windows.list()[0].title == "Notification")
        for key, down in (("alt", True), ("f2", True), ("f2", False), ("alt", False)):
            gnome.input.key(key, down)
        until(lambda: (active := stack.active(gnome.windows.list())) and active.title == "GNOME Shell")
        until(lambda: 100 < stack.active(gnome.windows.list()).frame.width < 800)


@pytest.fixture(scope="module")
def without_extension():
    with headless_gnome(extension=False) as environ:
        yield environ


@pytest.fixture
def gnome(without_extension):
    with contextlib.closing(platforms.connect(without_extension)) as gnome:
        yield gnome


def test_cancelling_the_prompt_is_a_refusal(gnome):
    with pytest.raises(TruehandError, match="was refused") as raised:
        answering(gnome.environ, gnome.screen.monitors, "Cancel")
    assert raised.value.code == "denied"


def test_sharing_without_control_gives_pictures_and_refuses_input(gnome):
    (monitor,) = answering(gnome.environ, gnome.screen.monitors, "Share")
    assert gnome.screen.capture(monitor.box)[..., :3].any()
    with pytest.raises(TruehandError, match="control of it was refused"):
        gnome.input.move(monitor.box.center)


def test_without_the_extension_the_active_app_is_known_but_cannot_be_arranged(without_extension):
    with allowed(without_extension) as gnome, Probe(gnome, "gtk") as probe:
        until(lambda: probe.window.active)
        assert (gnome.windows.list()[0].app, probe.window.frame) == ("python3", gnome.screen.monitors()[0].box)
        with probe.frozen():
            assert probe.window.active
        with pytest.raises(TruehandError, match="truehand grant") as raised:
            gnome.windows.minimize(probe.window)
        assert raised.value.code == "unavailable"


def test_grant_raises_the_prompt_and_installs_the_extension_beside_the_users_own(without_extension):
    def run(*command):
        return subprocess.run(command, env=without_extension, capture_output=True, text=True, timeout=90, check=False)

    enabled = ("org.gnome.shell", "enabled-extensions")
    run("gsettings", "set", *enabled, "['dock@example.org']")
    ran = answering(without_extension, lambda: run(sys.executable, "-m", "truehand", "grant"), *CONSENT["GNOME"])
    said = " ".join(ran.stdout.split())
    assert (ran.returncode, "Screen and input: granted" in said, "Windows: Log out and in" in said) == (1, True, True)
    assert run("gsettings", "get", *enabled).stdout.strip() == str(["dock@example.org", extension.UUID])


def test_an_unanswered_prompt_ends_at_the_deadline(gnome, monkeypatch):
    monkeypatch.setattr(portal, "PROMPT_SECONDS", 2)
    with pytest.raises(TruehandError, match="Nobody answered"):
        gnome.screen.monitors()
