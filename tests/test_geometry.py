import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truehand import TruehandError
from truehand.geometry import Box, Point, Viewport

origins = st.integers(-8000, 8000)
monitors = st.builds(Box, origins, origins, st.integers(200, 8000), st.integers(200, 8000))
boxes = st.builds(Box, *[st.integers(-12, 12)] * 2, *[st.integers(0, 12)] * 2)
fractions = st.floats(0, 1, exclude_max=True)


def pixels_of(box):
    return {(x, y) for x in range(box.x, box.right) for y in range(box.y, box.bottom)}


@given(monitors)
def test_an_image_is_within_the_limits_and_never_enlarged(monitor):
    viewport = Viewport.fitting(monitor)
    assert viewport.width <= min(1280, monitor.width) and viewport.height <= monitor.height
    assert viewport.width * viewport.height <= 1_150_000


@given(monitors, fractions, fractions)
def test_every_desktop_pixel_survives_the_trip_to_the_image_and_back(monitor, across, down):
    viewport = Viewport.fitting(monitor)
    point = Point(monitor.x + int(across * monitor.width), monitor.y + int(down * monitor.height))
    assert viewport.to_desktop(*viewport.to_image(point)) == point


@given(monitors, fractions, fractions)
def test_every_image_point_lands_on_its_monitor(monitor, across, down):
    viewport = Viewport.fitting(monitor)
    assert monitor.contains(viewport.to_desktop(across * (viewport.width - 1e-6), down * (viewport.height - 1e-6)))


def test_a_monitor_at_a_negative_origin_gets_its_offset():
    assert Viewport.fitting(Box(-1920, -200, 1920, 1080)).to_desktop(640, 360) == (-960, 340)


@pytest.mark.parametrize("point", [(1280, 0), (0, 720), (-0.01, 0), (math.nan, 0), (0, math.inf)])
def test_a_point_outside_the_image_is_refused_with_the_range(point):
    with pytest.raises(TruehandError, match="under 1280"):
        Viewport.fitting(Box(0, 0, 1920, 1080)).to_desktop(*point)


@given(boxes, boxes)
def test_minus_and_intersect_agree_with_sets_of_pixels(first, second):
    parts = first.minus(second)
    assert set().union(*map(pixels_of, parts)) == pixels_of(first) - pixels_of(second)
    assert sum(part.area for part in parts) + first.intersect(second).area == first.area
