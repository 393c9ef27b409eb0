"""Windows through Sway's IPC, which tells what no Wayland protocol does: where each is, and whose."""

import json
import socket
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import psutil

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.platforms.base import Window
from truehand.platforms.processes import process_name
from truehand.platforms.wayland import idle
from truehand.platforms.wayland.outputs import Output, Outputs, logical_box
from truehand.platforms.wayland.wire import DEADLINE, WaylandConnection

_MAGIC = b"i3-ipc"
_HEADER = struct.Struct("=6sII")
_RUN_COMMAND, _GET_TREE = 0, 4

Container = dict[str, Any]


def find_socket(connection: WaylandConnection, environ: Mapping[str, str]) -> Path | None:
    """This compositor's socket. SWAYSOCK may be missing, or left over from another Sway."""
    pid, uid = connection.peer()
    usual = Path(environ.get("XDG_RUNTIME_DIR", "/tmp"), f"sway-ipc.{uid}.{pid}.sock")
    if usual.is_socket():
        return usual
    named = Path(environ.get("SWAYSOCK", ""))
    return named if named.is_socket() and not named.name.startswith("sway-ipc.") else None


class SwayWindows:
    def __init__(self, path: Path, connection: WaylandConnection, outputs: Outputs, display: str) -> None:
        self._display = display
        self._connection = connection
        self._path = path
        self._outputs = outputs

    def list(self) -> list[Window]:
        return windows_in(self._ask(_GET_TREE), self._outputs.list())

    def focus(self, window: Window) -> None:
        self._command(window, "focus")

    def minimize(self, window: Window) -> None:
        if not window.minimized:
            self._command(window, "move scratchpad")

    def close(self, window: Window) -> None:
        self._command(window, "kill")  # Despite its name, this only asks the app.

    def maximize(self, window: Window) -> None:
        """Sway has no maximized state, and full screen is the nearest."""
        self._command(window, "fullscreen enable")

    def restore(self, window: Window) -> None:
        self._command(window, "fullscreen disable")

    def move(self, window: Window, box: Box) -> None:
        """A tiled window has no place of its own, so it is made to float."""
        x, y, width, height = logical_box(self._outputs.list(), box)
        self._command(window, f"floating enable, resize set {width} px {height} px, move absolute position {x} {y}")

    def wait_idle(self, window: Window, timeout: float) -> bool:
        return idle.wait_idle(self._connection, window.pid, timeout)

    def key_readers(self) -> Sequence[int]:
        """The focused app's process, and Xwayland's if its keys go by way of that."""
        view = next((view for view in _views(self._ask(_GET_TREE)) if view["focused"] and view.get("pid")), None)
        if view is None:
            return []
        if view["shell"] != "xwayland":
            return [view["pid"]]
        # wlroots starts it as a daemon, so only its arguments tell which one is this desktop's.
        servers = (
            each.info for each in psutil.process_iter(["pid", "name", "cmdline"]) if each.info["name"] == "Xwayland"
        )
        return [view["pid"], *(server["pid"] for server in servers if self._display in (server["cmdline"] or ()))]

    def _command(self, window: Window, command: str) -> None:
        if window.kind == "desktop":
            raise TruehandError("bad_arguments", "Sway's background is not a window that can be focused or arranged.")
        if not self._ask(_RUN_COMMAND, f"[con_id={window.id:d}] {command}")[0]["success"]:
            raise TruehandError("not_found", f"The window {window.title!r} has closed. List the windows again.")

    def _ask(self, kind: int, payload: str = "") -> Any:
        try:
            with socket.socket(socket.AF_UNIX) as ipc:
                ipc.settimeout(DEADLINE)
                ipc.connect(str(self._path))
                ipc.sendall(_HEADER.pack(_MAGIC, len(payload), kind) + payload.encode())
                with ipc.makefile("rb") as reply:
                    _, size, _ = _HEADER.unpack(reply.read(_HEADER.size))
                    return json.loads(reply.read(size).decode(errors="replace"))
        except (OSError, struct.error, ValueError) as error:
            raise TruehandError("unavailable", f"Sway does not answer at {self._path}: {error}.") from error


def windows_in(tree: Container, outputs: Sequence[Output]) -> list[Window]:
    by_name = {output.monitor.name: output for output in outputs}
    placed = [
        (view, by_name.get(screen["name"], outputs[0]))  # The scratchpad is on no monitor.
        for screen in tree["nodes"]
        for view in _views(screen)
    ]
    placed.sort(key=lambda pair: (not pair[0]["visible"], not pair[0]["fullscreen_mode"], not pair[0]["floats"]))
    windows = [_window(view, output) for view, output in placed]
    # Sway tells no parents, but it floats a window that has one.
    for index, (view, _) in enumerate(placed):
        older = [window.id for window in windows if window.pid == view.get("pid") and window.id < view["id"]]
        if older and view["floats"] and view["scratchpad_state"] in (None, "none"):
            windows[index] = replace(windows[index], kind="dialog", parent=max(older))
    # Bars, launchers and notifications are not in the tree: they are seen as part of the background.
    backgrounds = [
        Window(id=screen["id"], title="", app="sway", pid=0, box=box, frame=box, kind="desktop")
        for screen in tree["nodes"]
        if screen["name"] in by_name and (box := by_name[screen["name"]].monitor.box)
    ]
    return windows + backgrounds


def _views(container: Container, floats: bool = False) -> Iterator[Container]:
    """Topmost first."""
    if "shell" in container:
        yield {"scratchpad_state": None, **container, "floats": floats}
    for child in reversed(container.get("floating_nodes", ())):
        yield from _views(child, True)
    for child in container.get("nodes", ()):
        yield from _views(child, floats)


def _window(view: Container, output: Output) -> Window:
    outer = Box(**view["rect"])
    title_bar = view["deco_rect"]["height"]
    pid = view.get("pid") or 0
    app_id = view.get("app_id") or view.get("window_properties", {}).get("class") or ""
    return Window(
        id=view["id"],
        title=view["name"] or "",
        app=process_name(pid) or app_id,
        pid=pid,
        box=output.to_physical(Box(**view["window_rect"]).moved(outer.x, outer.y)),
        frame=output.to_physical(Box.from_edges(outer.x, outer.y - title_bar, outer.right, outer.bottom)),
        app_id=app_id,
        active=view["focused"],
        minimized=not view["visible"],
        maximized=bool(view["fullscreen_mode"]),
    )
