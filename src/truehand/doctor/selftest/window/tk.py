"""The window in Tk, which comes with Python. Tk has no tree, but on Windows and macOS its dialog is native."""

from __future__ import annotations

import os
import tkinter
from tkinter import messagebox

from truehand.doctor.selftest import window as plan

_MODIFIERS = {
    "x11": {"ctrl": 4, "alt": 8, "shift": 1, "super": 64},
    "win32": {"ctrl": 4, "alt": 0x20000, "shift": 1},
    "aqua": {"ctrl": 4, "alt": 16, "shift": 1, "super": 8},
}
_SHIFT, _CAPS_LOCK = 1, 2
_NOTCH = 120


class Window:
    def __init__(self, log: plan.Log) -> None:
        self._log = log
        root = self._root = tkinter.Tk()
        root.title(plan.TITLE)
        root.resizable(False, False)
        self._system = root.tk.call("tk", "windowingsystem")
        swapped = self._system == "aqua" and tkinter.TkVersion < 8.7
        self._buttons = {1: "left", 2: "right" if swapped else "middle", 3: "middle" if swapped else "right"}

        pad = tkinter.Canvas(
            root, width=plan.PAD_WIDTH, height=plan.PAD_HEIGHT, background=_hex(plan.PAD_COLOUR), highlightthickness=0
        )
        pad.create_rectangle(0, 0, plan.PAD_WIDTH / 2, plan.PAD_HEIGHT / 2, fill=_hex(plan.CORNER_COLOUR), width=0)
        pad.pack(padx=plan.MARGIN, pady=plan.MARGIN)
        field = self._field = tkinter.Text(root, width=1, height=4)
        field.pack(fill="x")

        pad.bind("<ButtonPress>", lambda event: self._button(event, "press"))
        pad.bind("<Double-ButtonPress>", lambda event: self._button(event, "press", "double"))
        pad.bind("<ButtonRelease>", lambda event: self._button(event, "release"))
        pad.bind("<B1-Motion>", lambda event: log.write("drag", x=event.x, y=event.y))
        root.bind("<MouseWheel>", lambda event: self._scroll(event, event.delta))
        field.bind("<KeyPress>", self._key)
        field.bind("<FocusIn>", lambda _: log.write("focus", has=True))
        field.bind("<FocusOut>", lambda _: log.write("focus", has=False))
        root.event_delete("<<LineStart>>", "<Control-a>")  # What it means on X11.
        root.event_add("<<SelectAll>>", "<Control-a>")
        field.bind("<<SelectAll>>", self._select_all)

    def run(self) -> None:
        self._root.lift()
        self._field.focus_force()
        self._log.write("ready", pid=os.getpid(), toolkit="Tk")
        self._root.after_idle(self._tick)
        self._root.mainloop()

    def _tick(self) -> None:
        if self._log.tick(self._field.get("1.0", "end-1c")):
            self._root.after(plan.TICK_MILLISECONDS, self._tick)
        else:
            self._root.destroy()

    def _select_all(self, _: object) -> str:
        """Tk's own would add the newline that it keeps after the text."""
        self._field.tag_add("sel", "1.0", "end-1c")
        return "break"

    def _button(self, event: tkinter.Event[tkinter.Canvas], *kinds: str) -> None:
        if event.num in self._buttons:
            for kind in kinds:
                self._log.write(kind, button=self._buttons[event.num], x=event.x, y=event.y)
        elif event.num in (4, 5) and self._system == "x11" and "press" in kinds:
            self._scroll(event, 1 if event.num == 4 else -1)

    def _scroll(self, event: tkinter.Event[tkinter.Misc], delta: int) -> None:
        back, forth = ("left", "right") if int(event.state) & _SHIFT else ("up", "down")
        for _ in range(abs(delta) // _NOTCH or 1):  # Windows may join notches into one event.
            self._log.write("scroll", direction=back if delta > 0 else forth)

    def _key(self, event: tkinter.Event[tkinter.Text]) -> None:
        key = event.keysym.lower()
        held = [name for name, mask in _MODIFIERS[self._system].items() if int(event.state) & mask]
        self._log.write("key", key=key, modifiers=held, caps_lock=bool(int(event.state) & _CAPS_LOCK))
        if key == plan.DIALOG_KEY:
            messagebox.showinfo(plan.DIALOG_TITLE, plan.DIALOG_TEXT)
            self._log.write("answered")


def _hex(colour: tuple[int, int, int]) -> str:
    return "#" + bytes(colour).hex()
