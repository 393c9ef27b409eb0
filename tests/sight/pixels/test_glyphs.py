import numpy as np
import pytest

from truehand.sight.pixels.glyphs import plain_sign


@pytest.mark.parametrize("gap", [1, 2])
@pytest.mark.parametrize("disc", [["111"] * 3, ["0110", "1111", "0110"]], ids=["on a column", "between two"])
def test_the_smallest_bullets_are_bullets_wherever_they_fall(disc, gap):
    row = np.array([[int(bit) for bit in ("0" * gap).join([line] * 8)] for line in disc], np.uint8)
    assert plain_sign(row) == "•" * 8
