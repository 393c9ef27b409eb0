"""Monitors, and the passage between a compositor's logical layout and physical desktop pixels.

Wayland has no desktop of physical pixels, so one is made here: each monitor keeps its own pixels, and its corner is its
logical corner times the largest scale. Monitors of different scales then never overlap, though gaps may part them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.platforms.base import Monitor
from truehand.platforms.wayland.wire import Proxy, WaylandConnection


@dataclass(frozen=True, slots=True)
class Output:
    id: int
    """Of its `wl_output`."""
    monitor: Monitor
    logical: Box
    transform: int = 0
    """Quarter turns, plus 4 when mirrored."""
    announced: int = 0
    """Lower for a monitor that the compositor announced earlier."""

    def to_logical(self, point: Point) -> tuple[float, float]:
        """The middle of that pixel, which no rounding moves into another."""
        box = self.monitor.box
        return (
            self.logical.x + (point.x - box.x + 0.5) * self.logical.width / box.width,
            self.logical.y + (point.y - box.y + 0.5) * self.logical.height / box.height,
        )

    def to_physical(self, logical: Box) -> Box:
        box, inner = self.monitor.box, logical.within(self.logical)
        across, down = box.width / self.logical.width, box.height / self.logical.height
        edges = (inner.x * across, inner.y * down, inner.right * across, inner.bottom * down)
        return Box.from_edges(*map(round, edges)).moved(box.x, box.y)

    def box_to_logical(self, physical: Box) -> Box:
        box, inner = self.logical, physical.within(self.monitor.box)
        across, down = box.width / self.monitor.box.width, box.height / self.monitor.box.height
        edges = (inner.x * across, inner.y * down, inner.right * across, inner.bottom * down)
        return Box.from_edges(*map(round, edges)).moved(box.x, box.y)


def logical_box(outputs: Sequence[Output], physical: Box) -> Box:
    """By the monitor that has most of it."""
    return max(outputs, key=lambda output: output.monitor.box.intersect(physical).area).box_to_logical(physical)


def output_at(outputs: Sequence[Output], point: Point) -> Output:
    for output in outputs:
        if output.monitor.box.contains(point):
            return output
    raise TruehandError("bad_arguments", f"Desktop pixel ({point.x}, {point.y}) is on no monitor.")


class Outputs:
    def __init__(self, connection: WaylandConnection) -> None:
        self._connection = connection
        self._manager = connection.bind("zxdg_output_manager_v1", 2)
        self._bound: dict[int, tuple[Proxy, Proxy]] = {}

    def list(self) -> list[Output]:
        """As they are now. Wayland has no primary monitor: the one at the layout's origin comes first."""
        self._connection.roundtrip()
        with self._connection.state:
            names = self._connection.names("wl_output")
            self._bound = {name: self._bound.get(name) or self._bind(name) for name in names}
            bound = self._bound
            if not all("logical_size" in placed.heard for _, placed in bound.values()):
                self._connection.roundtrip()
            shown = {name: pair for name, pair in bound.items() if _shows(*pair)}
            if not shown:
                raise TruehandError("unavailable", "The compositor has no monitor. Connect one, or use --virtual.")
            largest_scale = max(_size(output)[0] / placed.heard["logical_size"][0] for output, placed in shown.values())
            outputs = [_describe(name, output, placed, largest_scale) for name, (output, placed) in shown.items()]
        return sorted(outputs, key=lambda output: (output.logical[:2] != (0, 0), output.logical))

    def _bind(self, name: int) -> tuple[Proxy, Proxy]:
        def keep_current_mode(event: str, *arguments: int) -> None:
            if event == "mode" and arguments[0] & 1:
                output.heard["current_mode"] = [*arguments[1:3]]

        output = self._connection.bind("wl_output", 2, name, keep_current_mode)
        return output, self._manager.create("get_xdg_output", "zxdg_output_v1", ..., output.id)


def _shows(output: Proxy, placed: Proxy) -> bool:
    return "current_mode" in output.heard and all(placed.heard.get("logical_size", [0]))


def _size(output: Proxy) -> tuple[int, int]:
    width, height = output.heard["current_mode"]
    on_its_side = output.heard["geometry"][-1] % 2
    return (height, width) if on_its_side else (width, height)


def _describe(announced: int, output: Proxy, placed: Proxy, largest_scale: float) -> Output:
    logical = Box(*placed.heard["logical_position"], *placed.heard["logical_size"])
    box = Box(round(logical.x * largest_scale), round(logical.y * largest_scale), *_size(output))
    # GNOME without fractional scaling lays monitors out in physical pixels, and tells the scale apart.
    scale = output.heard.get("scale", [1])[0] if box.width == logical.width else round(box.width / logical.width, 2)
    name = placed.heard.get("name", [f"output-{output.id}"])[0]
    return Output(output.id, Monitor(name, box, float(scale)), logical, output.heard["geometry"][-1], announced)
