import gi
from channel import TITLE, log, obey
from controls import ACTIONS, BUTTONS, COUNTRIES

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

window = Gtk.Window(title=TITLE)
grid = Gtk.Grid(row_spacing=4, column_spacing=8, margin=12)
pressed = []


def drop_down(options):
    box = Gtk.ComboBoxText()
    for option in options:
        box.append_text(option)
    return box


name, reference, code = Gtk.Entry(), Gtk.Entry(max_length=10), Gtk.Entry()
notes = Gtk.TextView(height_request=50, accepts_tab=False)
country, action = drop_down(COUNTRIES), drop_down(ACTIONS)
quantity = Gtk.SpinButton.new_with_range(0, 100, 1)
volume = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
free = Gtk.RadioButton(label="Free")
plans = Gtk.Box()
plans.add(free)
plans.add(Gtk.RadioButton(label="Pro", group=free))
attachment = Gtk.FileChooserButton(title="Attach a file")
rows = {
    "Name": name, "Reference": reference, "Notes": notes, "Country": country, "Action": action, "Quantity": quantity,
    "Volume": volume, "Plan": plans, "Attachment": attachment, "Code": code,
}  # fmt: skip
for row, (text, widget) in enumerate(rows.items()):
    label = Gtk.Label(label=f"{text}:", xalign=0)
    label.set_mnemonic_widget(widget)
    grid.attach(label, 0, row, 1, 1)
    grid.attach(widget, 1, row, 1, 1)

buttons = Gtk.Box(spacing=6)
for text in BUTTONS:
    buttons.add(pay := Gtk.Button(label=text))
    pay.connect("clicked", lambda button: pressed.append(button.get_label()))
code.connect("changed", lambda _: len(code.get_text()) == 4 and pay.grab_focus())
newsletter, locked = Gtk.CheckButton(label="Newsletter"), Gtk.CheckButton(label="Locked")
locked.connect("toggled", lambda _: locked.set_active(False))
for row, widget in enumerate((buttons, newsletter, locked), len(rows)):
    grid.attach(widget, 0, row, 2, 1)


def reset():
    for widget, text in ((name, "old"), (reference, ""), (code, ""), (notes.get_buffer(), "")):
        widget.set_text(text)
    for widget, state in ((newsletter, False), (free, True), (country, 0), (action, 0)):
        widget.set_active(state)
    quantity.set_value(1)
    volume.set_value(20)
    attachment.unselect_all()
    pressed.clear()


def tell():
    state = {"Name": name.get_text(), "Reference": reference.get_text(), "Code": code.get_text()}
    state |= {"Notes": notes.get_buffer().props.text, "Attachment": attachment.get_filename() or ""}
    state |= {"Newsletter": newsletter.get_active(), "Locked": locked.get_active(), "pressed": pressed}
    state |= {"Country": country.get_active_text(), "Action": action.get_active_text()}
    state |= {"Quantity": quantity.get_value(), "Volume": volume.get_value()}
    log(state=state | {"Plan": "Free" if free.get_active() else "Pro"})


reset()
window.add(grid)
window.show_all()
GLib.timeout_add(15, lambda: obey({"reset": reset, "tell": tell}) or True, priority=GLib.PRIORITY_LOW)
Gtk.main()
