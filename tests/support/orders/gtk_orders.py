import random

import book
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

window = Gtk.Window(title="Order book")
form = Gtk.Grid(row_spacing=6, column_spacing=8, margin=12)
status = Gtk.Label(label="Ready", xalign=0, width_chars=40)
chance = random.Random(1)


def labelled(grid, row, name, widget):
    grid.attach(Gtk.Label(label=name, xalign=0, mnemonic_widget=widget), 0, row, 1, 1)
    grid.attach(widget, 1, row, 1, 1)
    return widget


def add(*_):
    if "slow" in book.EXTRAS:
        form.set_sensitive(False)
        GLib.timeout_add(chance.randint(100, 500), save)
    else:
        save()


def save():
    form.set_sensitive(True)
    order = {name: entry.get_text() for name, entry in entries.items()}
    how, words = book.add(order | {"Country": country.get_active_text(), "Gift": gift.get_active()})
    if how == "dialog":
        kind, buttons = Gtk.MessageType.ERROR, Gtk.ButtonsType.OK
        dialog = Gtk.MessageDialog(transient_for=window, modal=True, message_type=kind, buttons=buttons, text=words)
        dialog.run()
        dialog.destroy()
    elif how == "red":
        status.set_markup(f'<span foreground="#d00000">{words}</span>')
    else:
        status.set_text(words)
        for entry in () if "keeps" in book.EXTRAS else entries.values():
            entry.set_text("")
        entries["Number"].grab_focus()


def show(page):
    for child in window.get_children():
        window.remove(child)
    window.add(page)
    window.show_all()


def sign_in(*_):
    book.log(signed_in=password.get_text() == book.PASSWORD)
    if password.get_text() == book.PASSWORD:
        status.set_text("Signed in")
        show(form)


entries = {name: labelled(form, row, name, Gtk.Entry(width_chars=30)) for row, name in enumerate(book.FIELDS)}
for entry in entries.values():
    entry.connect("activate", add)
entries["City"].connect("changed", lambda entry: entry.get_text() == "Midway" and book.log(midway=True))
country = labelled(form, 5, "Country", Gtk.ComboBoxText())
for name in book.COUNTRIES:
    country.append_text(name)
country.set_active(0)
form.attach(gift := Gtk.CheckButton(label="Gift"), 1, 6, 1, 1)
form.attach(button := Gtk.Button(label="Add"), 1, 7, 1, 1)
button.connect("clicked", add)
form.attach(status, 0, 8, 2, 1)

door = Gtk.Grid(row_spacing=6, column_spacing=8, margin=12)
password = labelled(door, 0, "Password", Gtk.Entry(visibility=False))
door.attach(button := Gtk.Button(label="Sign in"), 1, 1, 1, 1)
button.connect("clicked", sign_in)

window.move(int(book.X), int(book.Y))
show(door if "locked" in book.EXTRAS else form)
Gtk.main()
