from hypothesis import given
from hypothesis import strategies as st

from truehand.geometry import Box, Point
from truehand.platforms.macos.layout import Display, Layout

sides, scales = st.integers(400, 3000), st.sampled_from([1, 2])


@st.composite
def layouts(draw):
    main, (width, height), slide = Box(0, 0, draw(sides), draw(sides)), (draw(sides), draw(sides)), draw(sides) - 1500
    corner = draw(st.sampled_from([(-width, slide), (main.right, slide), (slide, -height), (slide, main.bottom)]))
    return Layout([Display(1, main, draw(scales)), Display(2, Box(*corner, width, height), draw(scales))])


@given(layouts())
def test_displays_of_any_scales_never_overlap_in_pixels(layout):
    one, other = map(layout.pixels, layout.displays)
    assert not one.overlaps(other)


@given(layouts(), st.integers(0, 1), st.floats(0, 1), st.floats(0, 1))
def test_every_pixel_survives_the_trip_through_points(layout, index, across, down):
    area = layout.pixels(layout.displays[index])
    point = Point(area.x + int(across * (area.width - 1)), area.y + int(down * (area.height - 1)))
    assert layout.to_pixels(layout.to_points(point)) == point
    pixel = Box(*point, 1, 1)
    assert layout.box_to_pixels(layout.points_around(layout.displays[index], pixel)).encloses(pixel)
