"""A GTK 3 window with a canvas, rows of like controls, and more items than fit."""

import gi
from channel import TITLE, log, obey

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

window, grid = Gtk.Window(title=TITLE), Gtk.Grid(row_spacing=8, column_spacing=12, margin=8)
status = Gtk.Label(label="See Item 38 for the rest of it.", xalign=0)


def button(name, told, action=None):
    widget = Gtk.Button(label=name)
    widget.connect("clicked", lambda _: (log(pressed=told), action and action()))
    return widget


def on_pointer(_, event):
    kind = {Gdk.EventType.BUTTON_PRESS: "down", Gdk.EventType.BUTTON_RELEASE: "up"}.get(event.type, "move")
    log(stroke=[kind, round(event.x_root), round(event.y_root), bool(event.state & Gdk.ModifierType.SHIFT_MASK)])
    dot = Gtk.Box(width_request=14, height_request=14)
    dot.override_background_color(Gtk.StateFlags.NORMAL, Gdk.RGBA(0.1, 0.2, 0.9, 1))
    canvas.put(dot, event.x - 7, event.y - 7)
    dot.show()


def ask():
    question = Gtk.MessageDialog(transient_for=window, modal=True, buttons=Gtk.ButtonsType.OK, text="All is well")
    question.connect("response", lambda *_: (question.destroy(), status.set_text("Noted")))
    question.show()
    copy.set_sensitive(False)


canvas, pad = Gtk.Layout(width_request=300, height_request=220), Gtk.EventBox(above_child=True)
pad.add_events(Gdk.EventMask.BUTTON_MOTION_MASK)
for signal in ("button-press-event", "button-release-event", "motion-notify-event"):
    pad.connect(signal, on_pointer)
pad.add(canvas)
grid.attach(pad, 0, 0, 1, 1)

people = Gtk.Grid(row_spacing=4, column_spacing=8)
for row, person in enumerate(("Bob", "Dave", "Carol")):
    people.attach(Gtk.Label(label=person, xalign=0), 0, row, 1, 1)
    if person != "Dave":
        people.attach(button("Edit", f"Edit {person}"), 1, row, 1, 1)
copy = button("Share", "Share", lambda: Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).set_text("link 42", -1))
for row, widget in enumerate((copy, button("Ask", "Ask", ask), button("Delete", "Delete")), 3):
    people.attach(widget, 0, row, 2, 1)
grid.attach(people, 0, 1, 1, 1)

groups = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8)
for name in ("Billing", "Shipping"):
    groups.add(Gtk.Frame(label=name, child=button("Change", f"Change {name}")))
grid.attach(groups, 0, 2, 1, 1)

items = Gtk.Grid()
for number in range(1, 41):
    items.attach(button(f"Item {number}", f"Item {number}"), 0, number, 1, 1)
    items.attach(Gtk.Label(label=f"Owner {number}"), 1, number, 1, 1)
    items.attach(button("Open", f"Open {number}"), 2, number, 1, 1)
pane = Gtk.ScrolledWindow(child=items, overlay_scrolling=False, min_content_width=260)
grid.attach(pane, 1, 0, 1, 1)

store = Gtk.ListStore(str, str)
for number in range(1, 841):
    store.append([f"Part {number}", f"Bin {number % 7}"])
table = Gtk.TreeView(model=store)
for column, name in enumerate(("Part", "Bin")):
    table.append_column(Gtk.TreeViewColumn(name, Gtk.CellRendererText(), text=column))
# A header fades in as its window gets the focus. On a busy machine the last frame comes only with a later click.
style = Gtk.CssProvider()
style.load_from_data(b"treeview header button { transition: none }")
Gtk.StyleContext.add_provider_for_screen(window.get_screen(), style, Gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)
table.connect("cursor-changed", lambda view: log(selected=store[view.get_cursor()[0]][0]))
grid.attach(Gtk.ScrolledWindow(child=table, overlay_scrolling=False), 1, 1, 1, 2)
grid.attach(status, 0, 3, 2, 1)

window.connect("key-press-event", lambda _, event: log(key=[Gdk.keyval_name(event.keyval), True]))
window.connect("key-release-event", lambda _, event: log(key=[Gdk.keyval_name(event.keyval), False]))
window.connect("configure-event", lambda _, event: log(size=[event.width, event.height]))
window.connect("destroy", lambda _: (log(closed=True), Gtk.main_quit()))
window.add(grid)
window.show_all()
GLib.timeout_add(15, lambda: obey({}) or True, priority=GLib.PRIORITY_LOW)
Gtk.main()
