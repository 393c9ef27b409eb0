"""A Tk text area that logs what it receives: `tk_probe.py LOG TITLE`."""

import json
import sys
import tkinter
from pathlib import Path

log_path, title = sys.argv[1:]
root = tkinter.Tk()
root.title(title)
text = tkinter.Text(root, width=40, height=10)


def log(**record):
    with Path(log_path).open("a") as file:
        print(json.dumps(record), file=file)


def on_change(_):
    if text.edit_modified():
        root.after_idle(log_text)


def log_text():
    text.edit_modified(False)
    log(text=text.get("1.0", "end-1c"))


def on_chord(event):
    if not event.keysym.startswith(("Shift", "Control")):
        log(chord=f"ctrl+{chr(event.keysym_num)}")
    return "break"


text.bind("<<Modified>>", on_change)
text.bind("<Control-Key>", on_chord)
text.pack()
text.focus_set()
root.mainloop()
