"""A form's side of its log and its orders."""

import json
import sys
from pathlib import Path

LOG, ORDERS, TITLE, *EXTRAS = sys.argv[1:]
_orders = Path(ORDERS).open()  # noqa: SIM115 - read for as long as the app lives


def log(**record):
    with Path(LOG).open("a") as file:
        file.write(json.dumps(record) + "\n")


def obey(handlers):
    for line in _orders.readlines():
        name, *arguments = json.loads(line)
        if name != "nothing":
            handlers[name](*arguments)
        log(obeyed=name)
