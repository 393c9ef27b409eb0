"""Only the controls that can be told from pixels."""

import tkinter as tk
from tkinter import filedialog, ttk

from channel import TITLE, log, obey
from controls import COUNTRIES, START

root = tk.Tk()
root.title(TITLE)
root.option_add("*Font", ("DejaVu Sans", -13))
root.configure(padx=12, pady=12)
values = {name: tk.StringVar() for name in ("Name", "Country", "Home", "Quantity", "Attachment")}
values["Newsletter"] = tk.BooleanVar()
rows = {
    "Name": tk.Entry(root, textvariable=values["Name"], width=28),
    "Country": ttk.Combobox(root, textvariable=values["Country"], values=COUNTRIES, state="readonly"),
    "Home": ttk.Combobox(root, textvariable=values["Home"], values=COUNTRIES),
    "Quantity": tk.Spinbox(root, textvariable=values["Quantity"], from_=0, to=100),
    "Attachment": tk.Button(
        root, text="Browse...", command=lambda: values["Attachment"].set(filedialog.askopenfilename())
    ),
}
for row, (text, widget) in enumerate(rows.items()):
    tk.Label(root, text=f"{text}:").grid(row=row, column=0, sticky="w", pady=7)
    widget.grid(row=row, column=1, sticky="w")
tk.Checkbutton(root, text="Newsletter", variable=values["Newsletter"]).grid(row=len(rows), column=0, pady=7)


def reset():
    for name, value in values.items():
        value.set(START.get(name, "Chile"))


def tell():
    state = {name: value.get() for name, value in values.items()}
    log(state=START | state | {"Quantity": int(state["Quantity"])})


def poll():
    obey({"reset": reset, "tell": tell})
    root.after(15, poll)


reset()
root.after(0, poll)
root.mainloop()
