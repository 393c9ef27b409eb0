"""The same form in GTK 3, which has an accessibility tree, and in Tk, which has none. Each logs what it receives."""

import json
from pathlib import Path

from tests.support.probes import SYSTEM_PYTHON
from tests.support.waiting import until

HERE = Path(__file__).parent


class Form:
    def __init__(self, bench, folder, toolkit="gtk", *, title="Order form", env=(), extras=()):
        self._bench, self.toolkit = bench, toolkit
        self.log = folder / f"{title}.log"
        self._orders = folder / f"{title}.orders"
        self.log.touch()
        self._orders.touch()
        self._ordered = 0
        script = HERE / f"{toolkit}_form.py"
        command = ["env", *env, SYSTEM_PYTHON, script, self.log, self._orders, title, *extras]
        self.window = bench.launch(*command, title=title)
        self.order("nothing")

    def order(self, *words):
        """Have the app change itself, and wait until it has. Whatever it received before is logged by then."""
        self._ordered += 1
        with self._orders.open("a") as orders:
            orders.write(json.dumps(words) + "\n")
        until(lambda: len(self._logged("obeyed")) == self._ordered)
        until(lambda: self._bench.platform.windows.wait_idle(self.window, 1))

    def events(self, kind):
        self.order("nothing")
        return self._logged(kind)

    def text(self, field):
        return next((text for name, text in reversed(self.events("text")) if name == field), "")

    def _logged(self, kind):
        records = map(json.loads, self.log.read_bytes().split(b"\n")[:-1])
        return [record[kind] for record in records if kind in record]
