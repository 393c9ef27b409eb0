import pytest

from tests.support.waiting import until
from truehand.geometry import Point


@pytest.mark.parametrize(("button", "number"), [("left", 1), ("middle", 2), ("right", 3), ("back", 8), ("forward", 9)])
def test_each_button_lands_where_the_pointer_is(platform, probe, button, number):
    app = probe("gtk")
    point = Point(app.window.box.x + 20 * number, app.window.box.y + 50)
    platform.input.move(point)
    platform.input.button(button, True)
    platform.input.button(button, False)
    assert platform.input.pointer() == point
    until(lambda: app.events("button") == [[number, True, *point], [number, False, *point]])


def test_scrolling_gives_exact_notches_on_both_axes(platform, probe):
    app = probe("gtk")
    platform.input.move(app.window.box.center)
    for direction, notches in (("down", 3), ("up", 1), ("right", 2), ("left", 4)):
        platform.input.scroll(direction, notches)
    until(lambda: app.events("scroll") == ["down"] * 3 + ["up"] + ["right"] * 2 + ["left"] * 4)


def test_release_all_ends_a_drag(platform, probe):
    app = probe("gtk")
    platform.input.move(app.window.box.center)
    platform.input.button("left", True)
    platform.input.release_all()
    until(lambda: [event[:2] for event in app.events("button")] == [[1, True], [1, False]])
