"""A GTK 3 or 4 form that logs what happens to it: `gtk_form.py VERSION LOG [ROWS]`. It runs on the system's Python."""

import sys
from pathlib import Path

import gi

VERSION, LOG = sys.argv[1:3]
ROWS = int(sys.argv[3]) if sys.argv[3:] else 200
GTK3 = VERSION == "3"
gi.require_version("Gtk", f"{VERSION}.0")
from gi.repository import GLib, Gtk  # noqa: E402


def log(line):
    with Path(LOG).open("a") as file:
        print(line, file=file)


def put(parent, child):
    (parent.add if GTK3 else parent.append if isinstance(parent, Gtk.Box | Gtk.ListBox) else parent.set_child)(child)
    return parent


def box(*children, vertical=False):
    made = Gtk.Box(orientation=Gtk.Orientation.VERTICAL if vertical else Gtk.Orientation.HORIZONTAL, spacing=4)
    for child in children:
        put(made, child)
    return made


def scrolled(child):
    return put(Gtk.ScrolledWindow(min_content_height=90, min_content_width=170), child)


def button(label, then=None):
    made = Gtk.Button(label=label)
    made.connect("clicked", lambda _: (log(f"clicked {label}"), then and then()))
    return made


def ask():
    dialog = Gtk.Dialog(title="Question", transient_for=window, modal=True)
    dialog.add_buttons("Refuse", 1, "Agree", 2)
    dialog.set_default_response(2)
    dialog.connect("response", lambda _, response: (log(f"answered {response}"), dialog.destroy()))
    (dialog.run if GTK3 else dialog.present)()


def table(store, *titles):
    view = Gtk.TreeView(model=store, fixed_height_mode=True)
    for index, title in enumerate(titles):
        column = Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index)
        column.set_sizing(Gtk.TreeViewColumnSizing.FIXED)
        column.set_fixed_width(100)
        view.append_column(column)
    view.get_selection().connect("changed", lambda chosen: log(f"selected {store[chosen.get_selected()[1]][0]}"))
    return view


def fields():
    name = Gtk.Entry(text="Ada")
    name.connect("changed", lambda _: log(f"name {name.get_text()}"))
    caption = Gtk.Label(label="Full _name", use_underline=True, mnemonic_widget=name)
    secret = Gtk.Entry(text="hunter2", visibility=False, placeholder_text="Passphrase")
    copies = Gtk.SpinButton.new_with_range(3, 50, 1)
    copies.set_tooltip_text("Copies")
    copies.connect("value-changed", lambda _: log(f"copies {copies.get_value_as_int()}"))
    return box(caption, name, secret, copies)


def choices():
    colour = Gtk.ComboBoxText()
    for text in ("Red", "Green", "Blue"):
        colour.append_text(text)
    colour.set_active(0)
    colour.connect("changed", lambda _: log(f"colour {colour.get_active_text()}"))
    details = put(Gtk.Expander(label="Details"), Gtk.Label(label="Small print"))
    return box(
        Gtk.CheckButton(label="Remember", active=True),
        Gtk.ToggleButton(label="Bold", active=True),
        Gtk.Button(label="Locked", sensitive=False),
        colour,
        details,
        Gtk.Spinner(**{"active" if GTK3 else "spinning": True}),
    )


def views():
    notebook = Gtk.Notebook()
    notebook.append_page(button("On first tab"), Gtk.Label(label="First"))
    notebook.append_page(button("On second tab"), Gtk.Label(label="Second"))
    licence = Gtk.TextView(editable=False)
    licence.get_buffer().set_text("Terms apply\n" * 400)
    strip = box(*(button(f"Step {number}") for number in range(12)), vertical=True)
    return box(notebook, scrolled(licence), scrolled(strip), Gtk.DrawingArea(width_request=90, height_request=60))


def lists():
    rows = Gtk.ListStore(str, str)
    for number in range(ROWS):
        rows.insert_with_valuesv(-1, [0, 1], [f"Row {number}", f"{number} kB"])
    family = Gtk.TreeStore(str)
    family.append(family.append(None, ["Fruit"]), ["Pear"])
    icons = Gtk.ListStore(str)
    for number in range(60):
        icons.append([f"Icon {number}"])
    icon_view = Gtk.IconView(model=icons, text_column=0)
    return box(scrolled(table(rows, "Item", "Size")), scrolled(table(family, "Kind")), scrolled(icon_view))


Gtk.init(*[[]] * GTK3)
Gtk.Settings.get_default().props.gtk_enable_animations = False
window = Gtk.Window(title=Path(LOG).stem)
put(window, box(fields(), choices(), views(), lists(), box(button("Save"), button("Ask", ask)), vertical=True))
(window.show_all if GTK3 else window.present)()
GLib.MainLoop().run()
