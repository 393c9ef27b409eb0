"""A GTK 3 guest book that logs what it receives: `app.py LOG SIGN_LABEL X Y WIDTH HEIGHT [news]`."""

import json
import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

log_path, sign_label, *place = sys.argv[1:7]
x, y, width, height = map(int, place)
window = Gtk.Window(title="Guest book", default_width=width, default_height=height)
grid = Gtk.Grid(row_spacing=8, column_spacing=8, margin=12)
status, panel = Gtk.Label(label="Ready"), Gtk.Label(label="")
name, password = Gtk.Entry(hexpand=True), Gtk.Entry(visibility=False)
news = Gtk.CheckButton(label="Send me news", active="news" in sys.argv[7:])


def log(**record):
    with Path(log_path).open("a") as file:
        print(json.dumps(record), file=file)


def button(label, action, column, row):
    widget = Gtk.Button(label=label)
    widget.connect("clicked", lambda _: (log(pressed=label), action()))
    grid.attach(widget, column, row, 1, 1)


def sign():
    log(signed={"name": name.get_text(), "password": password.get_text(), "news": news.get_active()})
    status.set_text(f"Welcome, {name.get_text()}")


def toggle_panel():
    panel.set_text("" if panel.get_text() else "The panel is open")


def greet(guest):
    log(greeted=guest)
    status.set_text(f"Hello to {guest}")


bar, menu, title = Gtk.MenuBar(), Gtk.Menu(), Gtk.MenuItem(label="Book")
private = Gtk.CheckMenuItem(label="Private", active="news" in sys.argv[7:])
private.connect("toggled", lambda item: log(private=item.get_active()))
menu.append(private)
title.set_submenu(menu)
bar.append(title)
grid.attach(bar, 0, 0, 3, 1)
for row, (label, entry) in enumerate((("Name", name), ("Password", password)), 1):
    grid.attach(Gtk.Label(label=f"{label}:"), 0, row, 1, 1)
    grid.attach(entry, 1, row, 2, 1)
grid.attach(news, 0, 3, 3, 1)
button(sign_label, sign, 0, 4)
button("Idle", lambda: None, 1, 4)
button("Details", lambda: GLib.timeout_add(1500, toggle_panel), 2, 4)
for row, guest in enumerate(("Kim", "Lee"), 5):
    grid.attach(Gtk.Label(label=guest), 0, row, 1, 1)
    button("Greet", lambda guest=guest: greet(guest), 1, row)
grid.attach(status, 0, 7, 3, 1)
grid.attach(panel, 0, 8, 3, 1)
window.add(grid)
window.move(x, y)
window.show_all()
Gtk.main()
