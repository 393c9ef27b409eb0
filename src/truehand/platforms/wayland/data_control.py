"""The clipboard through data control, which needs neither a window nor the focus."""

import os
import threading
from typing import Any

from truehand.platforms.wayland import pipes
from truehand.platforms.wayland.wire import Proxy, WaylandConnection

MANAGERS = ("ext_data_control_manager_v1", "zwlr_data_control_manager_v1")


class DataControl:
    def __init__(self, connection: WaylandConnection, manager: str) -> None:
        self._connection = connection
        self._offers: dict[int, tuple[Proxy, list[str]]] = {}
        self._selection = self._copies = 0
        self._manager = connection.bind(manager)
        seat = connection.bind("wl_seat")
        self._device = self._manager.create(
            "get_data_device", "data_control_device", ..., seat.id, listener=self._on_device
        )

    def read(self) -> str | None:
        self._connection.roundtrip()
        with self._connection.state:
            offer, offered = self._offers.get(self._selection, (None, []))
            wanted = [kind for kind in pipes.TEXT_TYPES if kind in offered]
            if not (offer and wanted):
                return None
            ours, theirs = os.pipe()
            try:
                offer.send("receive", wanted[0], theirs)
            finally:
                os.close(theirs)
        return pipes.receive(ours)

    def version(self) -> int:
        self._connection.roundtrip()
        return self._copies

    def write(self, text: str) -> None:
        def on_source(event: str, *arguments: Any) -> None:
            if event == "send":
                threading.Thread(target=pipes.give, args=(arguments[1], text), daemon=True).start()
            else:
                source.listener = None  # KWin cancels a source twice, and would cut us off for destroying it twice.
                source.send("destroy")

        source = self._manager.create("create_data_source", "data_control_source", ..., listener=on_source)
        for kind in pipes.TEXT_TYPES:
            source.send("offer", kind)
        self._device.send("set_selection", source.id)
        self._connection.roundtrip()

    def _on_device(self, event: str, id: int = 0) -> None:
        if event == "data_offer":
            offered: list[str] = []
            offer = self._connection.register("data_control_offer", lambda _, kind: offered.append(kind), id)
            self._offers[id] = (offer, offered)
        elif event in ("selection", "primary"):
            self._copies += event == "selection"
            self._selection = id if event == "selection" else self._selection
            for spent in self._offers.keys() - {self._selection}:
                self._offers.pop(spent)[0].send("destroy")
