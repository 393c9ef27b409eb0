import tkinter as tk

from channel import EXTRAS, TITLE, log, obey

root = tk.Tk()
root.title(TITLE)
root.option_add("*Font", ("DejaVu Sans", -13))
status = tk.StringVar(value="Ready")


def pressed(name, message=None):
    log(pressed=name)
    if message:
        status.set(message)


def button(name, command=None, **style):
    return tk.Button(buttons, text=name, command=command or (lambda: pressed(name, f"{name} done")), **style)


def log_pointer(event):
    log(pointer=[str(event.type.name), event.num, event.x_root, event.y_root, event.state & 0x4D])


if "corner" in EXTRAS:
    # One 20 px target, in the bottom right corner of whatever the screen is.
    root.attributes("-fullscreen", True)
    target = tk.Frame(root, width=20, height=20, background="red")
    target.place(relx=1, rely=1, x=-5, y=-5, anchor="se")
    target.bind("<Button-1>", lambda _: pressed("corner"))
else:
    bar = tk.Menu(root)
    menu = tk.Menu(bar, tearoff=False)
    for name in ("Archive", "Discard order"):
        menu.add_command(label=name, command=lambda name=name: pressed(name, f"{name} done"))
    bar.add_cascade(label="Order", menu=menu)
    root.configure(menu=bar, padx=12, pady=12)

    texts = {}
    for row, name in enumerate(("Name", "Email", "Password")):
        texts[name] = tk.StringVar()
        texts[name].trace_add("write", lambda *_, name=name: log(text=[name, texts[name].get()]))
        tk.Label(root, text=f"{name}:").grid(row=row, column=0, sticky="w", pady=5)
        tk.Entry(root, textvariable=texts[name], show="*" * (name == "Password"), width=28).grid(row=row, column=1)
    subscribed = tk.BooleanVar()
    box = tk.Checkbutton(root, text="Send me news", variable=subscribed, command=lambda: log(toggled=subscribed.get()))
    box.grid(row=3, column=0, columnspan=2, sticky="w", pady=5)

    buttons = tk.Frame(root)
    buttons.grid(row=4, column=0, columnspan=2, pady=8)
    blue = {"background": "#1a5fd0", "foreground": "white", "activebackground": "#2b70e0", "activeforeground": "white"}
    for widget in (apply := button("Apply"), button("Delete"), button("Idle", lambda: None), button("Install", **blue)):
        widget.pack(side="left", padx=4)

    canvas = tk.Canvas(root, width=360, height=130, background="white")
    canvas.grid(row=5, column=0, columnspan=2)
    for name, item in (
        ("red circle", canvas.create_oval(20, 20, 60, 60, fill="red", outline="")),
        ("blue square", canvas.create_rectangle(100, 20, 140, 60, fill="blue", outline="")),
        ("green circle", canvas.create_oval(180, 20, 220, 60, fill="#00a000", outline="")),
    ):
        canvas.tag_bind(item, "<Button-1>", lambda _, name=name: pressed(name))
    tk.Label(root, textvariable=status).grid(row=6, column=0, columnspan=2, sticky="w", pady=(8, 50))
    if "restless" in EXTRAS:
        arc = canvas.create_arc(310, 20, 340, 50, extent=100, style="arc", width=3)

        def turn(angle):
            canvas.itemconfigure(arc, start=angle)
            root.after(60, turn, angle + 30)

        turn(0)

HANDLERS = {
    "insert": lambda: button("Added").pack(side="left", before=apply),
    "remove_apply": lambda: apply.destroy(),
    "move": lambda x, y: root.geometry(f"+{x}+{y}"),
    "raise": lambda: (root.lift(), root.focus_force()),
    "status": status.set,
}


def poll():
    root.update()
    obey(HANDLERS)
    root.after(15, poll)


root.bind_all("<ButtonPress>", log_pointer)
root.bind_all("<ButtonRelease>", log_pointer)
root.bind_all("<KeyPress>", lambda event: log(key=[event.keysym, event.state & 0x4D]))
root.after(0, poll)
root.mainloop()
