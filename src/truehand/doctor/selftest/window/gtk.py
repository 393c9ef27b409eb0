"""The window in GTK 3, through ctypes: a desktop has the library, but seldom this Python's bindings to it."""

import ctypes
import os
from collections.abc import Callable
from ctypes import CFUNCTYPE, byref, c_char_p, c_double, c_int, c_uint, c_void_p
from typing import Any

from truehand.doctor.selftest import window as plan

_BUTTONS = {1: "left", 2: "middle", 3: "right", 8: "back", 9: "forward"}
_BUTTON_EVENTS = {4: "press", 5: "double", 7: "release"}
_DIRECTIONS = ("up", "down", "left", "right")
_MODIFIERS = {"ctrl": 4, "alt": 8, "shift": 1, "super": 64 | 1 << 26}
_PAD_EVENTS = 1 << 4 | 1 << 8 | 1 << 9 | 1 << 21 | 1 << 23  # Drag, press, release, and both kinds of scroll.
_CAPS_LOCK = 2
_VERTICAL = 1
_MODAL, _QUESTION, _NO_BUTTONS, _OK_RESPONSE = 1, 2, 0, -5
_Handler = CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p)
_Responder = CFUNCTYPE(None, c_void_p, c_int, c_void_p)
_Timer = CFUNCTYPE(c_int, c_void_p)


class Window:
    def __init__(self, log: plan.Log) -> None:
        self._log = log
        self._callbacks: list[Any] = []  # ctypes frees a callback that nothing refers to.
        gtk = self._gtk = ctypes.CDLL("libgtk-3.so.0")
        gtk.gdk_keyval_name.restype = c_char_p
        gtk.g_set_prgname(b"truehand-self-test")
        if not gtk.gtk_init_check(None, None):
            raise OSError("it cannot open the display")

        self._window = self._new("gtk_window_new", 0)
        gtk.gtk_window_set_title(self._window, plan.TITLE.encode())
        gtk.gtk_window_set_resizable(self._window, False)
        pad = self._new("gtk_drawing_area_new")
        gtk.gtk_widget_set_size_request(pad, plan.PAD_WIDTH, plan.PAD_HEIGHT)
        gtk.gtk_widget_add_events(pad, _PAD_EVENTS)
        field = self._new("gtk_text_view_new")
        self._buffer = self._new("gtk_text_view_get_buffer", field)
        scrolled = self._new("gtk_scrolled_window_new", None, None)
        gtk.gtk_widget_set_size_request(scrolled, -1, 80)
        column = self._new("gtk_box_new", _VERTICAL, plan.MARGIN)
        gtk.gtk_container_set_border_width(column, plan.MARGIN)
        for parent, child in ((scrolled, field), (column, pad), (column, scrolled), (self._window, column)):
            gtk.gtk_container_add(parent, child)

        # GTK holds a motion back for the next frame, and asks for none if a press is queued ahead of it.
        gtk.gtk_widget_realize(pad)
        gtk.gdk_window_set_event_compression(self._new("gtk_widget_get_window", pad), False)

        self._on(pad, "draw", self._draw)
        self._on(pad, "button-press-event", self._button)
        self._on(pad, "button-release-event", self._button)
        self._on(pad, "motion-notify-event", lambda event: log.write("drag", **self._position(event)))
        self._on(pad, "scroll-event", self._scroll)
        self._on(self._window, "key-press-event", self._key)
        self._on(self._window, "focus-in-event", lambda _: log.write("focus", has=True))
        self._on(self._window, "focus-out-event", lambda _: log.write("focus", has=False))
        self._on(self._window, "delete-event", lambda _: gtk.gtk_main_quit())
        gtk.gtk_widget_grab_focus(field)

    def run(self) -> None:
        timer = _Timer(self._tick)
        self._gtk.g_timeout_add(plan.TICK_MILLISECONDS, timer, None)
        self._gtk.gtk_widget_show_all(self._window)
        self._log.write("ready", pid=os.getpid(), toolkit="GTK 3")
        self._gtk.gtk_main()

    def _new(self, function: str, *arguments: Any) -> c_void_p:
        make = getattr(self._gtk, function)
        make.restype = c_void_p
        return c_void_p(make(*arguments))

    def _connect(self, widget: c_void_p, signal: str, callback: Any) -> None:
        self._callbacks.append(callback)
        self._gtk.g_signal_connect_data(widget, signal.encode(), callback, None, None, 0)

    def _on(self, widget: c_void_p, signal: str, handle: Callable[[c_void_p], object]) -> None:
        def pass_on(_widget: int, argument: int, _data: int) -> bool:
            handle(c_void_p(argument))
            return False

        self._connect(widget, signal, _Handler(pass_on))

    def _tick(self, _: int) -> bool:
        text = c_char_p()
        self._gtk.g_object_get(self._buffer, b"text", byref(text), None)
        if not self._log.tick((text.value or b"").decode()):
            self._gtk.gtk_main_quit()
        self._gtk.g_free(text)
        return True

    def _draw(self, cairo: c_void_p) -> None:
        for colour, share in ((plan.PAD_COLOUR, 1), (plan.CORNER_COLOUR, 0.5)):
            self._gtk.cairo_set_source_rgb(cairo, *(c_double(part / 255) for part in colour))
            self._gtk.cairo_rectangle(cairo, *map(c_double, (0, 0, plan.PAD_WIDTH * share, plan.PAD_HEIGHT * share)))
            self._gtk.cairo_fill(cairo)

    def _number(self, event: c_void_p, name: str) -> int:
        number = c_uint()
        getattr(self._gtk, f"gdk_event_get_{name}")(event, byref(number))
        return number.value

    def _position(self, event: c_void_p) -> dict[str, float]:
        x, y = c_double(), c_double()
        self._gtk.gdk_event_get_coords(event, byref(x), byref(y))
        return {"x": x.value, "y": y.value}

    def _button(self, event: c_void_p) -> None:
        if kind := _BUTTON_EVENTS.get(self._gtk.gdk_event_get_event_type(event)):
            self._log.write(kind, button=_BUTTONS.get(self._number(event, "button")), **self._position(event))

    def _scroll(self, event: c_void_p) -> None:
        # On Wayland only the deltas are true: GTK 3 swaps left and right in the notches that it makes up from them.
        dx, dy = c_double(), c_double()
        if not self._gtk.gdk_event_get_scroll_deltas(event, byref(dx), byref(dy)):
            self._log.write("scroll", direction=_DIRECTIONS[self._number(event, "scroll_direction")])
        elif dy.value:
            self._log.write("scroll", direction="down" if dy.value > 0 else "up")
        elif dx.value:
            self._log.write("scroll", direction="right" if dx.value > 0 else "left")

    def _key(self, event: c_void_p) -> None:
        key = (self._gtk.gdk_keyval_name(self._number(event, "keyval")) or b"").decode().lower()
        state = self._number(event, "state")
        held = [name for name, mask in _MODIFIERS.items() if state & mask]
        self._log.write("key", key=key, modifiers=held, caps_lock=bool(state & _CAPS_LOCK))
        if key == plan.DIALOG_KEY:
            text = plan.DIALOG_TEXT.encode()
            dialog = self._new("gtk_message_dialog_new", self._window, _MODAL, _QUESTION, _NO_BUTTONS, text)
            self._gtk.gtk_dialog_add_button(dialog, b"OK", _OK_RESPONSE)
            self._gtk.gtk_window_set_title(dialog, plan.DIALOG_TITLE.encode())
            self._connect(dialog, "response", _Responder(self._answer))
            self._gtk.gtk_widget_show(dialog)

    def _answer(self, dialog: int, response: int, _: int) -> None:
        self._gtk.gtk_widget_destroy(c_void_p(dialog))
        if response == _OK_RESPONSE:
            self._log.write("answered")
