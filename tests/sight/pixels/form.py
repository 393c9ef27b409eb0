"""A Tk form in the theme given. Once drawn, it writes where each widget lies to the file given."""

import json
import sys
import tkinter as tk
from pathlib import Path
from tkinter import ttk

theme, layout_file = sys.argv[1:]
root = tk.Tk()
if theme == "dark":
    root.tk_setPalette(background="#2b2b2b", foreground="#eeeeee", selectColor="#555555")
kit = tk if theme in ("classic", "dark") else ttk
if kit is ttk:
    ttk.Style().theme_use(theme)

bar = tk.Menu(root)
for title in ("File", "Edit", "View", "Help"):
    menu = tk.Menu(bar, tearoff=0)
    bar.add_cascade(label=title, underline=0, menu=menu)
    for item in ("Find", "Open", "Print", "Quit"):
        menu.add_command(label=item, underline=0, accelerator=f"Ctrl+{item[0]}")
root.config(menu=bar)
form = kit.Frame(root)
form.pack()
widgets = {}


def place(name, widget, row, column, **options):
    widget.grid(row=row, column=column, padx=6, pady=4, **options)
    widgets[name] = widget
    return widget


for row, (name, text, mask) in enumerate(
    [("Name", "Ada Lovelace", ""), ("Email", "", ""), ("Password", "secret1", "*"), ("PIN", "1234", "•")]
):
    kit.Label(form, text=f"{name}:").grid(row=row, column=0, sticky="w")
    place(name, kit.Entry(form, show=mask), row, 1).insert(0, text)
on, off, size = tk.IntVar(value=1), tk.IntVar(), tk.StringVar(value="Small")
place("Subscribe", kit.Checkbutton(form, text="Subscribe", variable=on), 4, 0)
place("Remember me", kit.Checkbutton(form, text="Remember me", variable=off), 4, 1)
for column, name in enumerate(("Small", "Large")):
    place(name, kit.Radiobutton(form, text=name, value=name, variable=size), 5, column)
place("Fruit", tk.Listbox(form, height=5), 0, 2, rowspan=4).insert(0, "Apple", "Banana", "Cherry pie")
kit.Label(form, text="Notes").grid(row=6, column=0)
place("Notes", tk.Text(form, width=30, height=4), 6, 1, columnspan=2).insert("1.0", "first line\nand the second one")
for column, name in enumerate(("OK", "Cancel")):
    place(name, kit.Button(form, text=name), 7, column)
place("Install", tk.Button(form, text="Install", bg="#1a66d8", fg="white", font=("DejaVu Sans", -13)), 7, 2)
canvas = place("Canvas", tk.Canvas(form, width=200, height=90, bg="white", highlightthickness=0), 8, 0, columnspan=3)
canvas.create_oval(10, 10, 50, 50, fill="red")
canvas.create_rectangle(65, 10, 101, 46, fill="blue", outline="")
canvas.create_polygon(120, 50, 140, 10, 160, 50, fill="green")
canvas.create_text(60, 70, text="Canvas label")
widgets["Name"].focus_force()


def report():
    root.update()
    boxes = {n: (w.winfo_rootx(), w.winfo_rooty(), w.winfo_width(), w.winfo_height()) for n, w in widgets.items()}
    Path(layout_file).write_text(json.dumps(boxes) + "\n")


root.wait_visibility()
root.after_idle(report)
root.mainloop()
