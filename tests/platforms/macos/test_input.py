import pytest

from truehand.errors import TruehandError
from truehand.geometry import Point
from truehand.keys import NAMED_KEYS
from truehand.platforms.macos import keycodes
from truehand.platforms.macos.keycodes import COMMAND, SHIFT

DOWN, UP, MOVED, DRAGGED, KEY_DOWN, KEY_UP = 1, 2, 5, 6, 10, 11
CLICK_STATE, BUTTON_NUMBER = 1, 3


def click(platform, button="left"):
    platform.input.button(button, True)
    platform.input.button(button, False)


def press(platform, *keys):
    for key in keys:
        platform.input.key(key, True)
    for key in reversed(keys):
        platform.input.key(key, False)


def test_a_retina_pixel_is_half_a_point(platform, mac):
    platform.input.move(Point(201, 100))
    assert (mac.pointer, platform.input.pointer()) == ((100.5, 50), (201, 100))


def test_clicks_in_one_place_count_up(platform, mac):
    for _ in range(3):
        click(platform)
    assert [event.fields[CLICK_STATE] for event in mac.posted] == [1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize(
    "between",
    [lambda p: p.input.move(Point(50, 50)), lambda p: click(p, "right"), lambda p: p.input.type("a", lambda: None)],
    ids=["moving away", "another button", "typing"],
)
def test_a_series_of_clicks_ends(platform, mac, between):
    click(platform)
    between(platform)
    click(platform)
    assert mac.posted[-1].fields[CLICK_STATE] == 1


def test_a_move_with_a_button_held_is_a_drag(platform, mac):
    platform.input.button("left", True)
    platform.input.move(Point(40, 20))
    platform.input.button("left", False)
    platform.input.move(Point(0, 0))
    assert [event.kind for event in mac.posted] == [DOWN, DRAGGED, UP, MOVED]
    assert mac.posted[2].position == (20, 10)


def test_the_back_button_has_its_number(platform, mac):
    click(platform, "back")
    assert [(event.kind, event.fields[BUTTON_NUMBER]) for event in mac.posted] == [(25, 3), (26, 3)]


def test_held_modifiers_are_on_every_event_until_let_go(platform, mac):
    platform.input.key(platform.mod, True)
    platform.input.key("shift", True)
    platform.input.button("left", True)
    platform.input.release_all()
    assert [event.flags for event in mac.posted] == [COMMAND, COMMAND | SHIFT, COMMAND | SHIFT, COMMAND, 0, 0]
    assert mac.posted[-1].kind == UP


@pytest.mark.parametrize(
    ("layout", "code"), [({0: "a"}, 0), ({0: "q", 12: "a"}, 12), ({0: "ф"}, 0)], ids=["US", "French", "Russian"]
)
def test_a_shortcut_finds_its_key_under_the_layout(platform, mac, layout, code):
    mac.layout = layout
    press(platform, "super", "a")
    assert [(event.kind, event.code, event.flags) for event in mac.posted[1:3]] == [
        (KEY_DOWN, code, COMMAND),
        (KEY_UP, code, COMMAND),
    ]


def test_a_character_outside_the_layout_is_sent_as_text_but_never_as_a_shortcut(platform, mac):
    press(platform, "ж")
    assert [event.text for event in mac.posted] == ["ж", "ж"]
    with pytest.raises(TruehandError, match="no 'ж' key"):
        press(platform, "super", "ж")


def test_text_keeps_its_emoji_and_presses_enter(platform, mac):
    platform.input.type("é😀\r\n", lambda: None)
    assert [event.text or event.code for event in mac.posted if event.kind == KEY_DOWN] == ["é", "😀", 36]


def test_each_notch_is_an_event(platform, mac):
    platform.input.scroll("down", 2)
    platform.input.scroll("left", 1)
    assert [event.wheels for event in mac.posted] == [(-3, 0), (-3, 0), (0, 3)]


def test_key_tables_use_the_common_names_and_the_us_places():
    assert {*keycodes.NAMED, *keycodes.MEDIA} <= NAMED_KEYS
    assert [keycodes.US_CODES[key] for key in "acvq10lm.`"] == [0, 8, 9, 12, 18, 29, 37, 46, 47, 50]
