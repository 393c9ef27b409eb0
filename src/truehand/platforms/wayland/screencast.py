"""Pictures of the monitors that a portal session shares, from their PipeWire streams."""

import os
import threading
import time
from typing import Any

from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels
from truehand.platforms.wayland.outputs import Output, Outputs
from truehand.platforms.wayland.portal import SCREEN_CAST, Portal, Stream

_FIRST_FRAME_SECONDS = 5.0
_POLL_SECONDS = 0.005


class Screencast:
    def __init__(self, portal: Portal, outputs: Outputs) -> None:
        self._portal = portal
        self._outputs = outputs
        self._lock = threading.Lock()
        self._feeds: dict[int, Any] = {}

    def outputs(self) -> list[Output]:
        """Asks for permission, because only the person knows which monitors they will share."""
        shared = [output for output, _ in self.shared()]
        if not shared:
            raise TruehandError("denied", "No monitor is shared. Restart Truehand, and choose one in the prompt.")
        return shared

    def shared(self) -> list[tuple[Output, Stream]]:
        streams = self._portal.grant().streams
        outputs = self._outputs.list()
        if len(outputs) == len(streams) == 1:
            return [(outputs[0], streams[0])]
        by_corner = {stream.position: stream for stream in streams}
        return [(output, by_corner[output.logical[:2]]) for output in outputs if output.logical[:2] in by_corner]

    def copy(self, output: Output, part: Box, into: Pixels) -> None:
        node = next(stream.node for shared, stream in self.shared() if shared.id == output.id)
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
