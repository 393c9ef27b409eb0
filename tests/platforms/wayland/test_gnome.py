"""The real portals on headless Mutter. `gnome.py` names the packages."""

import contextlib

import pytest

from tests.platforms.wayland.gnome import answering, headless_gnome
from truehand import platforms
from truehand.doctor.selftest import checks
from truehand.doctor.selftest.witness import Witness
from truehand.errors import TruehandError
from truehand.platforms.wayland import portal

pytestmark = pytest.mark.opt_in

SCREENS = {
    "scale 1": ("1280x800", 1, False),
    "scale 2": ("1920x1200", 2, False),
    "scale 2, logical layout": ("1920x1200", 2, True),
    "scale 1.5": ("1920x1200", 1.5, True),
}


@pytest.fixture(scope="module", params=SCREENS)
def witness(request):
    size, scale, logical_layout = SCREENS[request.param]
    with (
        headless_gnome(size, scale, logical_layout) as environ,
        contextlib.closing(platforms.connect(environ)) as gnome,
    ):
        (monitor,) = answering(gnome, "Allow remote interaction", "Share")
        assert (f"{monitor.box.width}x{monitor.box.height}", monitor.scale) == (size, scale)
        for down in (True, False):  # Headless, there is no keyboard to give a window the focus until one is used.
            gnome.input.key("shift", down)
        with Witness(gnome, patience=20) as witness:
            yield witness


@pytest.mark.parametrize("name", ["capture", "pointer", "drag", "scroll", "chords", "typing"])
def test_the_self_test_check(witness, name):
    assert checks.CHECKS[name](witness)


def test_every_ascii_character_arrives(witness):
    assert checks.typing(witness, "".join(map(chr, range(0x20, 0x7F))))


def test_the_window_list_is_unavailable(witness):
    with pytest.raises(TruehandError, match="does not tell other programs") as raised:
        witness.platform.windows.list()
    assert raised.value.code == "unavailable"


@pytest.fixture
def gnome():
    with headless_gnome() as environ, contextlib.closing(platforms.connect(environ)) as gnome:
        yield gnome


def test_cancelling_the_prompt_is_a_refusal(gnome):
    with pytest.raises(TruehandError, match="was refused") as raised:
        answering(gnome, "Cancel")
    assert raised.value.code == "denied"


def test_sharing_without_control_gives_pictures_and_refuses_input(gnome):
    (monitor,) = answering(gnome, "Share")
    assert gnome.screen.capture(monitor.box)[..., :3].any()
    with pytest.raises(TruehandError, match="control of it was refused"):
        gnome.input.move(monitor.box.center)


def test_an_unanswered_prompt_ends_at_the_deadline(gnome, monkeypatch):
    monkeypatch.setattr(portal, "PROMPT_SECONDS", 2)
    with pytest.raises(TruehandError, match="Nobody answered"):
        gnome.screen.monitors()
