"""Windows as EWMH describes them, with the menus and tooltips that the window manager never sees."""

import struct
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from xcffib.xproto import (
    ClientMessageEvent,
    ConfigWindow,
    EventMask,
    Gravity,
    InputFocus,
    PropertyNotifyEvent,
    StackMode,
)

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.platforms.base import Window
from truehand.platforms.processes import process_name
from truehand.platforms.x11.address import Address
from truehand.platforms.x11.idle import Idle
from truehand.platforms.x11.link import Connection, Link, as_numbers

Kind = Literal["normal", "dialog", "popup", "tooltip", "panel", "desktop", "overlay"]

_ROOT_PROPERTIES = ("_NET_CLIENT_LIST", "_NET_ACTIVE_WINDOW", "_NET_CURRENT_DESKTOP", "_NET_SUPPORTING_WM_CHECK")
_PROPERTIES = (
    "_NET_WM_NAME", "WM_NAME", "WM_CLASS", "_NET_WM_PID", "_NET_WM_STATE", "_NET_WM_WINDOW_TYPE", "_NET_WM_DESKTOP",
    "WM_TRANSIENT_FOR", "_NET_FRAME_EXTENTS", "_GTK_FRAME_EXTENTS", "_NET_WM_WINDOW_OPACITY",
)  # fmt: skip
_KINDS: dict[str, Kind] = {
    "DIALOG": "dialog", "TOOLTIP": "tooltip", "DND": "tooltip", "DOCK": "panel", "DESKTOP": "desktop",
    "POPUP_MENU": "popup", "DROPDOWN_MENU": "popup", "COMBO": "popup", "NOTIFICATION": "popup", "SPLASH": "popup",
}  # fmt: skip
_TO_MANAGER = EventMask.SubstructureNotify | EventMask.SubstructureRedirect
_VIEWABLE = 2
_SHAPE_INPUT = 2
_DEPTH_WITH_ALPHA = 32
_INPUT_OUTPUT = 1
_ICONIC = 3
_EVERY_DESKTOP = 0xFFFFFFFF
# Requests from a pager are the user's own, so focus-stealing prevention lets them through.
_FROM_PAGER = 2
_REMOVE, _ADD = 0, 1
_MAXIMIZED = ("_NET_WM_STATE_MAXIMIZED_VERT", "_NET_WM_STATE_MAXIMIZED_HORZ")
_FULL_SCREEN = "_NET_WM_STATE_FULLSCREEN"
_MOVE_AND_RESIZE = 0xF00 | _FROM_PAGER << 12  # Bits 8 to 11 say that the position and the size both count.
_GRAVITY_HINT = slice(17, 18)


class X11Windows:
    """The list is read again only after the server has reported a change, so polling costs one round trip."""

    def __init__(self, address: Address, idle: Idle) -> None:
        self._link = Link(address, self._on_event)
        self._idle = idle
        self._windows: Sequence[Window] = ()
        self._current_on: Connection | None = None
        self._watched: set[int] = set()

    def disconnect(self) -> None:
        self._link.close()

    def list(self) -> list[Window]:
        with self._link.use() as x:
            x.sync()
            self._link.dispatch()
            if self._current_on is not x:
                self._watched = {x.atom(name) for name in (*_ROOT_PROPERTIES, *_PROPERTIES)}
                self._windows = _read_windows(x)
                self._current_on = x
            return [*self._windows]

    def focus(self, window: Window) -> None:
        with self._link.use() as x:
            if not _manager(x):
                x.core.ConfigureWindow(window.id, ConfigWindow.StackMode, [StackMode.Above])
                x.core.SetInputFocus(InputFocus.PointerRoot, window.id, 0)
            for desktop in x.numbers(x.ask_property(window.id, "_NET_WM_DESKTOP")):
                if desktop != _EVERY_DESKTOP and window.minimized:
                    x.send_message(x.root, _TO_MANAGER, x.root, "_NET_CURRENT_DESKTOP", desktop)
            x.send_message(x.root, _TO_MANAGER, window.id, "_NET_ACTIVE_WINDOW", _FROM_PAGER)
            x.sync()

    def minimize(self, window: Window) -> None:
        with self._link.use() as x:
            x.send_message(x.root, _TO_MANAGER, window.id, "WM_CHANGE_STATE", _ICONIC)
            x.sync()

    def close(self, window: Window) -> None:
        with self._link.use() as x:
            # A window manager cuts off an app that does not take this request, with all its windows and their work.
            if x.atom("WM_DELETE_WINDOW") not in x.numbers(x.ask_property(window.id, "WM_PROTOCOLS")):
                raise TruehandError(
                    "unavailable", f"The window {window.title!r} takes no request to close. Use the app's own command."
                )
            x.send_message(window.id, EventMask.NoEvent, window.id, "WM_PROTOCOLS", x.atom("WM_DELETE_WINDOW"))
            x.sync()

    def maximize(self, window: Window) -> None:
        with self._link.use() as x:
            _ask_manager(x, window, "_NET_WM_STATE", _ADD, *map(x.atom, _MAXIMIZED), _FROM_PAGER)

    def restore(self, window: Window) -> None:
        with self._link.use() as x:
            _ask_manager(x, window, "_NET_WM_STATE", _REMOVE, x.atom(_FULL_SCREEN), 0, _FROM_PAGER)
            _ask_manager(x, window, "_NET_WM_STATE", _REMOVE, *map(x.atom, _MAXIMIZED), _FROM_PAGER)

    def move(self, window: Window, box: Box) -> None:
        with self._link.use() as x:
            borders = x.numbers(x.ask_property(window.id, "_NET_FRAME_EXTENTS"))
            shadows = x.numbers(x.ask_property(window.id, "_GTK_FRAME_EXTENTS"))
            left, top, width, height = _grown(_grown(box, [-side for side in borders]), shadows)
            # Given a gravity other than the window's own, Openbox shifts it at its next change.
            hints = x.numbers(x.ask_property(window.id, "WM_NORMAL_HINTS"))
            gravity = Gravity.Static if hints[_GRAVITY_HINT] == (Gravity.Static,) else Gravity.NorthWest
            if gravity == Gravity.NorthWest:  # The position is then the frame's, and not the client's.
                left, top, _, _ = _grown(box, shadows)
            place = (left & 0xFFFFFFFF, top & 0xFFFFFFFF, max(width, 1), max(height, 1))
            _ask_manager(x, window, "_NET_MOVERESIZE_WINDOW", _MOVE_AND_RESIZE | gravity, *place)

    def wait_idle(self, window: Window, timeout: float) -> bool:
        return self._idle.wait_idle(window.id, window.pid, timeout)

    def _on_event(self, x: Connection, event: Any) -> None:
        unrelated = isinstance(event, PropertyNotifyEvent) and event.atom not in self._watched
        if not (unrelated or isinstance(event, ClientMessageEvent)):
            self._current_on = None


def _ask_manager(x: Connection, window: Window, request: str, *values: int) -> None:
    if not _manager(x):
        raise TruehandError("unavailable", "This desktop has no window manager to arrange its windows. Start one.")
    x.send_message(x.root, _TO_MANAGER, window.id, request, *values)
    x.sync()


def _read_windows(x: Connection) -> list[Window]:
    # Each window is watched before it is read, so no change can fall between.
    x.watch(x.root, EventMask.SubstructureNotify | EventMask.PropertyChange)
    tree, size, focus = x.core.QueryTree(x.root), x.core.GetGeometry(x.root), x.core.GetInputFocus()
    cookies = [x.ask_property(x.root, name) for name in _ROOT_PROPERTIES]
    stack = as_numbers(x.raw(tree)[32:])
    screen, focused = _box(x.raw(size)), focus.reply().focus
    clients, active, desktop, _ = map(x.numbers, cookies)
    if not (manager := _manager(x)):
        clients = desktop = ()

    showing = _showing(x, (*stack, *clients))
    tops = _top_levels(x, clients, set(stack))
    frames = set(tops.values())
    owner_bits = ~x.xcb.setup.resource_id_mask
    for window in stack:
        the_managers = window & owner_bits == manager & owner_bits
        # Under a window manager, only what bypasses it is missing from its list.
        if window in showing and window not in frames and not the_managers and (showing[window] or not manager):
            tops[window] = window

    height = {window: index for index, window in enumerate(stack)}
    questions = [_Question(x, window) for window in sorted(tops, key=lambda window: -height[tops[window]])]
    windows = []
    for question in questions:
        found = question.answer(
            bypasses_manager=showing.get(question.id, False),
            showing=question.id in showing,
            active=question.id in (active if manager else (focused,)),
            desktop=desktop,
        )
        # Toolkits keep tiny or off-screen windows of their own for grabs and drags.
        if found and (found.id in clients or found.box.intersect(screen).area > 4):
            windows.append(found)
    return windows


def _manager(x: Connection) -> int:
    """The window manager's own window, or 0. One that has died leaves its properties on the root."""
    for window in x.numbers(x.ask_property(x.root, "_NET_SUPPORTING_WM_CHECK")):
        if x.numbers(x.ask_property(window, "_NET_SUPPORTING_WM_CHECK")) == (window,):
            return window
    return 0


def _showing(x: Connection, windows: Iterable[int]) -> dict[int, bool]:
    """The windows that have pixels on the screen, and whether each bypasses the window manager."""
    showing = {}
    for window, cookie in [(window, x.core.GetWindowAttributes(window)) for window in windows]:
        if reply := x.raw(cookie):
            window_class, state, bypasses = struct.unpack_from("=12xH12xB?", reply)
            if window_class == _INPUT_OUTPUT and state == _VIEWABLE:
                showing[window] = bypasses
    return showing


def _top_levels(x: Connection, clients: Iterable[int], stack: set[int]) -> dict[int, int]:
    """The child of the root that holds each client: its frame, which has the place in the stacking order."""
    tops: dict[int, int] = {}
    climbing = {client: client for client in clients}
    while climbing:
        tops |= {client: window for client, window in climbing.items() if window in stack}
        cookies = {client: x.core.QueryTree(window) for client, window in climbing.items() if window not in stack}
        climbing = {client: as_numbers(reply)[3] for client, cookie in cookies.items() if (reply := x.raw(cookie))}
    return tops


class _Question:
    """Everything about one window, asked at once and read later."""

    def __init__(self, x: Connection, window: int) -> None:
        self._x = x
        self.id = window
        x.watch(window, EventMask.StructureNotify | EventMask.PropertyChange | EventMask.FocusChange)
        self._geometry = x.core.GetGeometry(window)
        self._position = x.core.TranslateCoordinates(window, x.root, 0, 0)
        self._owner = x.ask_owner(window)
        shape = x.extension("shape")
        self._input_shape = shape and shape.GetRectangles(window, _SHAPE_INPUT)
        self._properties = {name: x.ask_property(window, name, limit=4096) for name in _PROPERTIES}

    def answer(self, *, bypasses_manager: bool, showing: bool, active: bool, desktop: tuple[int, ...]) -> Window | None:
        x = self._x
        geometry, position, pid = x.raw(self._geometry), x.raw(self._position), x.owner_pid(self._owner)
        values = {name: x.property_value(cookie) for name, cookie in self._properties.items()}
        input_shape = x.raw(self._input_shape) if self._input_shape else b""
        if not (geometry and position):
            return None
        numbers = {name: as_numbers(value) for name, (_, value) in values.items()}
        outer = _box(geometry).moved(*struct.unpack_from("=12xhh", position))
        box = _grown(outer, [-side for side in numbers["_GTK_FRAME_EXTENTS"]])
        # The server's word comes first: an app in a container gives a pid that means nothing here.
        pid = pid or next(iter(numbers["_NET_WM_PID"]), 0)
        app_id = values["WM_CLASS"][1].rstrip(b"\0").rpartition(b"\0")[2].decode("latin-1")
        parent = next((window for window in numbers["WM_TRANSIENT_FOR"] if window not in (0, x.root)), None)
        states = numbers["_NET_WM_STATE"]
        elsewhere = bool(desktop) and numbers["_NET_WM_DESKTOP"] not in ((), desktop, (_EVERY_DESKTOP,))
        minimized = not showing or elsewhere or x.atom("_NET_WM_STATE_HIDDEN") in states
        plain: Kind = "popup" if bypasses_manager else "dialog" if parent else "normal"
        kinds = {x.atom(f"_NET_WM_WINDOW_TYPE_{name}"): kind for name, kind in _KINDS.items()}
        kind = next((kinds[atom] for atom in numbers["_NET_WM_WINDOW_TYPE"] if atom in kinds), plain)
        # It has an alpha channel or an opacity, and no rectangle of it takes the pointer.
        is_clear = geometry[1] == _DEPTH_WITH_ALPHA or bool(numbers["_NET_WM_WINDOW_OPACITY"])
        is_see_through = is_clear and as_numbers(input_shape[8:12]) == (0,)
        title_type, title = values["_NET_WM_NAME"] if values["_NET_WM_NAME"][0] else values["WM_NAME"]
        return Window(
            id=self.id,
            title=title.decode("latin-1" if title_type == x.atom("STRING") else "utf-8", "replace"),
            app=process_name(pid) or app_id.lower(),
            pid=pid,
            box=box,
            frame=_grown(box, numbers["_NET_FRAME_EXTENTS"]),
            kind="overlay" if is_see_through and kind != "tooltip" else kind,
            app_id=app_id,
            active=active and not minimized,
            minimized=minimized,
            maximized=x.atom(_FULL_SCREEN) in states or all(x.atom(name) in states for name in _MAXIMIZED),
            modal=x.atom("_NET_WM_STATE_MODAL") in states,
            parent=parent,
        )


def _box(geometry: bytes) -> Box:
    return Box(0, 0, *struct.unpack_from("=16xHH", geometry))


def _grown(box: Box, extents: Sequence[int]) -> Box:
    if len(extents) != 4:
        return box
    left, right, top, bottom = extents
    return Box.from_edges(box.x - left, box.y - top, box.right + right, box.bottom + bottom)
