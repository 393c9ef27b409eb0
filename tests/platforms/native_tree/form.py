"""A GTK 3 form that logs what happens to it: `form.py LOG`. It runs on the system's Python."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402


def log(line):
    with Path(sys.argv[1]).open("a") as file:
        print(line, file=file)


def column(*children):
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for child in children:
        box.add(child)
    return box


def button(label, then=lambda: None):
    made = Gtk.Button(label=label)
    made.connect("clicked", lambda _: (log(f"clicked {label}"), then()))
    return made


def insert(label):
    added = button(label)
    form.add(added)
    form.reorder_child(added, 0)
    added.show()


def ask():
    dialog = Gtk.Dialog(title="Question", transient_for=window, modal=True)
    dialog.add_button("Agree", 1)
    log(f"answered {dialog.run()}")
    dialog.destroy()


name, secret = Gtk.Entry(text="Ada"), Gtk.Entry(text="hunter2", visibility=False)
name.get_accessible().set_name("Name")
name.connect("changed", lambda _: log(f"name {name.get_text()}"))
secret.get_accessible().set_name("Secret")
steps = Gtk.ScrolledWindow(min_content_height=50)
steps.add(column(*(button(f"Step {number}") for number in range(5))))
form = column(
    name,
    secret,
    Gtk.CheckButton(label="Remember", active=True),
    Gtk.DrawingArea(width_request=200, height_request=60),
    steps,
    button("Save"),
    button("Remove"),
    button("Insert other", lambda: insert("Other")),
    button("Insert twin", lambda: insert("Remove")),
    button("Ask", ask),
)
window = Gtk.Window(title="Form")
window.add(form)
window.show_all()
Gtk.main()
