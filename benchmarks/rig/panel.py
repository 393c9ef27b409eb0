"""A GTK 3 window that tells on stdout what it receives: `panel.py BUTTONS FIELDS`.

Each line of stdin is a colour and a text for its banner. Once that is painted, it tells where its controls are.
"""

import json
import sys
import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

buttons, fields = map(int, sys.argv[1:])
columns = round(buttons**0.5)
window = Gtk.Window(title="Panel")
page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6, margin=10)
banner = Gtk.Label(label="Ready", height_request=48, xalign=0)
paint = Gtk.CssProvider()
banner.get_style_context().add_provider(paint, Gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)
keys, form = Gtk.Grid(), Gtk.Grid(column_spacing=8, row_spacing=4)
controls = {"banner": banner}


def tell(kind, name="", **more):
    print(json.dumps({"kind": kind, "name": name, "at": time.monotonic(), **more}), flush=True)


def on_click(button):
    tell("pressed", button.get_label())
    banner.set_text(f"{button.get_label()} at {time.monotonic():.3f}")


def centre(widget):
    x, y = widget.translate_coordinates(window, widget.get_allocated_width() // 2, widget.get_allocated_height() // 2)
    return list(window.get_window().get_root_coords(x, y))


def on_order(*_):
    if not (line := sys.stdin.readline()):
        return Gtk.main_quit()
    colour, text = json.loads(line)
    paint.load_from_data(f"label {{ background-color: rgb{tuple(colour)}; }}".encode())
    banner.set_text(text)

    def on_painted(clock):
        clock.disconnect(listening)
        window.get_display().sync()
        tell("shown", centres={name: centre(widget) for name, widget in controls.items()})

    listening = window.get_frame_clock().connect("after-paint", on_painted)
    window.queue_draw()
    return True


for number in range(buttons):
    button = controls[f"Key {number}"] = Gtk.Button(label=f"Key {number}")
    button.connect("clicked", on_click)
    keys.attach(button, number % columns, number // columns, 1, 1)
for number in range(fields):
    name = f"Field {number}"
    entry = controls[name] = Gtk.Entry(hexpand=True)
    entry.get_buffer().connect("inserted-text", lambda _, at, text, size, name=name: tell("typed", name, text=text))
    label = Gtk.Label(label=name, mnemonic_widget=entry)
    form.attach(label, 0, number, 1, 1)
    form.attach(entry, 1, number, 1, 1)
for part in (banner, keys, form):
    page.add(part)
window.add(page)
window.show_all()
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, on_order)
Gtk.main()
