"""Pictures of monitors through wlr-screencopy, by way of memory shared with the compositor."""

import mmap
import os
import threading
from typing import NamedTuple

import numpy as np

from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels
from truehand.platforms.wayland.outputs import Output, Outputs
from truehand.platforms.wayland.wire import Proxy, WaylandConnection

MANAGER = "zwlr_screencopy_manager_v1"
_Y_INVERTED = 1


def _fourcc(*codes: str) -> set[int]:
    return {int.from_bytes(code.encode(), "little") for code in codes}


# Which of these the compositor offers depends on the graphics driver and the monitor's depth.
_BLUE_FIRST = {0, 1} | _fourcc("RG24", "XR30", "AR30")
_RED_FIRST = _fourcc("XB24", "AB24", "BG24", "XB30", "AB30")
_THREE_BYTES = _fourcc("RG24", "BG24")
_TEN_BITS = _fourcc("XR30", "AR30", "XB30", "AB30")


class Layout(NamedTuple):
    format: int
    width: int
    height: int
    stride: int


def upright(memory: mmap.mmap | bytes, layout: Layout, transform: int, y_inverted: bool) -> Pixels:
    """A view of a monitor's buffer, turned as a person sees it. Each pixel's bytes are still the buffer's."""
    depth = 3 if layout.format in _THREE_BYTES else 4
    view: Pixels = np.ndarray((layout.height, layout.width, depth), np.uint8, memory, 0, (layout.stride, depth, 1))
    view = np.rot90(view[::-1] if y_inverted else view, -transform % 4)
    return view[:, ::-1] if transform >= 4 else view


def convert(source: Pixels, format: int, into: Pixels) -> None:
    if format not in _BLUE_FIRST | _RED_FIRST:
        raise TruehandError(
            "unavailable", f"The compositor's pixel format {format:#x} cannot be read. Set the monitor to 8-bit colour."
        )
    if format in _TEN_BITS:
        words = np.ascontiguousarray(source).view("<u4")
        source = (words >> np.array([2, 12, 22], np.uint32)).astype(np.uint8)
    if format in _RED_FIRST:
        source = source[..., 2::-1]
    into[..., : source.shape[2]] = source


class Screencopy:
    def __init__(self, connection: WaylandConnection, outputs: Outputs) -> None:
        self.outputs = outputs.list
        self._connection = connection
        self._manager = connection.bind(MANAGER)
        self._shm = connection.bind("wl_shm")
        self._lock = threading.Lock()
        self._buffers: dict[int, tuple[Layout, Proxy, mmap.mmap]] = {}

    def copy(self, output: Output, part: Box, into: Pixels) -> None:
        # Always the whole monitor: a region is given in logical pixels, which a fractional scale rounds.
        with self._lock:
            frame = self._manager.create("capture_output", "zwlr_screencopy_frame_v1", ..., 0, output.id)
            try:
                layout = Layout(*self._hear(frame, "buffer", output))
                buffer, memory = self._buffer(output, layout)
                frame.send("copy", buffer.id)
                self._hear(frame, "ready", output)
            finally:
                frame.send("destroy")
            y_inverted = bool(frame.heard["flags"][0] & _Y_INVERTED)
            picture = upright(memory, layout, output.transform, y_inverted)
            if picture.shape[:2] != (output.monitor.box.height, output.monitor.box.width):
                raise TruehandError("stale", f"Monitor {output.monitor.name} has just changed its size. Look again.")
            convert(part.crop(picture), layout.format, into)

    def _hear(self, frame: Proxy, event: str, output: Output) -> list[int]:
        name = output.monitor.name
        self._connection.wait(lambda: frame.heard.keys() & {event, "failed"}, f"copy monitor {name}")
        if "failed" in frame.heard:
            raise TruehandError("unavailable", f"The compositor would not copy monitor {name}. Wake it if it is off.")
        return frame.heard[event]

    def _buffer(self, output: Output, layout: Layout) -> tuple[Proxy, mmap.mmap]:
        if kept := self._buffers.get(output.id):
            if kept[0] == layout:
                return kept[1:]
            kept[1].send("destroy")
        size = layout.stride * layout.height
        with os.fdopen(os.memfd_create("truehand-screen"), "r+b") as file:
            file.truncate(size)
            memory = mmap.mmap(file.fileno(), size)
            pool = self._shm.create("create_pool", "wl_shm_pool", ..., file.fileno(), size)
        buffer = pool.create("create_buffer", "wl_buffer", ..., 0, *layout[1:], layout.format)
        pool.send("destroy")
        self._buffers[output.id] = (layout, buffer, memory)
        return buffer, memory
