"""The portal client against a stand-in, beside a Sway whose own protocols are hidden, as they are absent on KDE."""

import contextlib
import json

import pytest

from tests.platforms.wayland.portal_stand_in import NODE, PortalStandIn
from tests.support.sway import headless_sway
from tests.support.waiting import until
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.platforms.wayland import portal


@pytest.fixture(scope="module")
def environ():
    with headless_sway("resolution 1600x1200 scale 2 position 0 0", "resolution 800x600 position 800 0") as environ:
        yield environ


@pytest.fixture
def stand_in(environ, home):
    with contextlib.closing(PortalStandIn(environ)) as stand_in:
        yield stand_in


@pytest.fixture
def connect(environ, connect_without, stand_in):
    return lambda: connect_without(environ, "zwlr_", "virtual_keyboard", "data_control")


def fault(action, *arguments):
    try:
        action(*arguments)
    except TruehandError as error:
        return f"{error.code}: {error}"
    return ""


def test_permission_is_asked_at_first_use_and_only_once(connect, stand_in, home):
    first = connect()
    assert stand_in.prompts == 0
    first.screen.monitors()
    for _ in range(2):
        connect().screen.monitors()
    assert stand_in.prompts == 1
    assert json.loads((home / "portal.json").read_text())["format"] == 1
    assert (home / "portal.json").stat().st_mode & 0o077 == 0


def test_a_damaged_token_costs_one_prompt(connect, stand_in, home):
    home.mkdir()
    (home / "portal.json").write_text("{")
    for _ in range(2):
        connect().screen.monitors()
    assert stand_in.prompts == 1


def test_a_token_from_a_later_release_is_refused_and_kept(connect, home):
    home.mkdir()
    (home / "portal.json").write_text('{"format": 2}')
    assert "Upgrade" in fault(connect().screen.monitors)
    assert (home / "portal.json").read_text() == '{"format": 2}'


def test_a_refusal_is_said_and_not_asked_about_again(connect, stand_in):
    stand_in.answer = "cancel"
    platform = connect()
    for action in (platform.screen.monitors, platform.clipboard.read, lambda: platform.input.key("a", True)):
        assert fault(action).startswith("denied: Permission to see and control this desktop was refused")
    assert stand_in.prompts == 1


def test_sharing_without_control_refuses_input_and_is_not_remembered(connect, stand_in):
    stand_in.answer = "view"
    assert "control of it was refused" in fault(connect().input.move, Point(1, 1))
    stand_in.answer = "share"
    connect().input.move(Point(1, 1))
    assert stand_in.prompts == 2


def test_an_unanswered_prompt_ends_and_can_be_tried_again(connect, stand_in, monkeypatch):
    stand_in.answer = "ignore"
    platform = connect()
    with monkeypatch.context() as patch:
        patch.setattr(portal, "PROMPT_SECONDS", 0.3)
        assert fault(platform.screen.monitors).startswith("timeout: Nobody answered")
    stand_in.answer = "share"
    assert platform.screen.monitors()


def test_a_withdrawal_is_said_and_forgets_the_token(connect, stand_in, home):
    platform = connect()
    platform.screen.monitors()
    stand_in.stop_sharing()
    assert "was withdrawn" in until(lambda: fault(platform.input.move, Point(1, 1)))
    assert fault(platform.screen.capture, Box(0, 0, 9, 9)).startswith("denied")
    until(lambda: not (home / "portal.json").exists())


def test_only_shared_monitors_are_offered(connect):
    assert [monitor.box for monitor in connect().screen.monitors()] == [Box(0, 0, 1600, 1200)]


def test_input_is_sent_in_the_published_units(connect, stand_in):
    hand = connect().input
    hand.move(Point(1500, 101))
    hand.button("right", True)
    hand.scroll("up", 2)
    hand.type("A\n", lambda: None)
    hand.release_all()
    assert stand_in.notified[1:] == [
        ("PointerMotionAbsolute", NODE, 750.25, 50.75),
        ("PointerButton", 0x111, 1),
        *[("PointerAxisDiscrete", 0, -1)] * 2,
        *[("KeyboardKeysym", 0x41, state) for state in (1, 0)],
        *[("KeyboardKeycode", 28, state) for state in (1, 0)],
        ("PointerButton", 0x111, 0),
    ]


def test_text_that_the_layout_lacks_is_refused_before_any_key(connect, stand_in):
    assert "no key for '世界'" in fault(connect().input.type, "Hello 世界", lambda: None)
    assert not [call for call in stand_in.notified if call[0].startswith("Keyboard")]


def test_the_clipboard_goes_both_ways(connect, stand_in):
    clipboard = connect().clipboard
    assert clipboard.read() is None
    clipboard.write("Héllo, 世界" * 20_000)
    assert stand_in.paste().decode() == clipboard.read() == "Héllo, 世界" * 20_000
    stand_in.copy("text/plain;charset=utf-8", "Привет".encode())
    until(lambda: clipboard.read() == "Привет")
    stand_in.copy("image/png", b"\x89PNG")
    until(lambda: clipboard.read() is None)


def test_an_old_portal_lacks_only_the_clipboard(connect, stand_in):
    stand_in.has_clipboard = False
    platform = connect()
    assert fault(platform.clipboard.read).startswith("unavailable: This desktop does not share its clipboard")
    platform.input.move(Point(1, 1))
    assert stand_in.notified[-1][0] == "PointerMotionAbsolute"
