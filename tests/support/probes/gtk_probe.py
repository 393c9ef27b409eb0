"""A GTK 3 text area that logs what it receives: `gtk_probe.py LOG TITLE [--spinner]`.

Ctrl+M opens a menu, Ctrl+D a modal dialog, and Ctrl+W computes on a thread until the file LOG.stop exists.
"""

import json
import sys
import threading
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

log_path, title, *options = sys.argv[1:]
window = Gtk.Window(title=title, default_width=400, default_height=300)
view = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR, tooltip_text="A tip")
menu = Gtk.Menu()
menu.append(Gtk.MenuItem(label="An item", visible=True))
changes, widths = [], [0]


def log(**record):
    with Path(log_path).open("a") as file:
        print(json.dumps(record), file=file)


def on_change(buffer):
    if not changes:
        GLib.idle_add(lambda: (changes.clear(), log(text=buffer.props.text), False)[-1])
    changes.append(True)


def on_paint(_):
    if (width := window.get_size().width) != widths[-1]:
        widths.append(width)
        log(drawn_width=width)


def work():
    log(working=True)
    while not Path(f"{log_path}.stop").exists():
        sum(range(100_000))


def on_event(_, event):
    if event.type in (Gdk.EventType.BUTTON_PRESS, Gdk.EventType.BUTTON_RELEASE):
        down = event.type == Gdk.EventType.BUTTON_PRESS
        log(button=[event.get_button()[1], down, round(event.x_root), round(event.y_root)])
        return True
    if event.type == Gdk.EventType.SCROLL:
        log(scroll=event.get_scroll_direction()[1].value_nick)
        return True
    return False


def on_key(_, event):
    name = Gdk.keyval_name(event.keyval)
    if event.state & Gdk.ModifierType.CONTROL_MASK and not name.startswith(("Shift", "Control")):
        log(chord=f"ctrl+{chr(Gdk.keyval_to_unicode(event.keyval))}")
        if name == "m":
            menu.popup_at_widget(view, Gdk.Gravity.CENTER, Gdk.Gravity.CENTER, event)
        elif name == "d":
            dialog = Gtk.Dialog(title="Probe dialog", transient_for=window, modal=True)
            dialog.show()
        elif name == "w":
            threading.Thread(target=work, daemon=True).start()
        return name != "v"
    if not Gdk.keyval_to_unicode(event.keyval) or name in ("Escape", "BackSpace", "Delete"):
        log(key=name)
        return True
    return False


view.get_buffer().connect("changed", on_change)
view.add_events(Gdk.EventMask.SCROLL_MASK)
view.connect("event", on_event)
window.connect("key-press-event", on_key)
window.connect("destroy", Gtk.main_quit)
scrolled = Gtk.ScrolledWindow(child=view, expand=True)
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
box.add(scrolled)
if "--spinner" in options:
    box.add(Gtk.Spinner(active=True))
window.add(box)
window.show_all()
window.get_frame_clock().connect_after("after-paint", on_paint)
Gtk.main()
