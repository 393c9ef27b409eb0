"""Windows on GNOME and KDE, which no Wayland protocol tells of. A script of ours inside the desktop's shell does.

Both scripts, in `scripts/`, take the same requests as JSON, and answer with a `result` or an `error`:

- `{"action": "list"}` gives the windows, topmost first. Each has the fields of `Window`, but with a text `key` for its
  id and its parent, and with `box` and `frame` as `[x, y, width, height]` in the compositor's logical pixels.
- `{"action": "focus", "key": ...}`, and so `minimize`, `close`, `maximize`, `restore`, and `move` with a `frame`, gives
  whether there was such a window.
"""

import json
import zlib
from collections.abc import Sequence
from typing import Any, Protocol

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.platforms.base import Window
from truehand.platforms.processes import process_name
from truehand.platforms.wayland import idle
from truehand.platforms.wayland.outputs import Output, Outputs, logical_box
from truehand.platforms.wayland.wire import WaylandConnection


class Shell(Protocol):
    def ask(self, request: str) -> str:
        """Pass a request to the script, and give its answer. Raises `unavailable` if the script cannot run."""

    def close(self) -> None: ...


class ShellWindows:
    def __init__(self, shell: Shell, connection: WaylandConnection, outputs: Outputs) -> None:
        self._shell = shell
        self._connection = connection
        self._outputs = outputs

    def list(self) -> list[Window]:
        records, outputs = self._ask(action="list"), self._outputs.list()
        return [window_from(record, outputs) for record in records]

    def focus(self, window: Window) -> None:
        self._change("focus", window)

    def minimize(self, window: Window) -> None:
        self._change("minimize", window)

    def close(self, window: Window) -> None:
        self._change("close", window)

    def maximize(self, window: Window) -> None:
        self._change("maximize", window)

    def restore(self, window: Window) -> None:
        self._change("restore", window)

    def move(self, window: Window, box: Box) -> None:
        self._change("move", window, frame=logical_box(self._outputs.list(), box))

    def wait_idle(self, window: Window, timeout: float) -> bool:
        return idle.wait_idle(self._connection, window.pid, timeout)

    def _change(self, action: str, window: Window, **details: object) -> None:
        key = next((record["key"] for record in self._ask(action="list") if _id(record["key"]) == window.id), None)
        if key is None:
            raise TruehandError("not_found", f"The window {window.title!r} has closed. List the windows again.")
        if not self._ask(action=action, key=key, **details):
            raise TruehandError("failed", f"{window.title!r} is part of the desktop itself, or has just closed.")

    def _ask(self, **request: object) -> Any:
        answer = json.loads(self._shell.ask(json.dumps(request)))
        if "error" in answer:
            raise TruehandError(
                "unavailable",
                f"Truehand's script does not work in this version of the desktop ({answer['error']}). "
                "Upgrade Truehand and run `truehand grant`, or use --virtual.",
            )
        return answer["result"]


def window_from(record: dict[str, Any], outputs: Sequence[Output]) -> Window:
    frame, pid = Box(*record["frame"]), max(record["pid"], 0)
    output = max(outputs, key=lambda output: output.logical.intersect(frame).area)
    return Window(
        id=_id(record["key"]),
        title=record["title"],
        app=process_name(pid) or record["app_id"],
        pid=pid,
        box=output.to_physical(Box(*record["box"])),
        frame=output.to_physical(frame),
        kind=record["kind"],
        app_id=record["app_id"],
        active=record["active"],
        minimized=record.get("minimized", False),
        maximized=record.get("maximized", False),
        modal=record.get("modal", False),
        parent=_id(record["parent"]) if record.get("parent") else None,
    )


def _id(key: str) -> int:
    """The same in every process, and after the script is loaded again."""
    return zlib.crc32(key.encode())
