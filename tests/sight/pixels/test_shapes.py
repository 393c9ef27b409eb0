import cv2
import numpy as np
import pytest

from truehand.sight.pixels.shapes import Toggle, toggle_of

TICK = [(8, 14), (12, 18), (19, 9), (12, 16)]
DASH = [(8, 12), (18, 12), (18, 14), (8, 14)]
LEFT_ARROW = [(16, 7), (16, 19), (10, 13)]
DOWN_ARROW = [(7, 10), (19, 10), (13, 16)]
TICKED = Toggle("checkbox", True)


@pytest.mark.parametrize(("mark", "expected"), [(TICK, TICKED), (DASH, TICKED), (LEFT_ARROW, None), (DOWN_ARROW, None)])
def test_a_square_with_an_arrowhead_is_no_check_box(mark, expected):
    image = np.full((27, 27, 4), 85, np.uint8)
    cv2.fillPoly(image, [np.array(mark)], (240, 240, 240, 255))
    assert toggle_of(np.ones((27, 27), np.uint8), image) == expected
