"""What Wine cannot show, against a stand-in for user32: other layouts, other monitors, and the walls round input."""

import os
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.keys import NAMED_KEYS
from truehand.platforms.windows import events, session
from truehand.platforms.windows import input as windows_input

SHIFT, CTRL, ALT = 0xA0, 0xA2, 0xA4
ACTIVE, POINTED = 1, 2


class User32:
    def __init__(self):
        self.sent, self.layout, self.dead_keys = [], {}, set()
        self.elevated, self.secure = set(), False

    def SendInput(self, count, batch, size):
        self.sent += [] if self.secure else batch
        return 0 if self.secure else count

    def keys(self):
        return [(e.keyboard.key or chr(e.keyboard.scan), not e.keyboard.flags & events.KEY_UP) for e in self.sent]

    def VkKeyScanExW(self, character, layout):
        return self.layout.get(chr(character), -1)

    def MapVirtualKeyExW(self, code, kind, layout):
        return 0x80000000 if kind == 2 and code in self.dead_keys else 0

    def __getattr__(self, name):
        return lambda *_: {"GetForegroundWindow": ACTIVE, "WindowFromPoint": POINTED}.get(name, 1)


@pytest.fixture
def system(monkeypatch):
    system = User32()
    monkeypatch.setattr(windows_input, "user32", system)
    monkeypatch.setattr(session, "on_secure_desktop", lambda: system.secure)
    monkeypatch.setattr(session, "pid_of", lambda window: -window)
    monkeypatch.setattr(session, "integrity", lambda pid: 0x3000 if -pid in system.elevated else 0x2000)
    monkeypatch.setattr(session, "process_name", lambda pid: "Taskmgr")
    return system


@pytest.fixture
def hand(system):
    return windows_input.WindowsInput()


@given(st.integers(-8000, 0), st.integers(1, 16000), st.floats(0, 1))
def test_a_move_survives_rounding_on_a_desktop_with_a_negative_origin(left, width, across):
    x = left + int(across * (width - 1))
    mouse = events.move(Point(x, x), Box(left, left, width, width)).mouse
    assert 0 <= mouse.dx == mouse.dy <= 65535
    assert left + mouse.dx * width // 65536 == x


def test_every_named_key_that_a_pc_has_is_known():
    assert NAMED_KEYS ^ events.VIRTUAL_KEYS.keys() == {"sysrq", "power"}


def test_a_left_handed_mouse_still_gets_the_primary_click():
    assert (
        events.button("left", True, swapped=True).mouse.flags == events.button("right", True, swapped=False).mouse.flags
    )


def test_a_shortcut_works_under_a_layout_without_its_letter(hand, system):
    hand.key("ctrl", True)
    hand.key("s", True)
    hand.release_all()
    assert system.keys() == [(CTRL, True), (ord("S"), True), (ord("S"), False), (CTRL, False)]


def test_a_key_that_needs_altgr_gets_it_and_gives_it_back(hand, system):
    system.layout["@"] = 0x600 | ord("Q")
    hand.key("@", True)
    hand.key("@", False)
    pressed = [CTRL, ALT, ord("Q")]
    assert system.keys() == [(code, True) for code in pressed] + [(code, False) for code in reversed(pressed)]


def test_a_dead_key_is_sent_as_its_character(hand, system):
    system.layout["^"], system.dead_keys = 0xDC, {0xDC}
    hand.key("^", True)
    hand.key("^", False)
    assert system.keys() == [("^", True), ("^", False)]


ACTIONS = {
    "move": lambda hand: hand.move(Point(1, 1)),
    "click": lambda hand: hand.button("left", True),
    "scroll": lambda hand: hand.scroll("down", 1),
    "key": lambda hand: hand.key("enter", True),
    "type": lambda hand: hand.type("a", lambda: None),
}


@pytest.mark.parametrize(("action", "window"), [*((name, ACTIVE) for name in ACTIONS), ("click", POINTED)])
def test_an_elevated_window_is_refused_before_any_input(hand, system, action, window):
    system.elevated.add(window)
    with pytest.raises(TruehandError, match="Taskmgr runs as administrator") as refusal:
        ACTIONS[action](hand)
    assert (refusal.value.code, system.sent) == ("unavailable", [])


@pytest.mark.parametrize("action", ACTIONS)
def test_the_secure_desktop_is_named(hand, system, action):
    system.secure = True
    with pytest.raises(TruehandError, match="secure desktop"):
        ACTIONS[action](hand)


def test_a_key_caught_down_by_the_secure_desktop_is_let_go_afterwards(hand, system):
    hand.key("shift", True)
    system.secure = True
    hand.release_all()
    system.secure = False
    hand.release_all()
    assert system.keys() == [(SHIFT, True), (SHIFT, False)]


@pytest.mark.parametrize(("error", "above_us"), [(5, True), (87, False)], ids=["denied", "gone"])
def test_a_process_that_cannot_be_opened_is_above_us_unless_it_has_gone(monkeypatch, error, above_us):
    monkeypatch.setattr(session, "kernel32", SimpleNamespace(OpenProcess=lambda *_: None))
    monkeypatch.setattr(session, "last_error", lambda: error)
    assert (session.integrity(os.getpid()) > 0x4000) == above_us
