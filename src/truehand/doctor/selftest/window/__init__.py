"""The self-test's window, a program of its own: a coloured pad above a text field. It logs what it receives.

Each line of the log is a JSON object whose `event` is one of:

- `ready` (`pid`, `toolkit`) or `error` (`message`)
- `focus` (`has`)
- `press`, `release` or `double` (`button`, `x`, `y`), `drag` (`x`, `y`) and `scroll` (`direction`), on the pad
- `key` (`key`, `modifiers`, `caps_lock`) and `text` (`text`, the whole field)
- `answered`, when the OK button of the dialog that DIALOG_KEY opens is pressed
"""

import json
from pathlib import Path
from typing import Any

import psutil

TITLE = "Truehand self-test"
DIALOG_TITLE = "Truehand question"
DIALOG_TEXT = "Truehand will press this button itself."
DIALOG_KEY = "f5"
PAD_WIDTH, PAD_HEIGHT = 400, 200
"""In the toolkit's own units, as are the positions in the log."""
PAD_COLOUR, CORNER_COLOUR = (20, 170, 110), (240, 140, 30)
"""Red, green and blue. The corner is the top left quarter, so that a turned or mirrored picture is found out."""
MARGIN = 3
"""Keeps the pad apart from a border or a selection of a like colour."""
TICK_MILLISECONDS = 15


class Log:
    def __init__(self, path: Path, reader: int) -> None:
        self._path = path
        self._reader = reader
        self._text = ""

    def write(self, event: str, **facts: Any) -> None:
        with self._path.open("a") as file:
            file.write(json.dumps({"event": event, **facts}) + "\n")

    def tick(self, text: str) -> bool:
        """Log the field if it has changed. False once nobody is reading: the window must not be left behind."""
        if not (self._path.exists() and psutil.pid_exists(self._reader)):
            return False
        if text != self._text:
            self._text = text
            self.write("text", text=text)
        return True
