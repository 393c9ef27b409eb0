"""A GTK 3 pane with classic scroll bars, where one button lies behind each."""

import gi
from channel import TITLE, log, obey

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

window, board = Gtk.Window(title=TITLE, resizable=False), Gtk.Layout(width=900, height=900)
for name, x, y in (("Near", 10, 10), ("Below", 10, 188), ("Beside", 288, 60)):
    button = Gtk.Button(label=name)
    button.connect("clicked", lambda button: log(pressed=button.get_label()))
    board.put(button, x, y)
window.add(Gtk.ScrolledWindow(child=board, overlay_scrolling=False, width_request=300, height_request=200))
window.show_all()
GLib.timeout_add(15, lambda: obey({}) or True, priority=GLib.PRIORITY_LOW)
Gtk.main()
