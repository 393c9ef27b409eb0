import gi
from channel import EXTRAS, TITLE, log, obey

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

window = Gtk.Window(title=TITLE)
page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6)
grid = Gtk.Grid(row_spacing=8, column_spacing=8, margin=12)
status = Gtk.Label(label="Ready", xalign=0)
shortcuts = Gtk.AccelGroup()
window.add_accel_group(shortcuts)


def pressed(name, message=None):
    log(pressed=name)
    if message:
        status.set_text(message)


def button(name, action=None):
    widget = Gtk.Button(label=name, use_underline=True)
    widget.connect("clicked", lambda _: action() if action else pressed(name.replace("_", ""), f"{name} done"))
    return widget


def ask_to_empty():
    question = Gtk.MessageDialog(transient_for=window, buttons=Gtk.ButtonsType.YES_NO, text="Delete all orders?")
    if question.run() == Gtk.ResponseType.YES:
        pressed("Yes")
    question.destroy()


bar, menu, title = Gtk.MenuBar(), Gtk.Menu(), Gtk.MenuItem(label="Order")
for item in (Gtk.MenuItem(label="Archive"), Gtk.CheckMenuItem(label="Urgent"), Gtk.MenuItem(label="Discard order")):
    item.connect("activate", lambda item: pressed(item.get_label(), f"{item.get_label()} done"))
    menu.append(item)
item.add_accelerator("activate", shortcuts, Gdk.KEY_k, Gdk.ModifierType.CONTROL_MASK, Gtk.AccelFlags.VISIBLE)
title.set_submenu(menu)
bar.append(title)

for row, name in enumerate(("Name", "Email", "Password")):
    entry = Gtk.Entry(visibility=name != "Password")
    entry.connect("changed", lambda entry, name=name: log(text=[name, entry.get_text()]))
    entry.connect("activate", lambda entry, name=name: pressed(f"Enter in {name}"))
    grid.attach(Gtk.Label(label=f"{name}:", xalign=0), 0, row, 1, 1)
    grid.attach(entry, 1, row, 2, 1)

subscribe = Gtk.CheckButton(label="Send me news")
subscribe.connect("toggled", lambda box: log(toggled=box.get_active()))
colour = Gtk.ComboBoxText()
for name in ("Red", "Green", "Blue"):
    colour.append_text(name)
colour.set_active(0)
colour.connect("changed", lambda box: log(chose=box.get_active_text()))
volume = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
volume.connect("value-changed", lambda scale: log(volume=scale.get_value()))
for row, (name, widget) in enumerate((("Colour", colour), ("Volume", volume)), 3):
    grid.attach(Gtk.Label(label=f"{name}:", xalign=0), 0, row, 1, 1)
    grid.attach(widget, 1, row, 2, 1)
grid.attach(subscribe, 0, 5, 3, 1)

buttons = Gtk.Box(spacing=6)
never = button("Later")
never.set_sensitive(False)
for widget in (button("Apply"), button("_Delete"), button("Idle", lambda: None), button("Tidy", ask_to_empty), never):
    buttons.add(widget)
grid.attach(buttons, 0, 6, 3, 1)

rows = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for number in range(1, 41):
    rows.add(button(f"Row {number}"))
scroller = Gtk.ScrolledWindow(min_content_height=130, min_content_width=140)
scroller.add(rows)
scroller.connect("scroll-event", lambda _, event: log(scrolled=event.get_scroll_deltas()[1:]))
grid.attach(scroller, 3, 0, 1, 5)

clock = Gtk.Label(label="12:00:00")
if "restless" in EXTRAS:
    grid.attach(Gtk.Spinner(active=True), 3, 5, 1, 1)
    grid.attach(clock, 3, 6, 1, 1)
    ticks = iter(range(10**6))
    GLib.timeout_add(200, lambda: clock.set_text(f"12:00:{next(ticks) % 60:02}") or True)
grid.attach(status, 0, 7, 3, 1)
grid.attach(Gtk.Box(height_request=60), 0, 8, 4, 1)


def insert_button():
    buttons.pack_start(added := button("Added"), False, False, 0)
    buttons.reorder_child(added, 0)
    added.show()


HANDLERS = {
    "insert": insert_button,
    "remove_apply": lambda: next(child for child in buttons if child.get_label() == "Apply").destroy(),
    "rename_apply": lambda name: buttons.get_children()[0].get_accessible().set_name(name),
    "relabel_apply": lambda label: buttons.get_children()[0].set_label(label),
    "move": window.move,
    "raise": window.present,
    "status": status.set_text,
    "status_later": lambda text: GLib.timeout_add(400, lambda: status.set_text(text)),
}
window.connect("key-press-event", lambda _, event: log(key=[Gdk.keyval_name(event.keyval), int(event.state) & 0x4D]))
page.add(bar)
page.add(grid)
window.add(page)
window.show_all()
GLib.timeout_add(15, lambda: obey(HANDLERS) or True, priority=GLib.PRIORITY_LOW)
Gtk.main()
