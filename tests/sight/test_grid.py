import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from truehand.errors import TruehandError
from truehand.geometry import Box, Point, Viewport
from truehand.sight import grid

SCREEN = Box(0, 0, 1280, 800)
monitors = st.builds(Box, *[st.integers(-4000, 4000)] * 2, st.integers(320, 7680), st.integers(240, 4320))


@given(monitors, st.data())
def test_every_level_tiles_its_parent_and_its_names_lead_back(area, data):
    cell, box = "", area
    while level := grid.cells(area, cell):
        assert Box.around(level.values()) == box
        assert sum(part.area for part in level.values()) == box.area
        point = Point(data.draw(st.integers(box.x, box.right - 1)), data.draw(st.integers(box.y, box.bottom - 1)))
        ((cell, box),) = ((name, part) for name, part in level.items() if part.contains(point))
        assert grid.cell_box(area, cell) == box
        assert grid.close_up(area, cell).area.encloses(box)
        assert area.encloses(grid.close_up(area, cell).area)
    assert 3 <= min(box.width, box.height) < 12


@given(st.text() | st.text("ABQZabd0149/ ", max_size=12))
def test_any_name_is_a_cell_or_a_refusal_that_gives_the_range(name):
    try:
        box = grid.cell_box(SCREEN, name)
    except TruehandError as error:
        refusal = error
    else:
        assert SCREEN.encloses(box)
        return
    assert refusal.code == "bad_arguments"
    assert "cells run from" in refusal.message or "too small" in refusal.message


def test_names_keep_their_meaning():
    assert list(grid.cells(SCREEN))[-1] == "P10"
    assert grid.cell_box(SCREEN, "D4") == Box(240, 240, 80, 80)
    assert grid.cell_box(SCREEN, " d4 / b2") == Box(260, 260, 20, 20)
    assert grid.cell_box(SCREEN, "D4/B2/D1") == Box(275, 260, 5, 5)


@pytest.mark.parametrize(
    ("name", "advice"), [("Q1", "A1 to P10"), ("D4/E1", "D4/A1 to D4/D4"), ("D4/B2/A1/A1", "D4/B2/A1 is too small")]
)
def test_a_cell_that_does_not_exist_is_refused(name, advice):
    with pytest.raises(TruehandError, match=advice):
        grid.cell_box(SCREEN, name)


@pytest.mark.parametrize("shade", [0, 128, 255])
def test_lines_and_labels_show_on_any_background(shade):
    row = Box(160, 240, 320, 80)
    image = np.full((row.height, row.width, 4), shade, np.uint8)
    grid.draw(image, Viewport.fitting(row), grid.cells(SCREEN))

    assert np.abs(image[40, 78:82, 0].astype(int) - shade).max() > 60
    assert (image[25:75, 85:155] == shade).all()
    labels = [image[2:12, left + 2 : left + 18, 1] for left in range(0, row.width, 80)]
    assert all(np.ptp(label) > 180 for label in labels)
    assert len({label.tobytes() for label in labels}) == 4
