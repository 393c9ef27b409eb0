"""Windows through wlr-foreign-toplevel, which tells their titles and states but not their places or processes.

Each is therefore given the whole of its monitor, and the active one is on top: what shows there is read as its content.
"""

import itertools
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.platforms.base import Window
from truehand.platforms.wayland.outputs import Output, Outputs
from truehand.platforms.wayland.wire import Proxy, WaylandConnection

MANAGER = "zwlr_foreign_toplevel_manager_v1"
_MAXIMIZED, _MINIMIZED, _ACTIVATED = 0, 1, 2


@dataclass
class _Toplevel:
    handle: Proxy
    outputs: set[int] = field(default_factory=set)


class Toplevels:
    def __init__(self, connection: WaylandConnection, outputs: Outputs) -> None:
        self._connection = connection
        self._outputs = outputs
        self._open: dict[int, _Toplevel] = {}
        self._ids = itertools.count(1)  # The compositor uses its own ids again.
        self._seat = connection.bind("wl_seat")
        outputs.list()  # A window's monitor is told only to those who have bound that monitor.
        connection.bind(MANAGER, listener=self._on_toplevel)

    def list(self) -> list[Window]:
        outputs = self._outputs.list()
        with self._connection.state:
            windows = [_window(id, toplevel, outputs) for id, toplevel in self._open.items()]
        return sorted(windows, key=lambda window: (not window.active, window.minimized, -window.id))

    def focus(self, window: Window) -> None:
        with self._connection.state:
            self._handle(window).send("unset_minimized")
            self._handle(window).send("activate", self._seat.id)

    def minimize(self, window: Window) -> None:
        self._request(window, "set_minimized")

    def close(self, window: Window) -> None:
        self._request(window, "close")

    def maximize(self, window: Window) -> None:
        self._request(window, "set_maximized")

    def restore(self, window: Window) -> None:
        self._request(window, "unset_maximized")

    def move(self, window: Window, box: Box) -> None:
        raise TruehandError("unavailable", "This compositor lets no other program move a window. Drag its title bar.")

    def wait_idle(self, window: Window, timeout: float) -> bool:
        return True

    def _request(self, window: Window, request: str) -> None:
        with self._connection.state:
            self._handle(window).send(request)

    def _handle(self, window: Window) -> Proxy:
        if window.id not in self._open:
            raise TruehandError("not_found", f"The window {window.title!r} has closed. List the windows again.")
        return self._open[window.id].handle

    def _on_toplevel(self, _: str, handle: int) -> None:
        id = next(self._ids)

        def on_handle(event: str, *arguments: Any) -> None:
            if event == "output_enter":
                self._open[id].outputs.add(arguments[0])
            elif event == "output_leave":
                self._open[id].outputs.discard(arguments[0])
            elif event == "closed":
                self._open.pop(id).handle.send("destroy")

        self._open[id] = _Toplevel(self._connection.register("zwlr_foreign_toplevel_handle_v1", on_handle, handle))


def _window(id: int, toplevel: _Toplevel, outputs: Sequence[Output]) -> Window:
    heard = toplevel.handle.heard
    states = array("I", heard.get("state", [b""])[0])
    box = next((output for output in outputs if output.id in toplevel.outputs), outputs[0]).monitor.box
    app_id = heard.get("app_id", [""])[0]
    return Window(
        id=id,
        title=heard.get("title", [""])[0],
        app=app_id.rpartition(".")[2].lower(),
        pid=0,
        box=box,
        frame=box,
        app_id=app_id,
        active=_ACTIVATED in states,
        minimized=_MINIMIZED in states,
        maximized=_MAXIMIZED in states,
    )
