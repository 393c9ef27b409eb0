"""Keys each row of a CSV file into a form, and says what the app answered.

    python examples/data_entry.py orders.csv python3 order_book.py

Each column goes into the field of its name. `truehand repeat` does the same with no code, and goes on after a crash.
"""

import csv
import sys
from pathlib import Path

from truehand import Desktop, TruehandError


def enter(desktop: Desktop, row: dict[str, str]) -> None:
    for field, value in row.items():
        desktop.set_value(field, value)
    answer = desktop.click("Add")
    if not desktop.check("text_visible", f"Added order {row['Number']}"):
        raise TruehandError("failed", answer.text)


def main(rows: str, *app: str) -> int:
    failures = 0
    with Desktop.virtual() as desktop, Path(rows).open(newline="", encoding="utf-8-sig") as file:
        desktop.launch(app)
        for row in csv.DictReader(file):
            try:
                enter(desktop, row)
                print(row["Number"], "entered")
            except TruehandError as error:
                failures += 1
                print(row["Number"], error)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
