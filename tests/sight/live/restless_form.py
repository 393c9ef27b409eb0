"""A GTK 3 window that changes itself in a seeded way at each SIGUSR1. Some of the changes draw nothing."""

import random
import signal

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

chance = random.Random(1)
label = Gtk.Label(label="Name", xalign=0, width_request=200)
entry = Gtk.Entry()
label.set_mnemonic_widget(entry)
icon = Gtk.Button(image=Gtk.Image(icon_name="list-add"))
tick = Gtk.CheckButton(label="Urgent")
extra = Gtk.Button(label="Extra")
combo = Gtk.ComboBoxText()
log = Gtk.TextView()
rows = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
store = Gtk.ListStore(str, str)
table = Gtk.TreeView(model=store)
notebook = Gtk.Notebook(expand=True)
menu_bar, menu, title = Gtk.MenuBar(), Gtk.Menu(), Gtk.MenuItem(label="View")


def word():
    return f"{chance.choice(['oak', 'elm', 'fir'])} {chance.randrange(1000)}"


def add_row():
    row = Gtk.Box()
    row.pack_start(Gtk.Label(label=word(), xalign=0), True, True, 0)
    # Every row's button looks the same, so only its position tells that the rows have moved.
    row.add(Gtk.Button(label="Pick"))
    rows.add(row)
    rows.reorder_child(row, chance.randrange(6))
    row.show_all()


def scroll_one_row():
    position = rows.get_parent().get_vadjustment()
    position.set_value(position.get_value() + chance.choice([-1, 1]) * rows.get_children()[0].get_allocated_height())


def change():
    chance.choice(
        [
            lambda: label.set_text(word()),
            lambda: entry.set_text(word()),
            lambda: entry.set_visibility(not entry.get_visibility()),
            lambda: icon.get_accessible().set_name(word()),
            lambda: icon.get_accessible().set_description(word()),
            lambda: tick.set_active(not tick.get_active()),
            lambda: tick.set_sensitive(not tick.get_sensitive()),
            lambda: extra.set_visible(not extra.get_visible()),
            lambda: combo.set_active(chance.randrange(3)),
            lambda: log.get_buffer().insert(log.get_buffer().get_end_iter(), "\n" * 9 + word()),
            lambda: rows.get_children()[chance.randrange(6)].destroy() or add_row(),
            lambda: store.insert(chance.randrange(6), [word(), "same"]),
            lambda: store.set_value(store.get_iter(chance.randrange(6)), 1, word()),
            lambda: notebook.set_current_page(chance.randrange(2)),
            lambda: chance.choice([entry, tick, icon]).grab_focus(),
            scroll_one_row,
        ]
    )()
    return True


for _ in range(3):
    combo.append_text(word())
    menu.append(Gtk.CheckMenuItem(label=word()))
for _ in range(40):
    add_row()
    store.append([word(), "same"])
for column, name in enumerate(("Tree", "Note")):
    table.append_column(Gtk.TreeViewColumn(name, Gtk.CellRendererText(), text=column))
notebook.append_page(Gtk.ScrolledWindow(child=rows), Gtk.Label(label="Rows"))
notebook.append_page(Gtk.ScrolledWindow(child=table), Gtk.Label(label="Table"))
title.set_submenu(menu)
menu_bar.append(title)
form, page = Gtk.Box(spacing=6), Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6)
for widget in (label, entry, icon, extra, tick, combo):
    form.add(widget)
for widget in (menu_bar, form, Gtk.ScrolledWindow(child=log, height_request=60), notebook):
    page.add(widget)
window = Gtk.Window(title="Restless", default_width=800, default_height=480, child=page)
GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR1, change)
window.show_all()
Gtk.main()
