"""A stock list in Tk, which has no accessibility tree: `stockroom.py FILE`. Its file is as the web app's."""

import json
import sys
import tkinter as tk
from pathlib import Path
from tkinter import messagebox, ttk


class Stockroom(tk.Tk):
    def __init__(self, path: Path) -> None:
        super().__init__(className="Stockroom")
        self.title("Stockroom")
        self.geometry("1000x600")
        self._path, self._store = path, json.loads(path.read_text())
        self._fields, self._rows = self._store["fields"], self._store["rows"]

        bar = ttk.Frame(self, padding=8)
        bar.pack(fill="x")
        ttk.Label(bar, text="Find").pack(side="left")
        self._find = tk.StringVar()
        self._find.trace_add("write", lambda *_: self._fill())
        ttk.Entry(bar, textvariable=self._find).pack(side="left", padx=8)
        for name, command in (("Edit", self._edit), ("Add", lambda: self._form(None)), ("Remove", self._remove)):
            ttk.Button(bar, text=name, command=command).pack(side="left", padx=2)
        self._status = ttk.Label(self, padding=6)
        self._status.pack(side="bottom", fill="x")

        self._list = ttk.Treeview(self, columns=list(self._fields), show="headings", selectmode="browse")
        for name in self._fields:
            self._list.heading(name, text=name, anchor="w")
        scrollbar = ttk.Scrollbar(self, command=self._list.yview)
        self._list.configure(yscrollcommand=scrollbar.set)
        scrollbar.pack(side="right", fill="y")
        self._list.pack(fill="both", expand=True)
        for event in ("<Double-1>", "<Return>"):
            self._list.bind(event, lambda _: self._edit())
        self._fill()

    def _fill(self, notice: str = "") -> None:
        self._list.delete(*self._list.get_children())
        for number, row in enumerate(self._rows):
            if self._find.get().lower() in " ".join(row.values()).lower():
                self._list.insert("", "end", str(number), values=list(row.values()))
        self._status["text"] = f"{len(self._list.get_children())} of {len(self._rows)} items. {notice}"

    def _edit(self) -> None:
        for selected in self._list.selection():
            self._form(int(selected))

    def _remove(self) -> None:
        for number in map(int, self._list.selection()):
            code = next(iter(self._rows[number].values()))
            if messagebox.askyesno("Remove", f"Remove {code}?"):
                del self._rows[number]
                self._save(f"Removed {code}.")

    def _form(self, number: int | None) -> None:
        dialog = tk.Toplevel(self, padx=16, pady=12)
        dialog.title("Add item" if number is None else "Edit item")
        dialog.transient(self)
        dialog.geometry(f"+{self.winfo_rootx() + 420}+{self.winfo_rooty() + 200}")
        inputs = {}
        for line, (name, kind) in enumerate(self._fields.items()):
            ttk.Label(dialog, text=name).grid(row=line, column=0, sticky="w", padx=6, pady=4)
            field = inputs[name] = ttk.Combobox(dialog, values=kind) if isinstance(kind, list) else ttk.Entry(dialog)
            field.insert(0, "" if number is None else self._rows[number][name])
            field.state(["readonly"] if isinstance(kind, list) else [])
            field.grid(row=line, column=1, sticky="ew")

        def accept(_: object = None) -> None:
            row = {name: field.get().strip() for name, field in inputs.items()}
            for name, value in row.items():
                if not value or (self._fields[name] == "number" and not value.isdigit()):
                    messagebox.showerror("Not saved", f"{name} is not valid.", parent=dialog)
                    return
            place = len(self._rows) if number is None else number
            self._rows[place : place + 1] = [row]
            dialog.destroy()
            self._save(f"Saved {next(iter(row.values()))}.")

        ttk.Button(dialog, text="Cancel", command=dialog.destroy).grid(row=len(inputs), column=0, pady=8)
        ttk.Button(dialog, text="Save", command=accept).grid(row=len(inputs), column=1, sticky="e")
        dialog.bind("<Return>", accept)
        dialog.bind("<Escape>", lambda _: dialog.destroy())
        next(iter(inputs.values())).focus_set()
        dialog.wait_visibility()
        dialog.grab_set()

    def _save(self, notice: str) -> None:
        self._path.write_text(json.dumps(self._store))
        self._fill(notice)


if __name__ == "__main__":
    Stockroom(Path(sys.argv[1])).mainloop()
