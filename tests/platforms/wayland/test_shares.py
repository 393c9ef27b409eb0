"""Which of a portal's streams shows which monitor."""

import pytest

from truehand.geometry import Box
from truehand.platforms.base import Monitor
from truehand.platforms.wayland.outputs import Output
from truehand.platforms.wayland.portal import Stream
from truehand.platforms.wayland.screencast import shares


def output(name, announced, logical, scale=1):
    pixels = Box(logical.x * 2, 0, logical.width * scale, logical.height * scale)
    return Output(announced, Monitor(name, pixels, scale), logical, announced=announced)


OUTPUTS = [
    output("laptop", 9, Box(0, 0, 1440, 900), 2),
    output("middle", 7, Box(1440, 0, 1920, 1080)),
    output("right", 4, Box(3360, 0, 1920, 1080)),
]
WIDE = (1920, 1080)


@pytest.mark.parametrize(
    ("streams", "nodes"),
    [
        ([Stream(1, (3360, 0), WIDE), Stream(2, (0, 0), (1440, 900))], {"laptop": 2, "right": 1}),
        (
            [Stream(1, None, WIDE), Stream(2, None, WIDE), Stream(3, None, (1440, 900))],
            {"laptop": 3, "middle": 2, "right": 1},
        ),
        ([Stream(1, None, (2880, 1800))], {"laptop": 1}),
        ([Stream(1, None, (640, 480)), Stream(2, None)], {}),
    ],
    ids=["by position", "by size and order", "by size in pixels", "none fits"],
)
def test_streams_are_matched_to_monitors(streams, nodes):
    assert {output.monitor.name: node for output, node in shares(streams, OUTPUTS).items()} == nodes
