"""A Tk booking form that logs what it holds: `booking.py LOG`."""

import json
import sys
import tkinter
from pathlib import Path
from tkinter import messagebox

root = tkinter.Tk()
root.title("Table booking")
root.option_add("*Font", ("DejaVu Sans", 11))
root.configure(padx=16, pady=16)
state = {}


def log(name, value):
    state[name] = value
    Path(sys.argv[1]).write_text(json.dumps(state))


def watched(name, variable):
    variable.trace_add("write", lambda *_: log(name, variable.get()))
    return variable


def book():
    name, guests = fields["Name"].get(), fields["Guests"].get()
    if not guests.isdigit():
        messagebox.showerror("Booking problem", "The number of guests is missing.")
        return
    log("booked", [name, guests])
    status.configure(text=f"Booked for {name}, {guests} guests")


fields = {name: watched(name, tkinter.StringVar()) for name in ("Name", "City", "Guests")}
for row, (label, text) in enumerate(fields.items()):
    tkinter.Label(root, text=f"{label}:").grid(row=row, column=0, sticky="w", pady=6)
    tkinter.Entry(root, textvariable=text, width=28).grid(row=row, column=1)
boxes = {name: watched(name, tkinter.BooleanVar()) for name in ("Window seat", "High chair")}
for label, ticked in boxes.items():
    tkinter.Checkbutton(root, text=label, variable=ticked).grid(column=1, sticky="w", pady=4)
tkinter.Button(root, text="Book", command=book).grid(column=1, sticky="w", pady=6)
status = tkinter.Label(root, text="No table yet")
status.grid(columnspan=2, sticky="w")
root.mainloop()
