"""An order book with no API, in GTK 3, in Tk (which has no accessibility tree) and as a web page.

It rejects an amount that is no number in red beside the form, and a number that it has already in an error dialog.
"""

import json
from pathlib import Path

from tests.support.probes import SYSTEM_PYTHON

HERE = Path(__file__).parent
FIELDS = ("Number", "Name", "City", "Amount", "Note")
PASSWORD = "c0rrect-H0rse&Battery"
TASK = (
    'type "{Number}" into Number, type "{Name}" into Name, type "{City}" into City, type "{Amount}" into Amount, '
    'type "{Note}" into Note, click Add, wait for "Added order {Number}"'
)
SETUP = 'open Order book, type "{secret:orders}" into Password, click Sign in, wait for "Signed in"'


class Orders:
    def __init__(self, folder):
        self.log = folder / "orders.log"
        self.log.touch()

    def command(self, toolkit="gtk", *extras, place=(60, 60)):
        return [str(word) for word in (SYSTEM_PYTHON, HERE / f"{toolkit}_orders.py", self.log, *place, *extras)]

    def install(self, data_home):
        """As an app that can be opened by its name, and that asks for the password."""
        (data_home / "applications").mkdir(parents=True, exist_ok=True)
        entry = f"[Desktop Entry]\nType=Application\nName=Order book\nExec={' '.join(self.command('gtk', 'locked'))}\n"
        (data_home / "applications" / "orders.desktop").write_text(entry)

    def events(self, kind):
        records = map(json.loads, self.log.read_bytes().split(b"\n")[:-1])
        return [record[kind] for record in records if kind in record]

    @property
    def entered(self):
        return [tuple(order[name] for name in FIELDS) for order in self.events("order")]
