"""The rules of the order book, and its log."""

import json
import os
import re
import sys
import time
from pathlib import Path

LOG, X, Y, *EXTRAS = sys.argv[1:]
PASSWORD = "c0rrect-H0rse&Battery"
FIELDS = ("Number", "Name", "City", "Amount", "Note")
COUNTRIES = ("Chile", "Norway", "Peru")


def log(**record):
    with Path(LOG).open("a") as file:
        file.write(json.dumps(record) + "\n")


_numbers = {json.loads(line).get("order", {}).get("Number") for line in Path(LOG).read_text().splitlines()}


def add(order):
    """How the answer is to be shown, and its words."""
    if order["Name"] == "Crash":
        print("fatal: the order table is corrupt", file=sys.stderr, flush=True)
        os._exit(70)
    if not re.fullmatch(r"-?[\d.,]+", order["Amount"]):
        return "red", "Amounts are written in digits"
    if order["Number"] in _numbers:
        log(double=order["Number"])
        return "dialog", f"Order {order['Number']} is in the book already"
    _numbers.add(order["Number"])
    log(order=order, at=time.monotonic())
    return "status", f"Added order {order['Number']}"
