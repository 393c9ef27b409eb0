from hypothesis import given
from hypothesis import strategies as st

from truehand.geometry import Box
from truehand.platforms.atspi.placement import calibrate
from truehand.platforms.base import Window

places = st.integers(-2000, 2000)
sizes = st.integers(50, 400).map(lambda quarter: quarter * 4)


@given(st.builds(Box, places, places, sizes, sizes), places, places, st.sampled_from([1, 1.25, 1.5, 2, 3]), st.data())
def test_content_lands_on_its_window_at_any_scale_origin_and_decoration(content, x, y, scale, data):
    box = Box(x, y, round(content.width * scale), round(content.height * scale))
    frame = Box.from_edges(box.x, box.y - round(24 * scale), box.right, box.bottom)
    with_title_bar = Box.from_edges(content.x, content.y - 24, content.right, content.bottom)
    with_shadow = Box.from_edges(content.x - 26, content.y - 23, content.right + 26, content.bottom + 29)
    extents = data.draw(st.sampled_from([content, with_title_bar, with_shadow]))

    fit = calibrate(extents, content, Window(id=1, title="", app="", pid=1, box=box, frame=frame))

    assert fit.placement.place(content) == box


def test_a_title_bar_that_the_toolkit_draws_but_does_not_count_is_above_its_content():
    extents = Box(0, 0, 700, 500)
    for scale in (1, 2):
        box = Box(286, 110, 706 * scale, 533 * scale)
        fit = calibrate(extents, extents, Window(id=1, title="", app="", pid=1, box=box, frame=box))
        assert fit.placement.place(extents) == Box(286 + 3 * scale, 110 + 30 * scale, 700 * scale, 500 * scale)
