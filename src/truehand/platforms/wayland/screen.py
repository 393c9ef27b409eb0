"""The screen, put together from one picture for each monitor."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from truehand.geometry import Box, Pixels
from truehand.platforms.base import Monitor
from truehand.platforms.wayland.outputs import Output


class Camera(Protocol):
    def outputs(self) -> list[Output]:
        """The monitors that it may photograph."""

    def copy(self, output: Output, part: Box, into: Pixels) -> None:
        """Fill `into` with `part` of the monitor, measured from the monitor's corner."""


class WaylandScreen:
    def __init__(self, camera: Camera, locked: Callable[[], bool]) -> None:
        self._camera = camera
        self._locked = locked

    def monitors(self) -> list[Monitor]:
        return [output.monitor for output in self._camera.outputs()]

    def capture(self, box: Box) -> Pixels:
        pixels = np.zeros((box.height, box.width, 4), np.uint8)
        for output in self._camera.outputs():
            shared = box.intersect(output.monitor.box)
            if shared.area:
                self._camera.copy(output, shared.within(output.monitor.box), shared.within(box).crop(pixels))
        return pixels

    def locked(self) -> bool:
        return self._locked()
