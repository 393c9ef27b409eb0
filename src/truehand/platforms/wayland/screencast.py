"""Pictures of the monitors that a portal session shares, from their PipeWire streams."""

import os
import threading
import time
from collections.abc import Sequence
from typing import Any

from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels
from truehand.platforms.wayland.outputs import Output, Outputs
from truehand.platforms.wayland.portal import SCREEN_CAST, Portal, Stream

_FIRST_FRAME_SECONDS = 5.0
_POLL_SECONDS = 0.005


def shares(streams: Sequence[Stream], outputs: Sequence[Output]) -> dict[Output, int]:
    """The node of the stream that shows each monitor, in the order of `outputs`. One that is not shared is left out."""
    if len(streams) == len(outputs) == 1:
        return {outputs[0]: streams[0].node}
    # KDE makes a stream for each monitor, in the order that they were announced, and may tell only their sizes.
    unclaimed = sorted(outputs, key=lambda output: output.announced)
    nodes: dict[Output, int] = {}
    for stream in streams:
        if output := next((output for output in unclaimed if _may_show(stream, output)), None):
            nodes[output] = stream.node
            unclaimed.remove(output)
    return {output: nodes[output] for output in outputs if output in nodes}


def _may_show(stream: Stream, output: Output) -> bool:
    if stream.position is not None:
        return stream.position == output.logical[:2]
    return stream.size in (output.logical[2:], output.monitor.box[2:])


class Screencast:
    def __init__(self, portal: Portal, outputs: Outputs) -> None:
        self._portal = portal
        self._outputs = outputs
        self._lock = threading.Lock()
        self._feeds: dict[int, Any] = {}

    def outputs(self) -> list[Output]:
        """Asks for permission, because only the person knows which monitors they will share."""
        shared = list(self.shared())
        if not shared:
            raise TruehandError("denied", "No monitor is shared. Restart Truehand, and choose one in the prompt.")
        return shared

    def shared(self) -> dict[Output, int]:
        return shares(self._portal.grant().streams, self._outputs.list())

    def copy(self, output: Output, part: Box, into: Pixels) -> None:
        node = next(node for shared, node in self.shared().items() if shared.id == output.id)
        with self._lock:
            if node not in self._feeds:
                self._feeds[node] = self._connect(node, output.monitor.box)
            try:
                frame = self._latest(self._feeds[node], output)
            except TruehandError:
                self._feeds.pop(node).stop()
                raise
        size = (output.monitor.box.width, output.monitor.box.height)
        if frame.shape[1::-1] != size:  # A stream may be scaled.
            import cv2

            frame = cv2.resize(frame, size).astype(frame.dtype, copy=False)
        into[:] = part.crop(frame)

    def close(self) -> None:
        with self._lock:
            while self._feeds:
                self._feeds.popitem()[1].stop()

    def _connect(self, node: int, box: Box) -> Any:
        try:
            from pipewire_capture import CaptureStream
        except ImportError as error:
            raise TruehandError(
                "unavailable",
                f"The screen cannot be read without PipeWire's library and the pipewire-capture package: {error}. "
                "Install them, or use --virtual.",
            ) from error
        remote = self._portal.call(SCREEN_CAST, "OpenPipeWireRemote", "a{sv}", {})
        assert remote is not None
        try:
            # No interval: a frame skipped to keep to one might be the last before the screen goes still.
            feed = CaptureStream(remote, node, box.width, box.height, capture_interval=0)
            feed.start()
        finally:
            os.close(remote)
        return feed

    def _latest(self, feed: Any, output: Output) -> Pixels:
        deadline = time.monotonic() + _FIRST_FRAME_SECONDS
        while not feed.window_invalid and time.monotonic() < deadline:
            frame: Pixels | None = feed.get_frame()
            if frame is not None:
                return frame
            time.sleep(_POLL_SECONDS)
        self._portal.grant()  # A withdrawal is the better explanation.
        raise TruehandError(
            "unavailable",
            f"PipeWire gives no picture of monitor {output.monitor.name}: {feed.error or 'no frame came'}. Check that "
            "pipewire and wireplumber run, and that the monitor has at most 4096 pixels a side.",
        )
