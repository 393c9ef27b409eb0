import tkinter as tk

import book

root = tk.Tk()
root.title("Order book")
root.option_add("*Font", ("DejaVu Sans", -14))
root.configure(padx=12, pady=12)
root.geometry(f"+{book.X}+{book.Y}")
texts = {name: tk.StringVar() for name in book.FIELDS}
gift = tk.BooleanVar()


def add():
    how, words = book.add({name: text.get() for name, text in texts.items()} | {"Gift": gift.get()})
    status.configure(text=words, foreground="black" if how == "status" else "#d00000")
    for text in texts.values() if how == "status" else ():
        text.set("")


for row, name in enumerate(book.FIELDS):
    tk.Label(root, text=f"{name}:").grid(row=row, column=0, sticky="w", pady=5)
    tk.Entry(root, textvariable=texts[name], width=28).grid(row=row, column=1)
tk.Checkbutton(root, text="Gift", variable=gift).grid(row=5, column=0, columnspan=2, sticky="w", pady=5)
tk.Button(root, text="Add", command=add).grid(row=6, column=1, pady=5)
status = tk.Label(root, text="Ready")
status.grid(row=7, column=0, columnspan=2, sticky="w", pady=8)
root.mainloop()
