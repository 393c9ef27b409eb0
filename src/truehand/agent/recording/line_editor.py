"""What keys make of a field's text, for a field that does not tell: a password, or one in an app with no tree."""

import re

from truehand.platforms.watching import Keystroke

_EDITING = ("backspace", "delete", "left", "right", "home", "end")


def is_character(stroke: Keystroke) -> bool:
    return len(stroke.key) <= 1 and set(stroke.modifiers) <= {"shift"}


def edits(stroke: Keystroke) -> bool:
    is_of_the_clipboard = stroke.modifiers == ("ctrl",) and stroke.key in ("a", "c", "v", "x", "z", "/")
    return is_character(stroke) or is_of_the_clipboard or (stroke.key in _EDITING and "alt" not in stroke.modifiers)


class LineEditor:
    def __init__(self, text: str = "") -> None:
        self.text = text
        self._anchor = self._caret = len(text)
        self.is_sure = True
        """False after a key whose effect cannot be known, such as a paste."""

    def select_all(self) -> None:
        self._anchor, self._caret = 0, len(self.text)

    def to_the_end(self) -> None:
        self._anchor = self._caret = len(self.text)

    def press(self, stroke: Keystroke) -> None:
        key, by_word = stroke.key, "ctrl" in stroke.modifiers
        if key in ("backspace", "delete"):
            if self._anchor == self._caret:
                self._anchor = self._moved("left" if key == "backspace" else "right", by_word)
            self.insert("")
        elif key in _EDITING:
            self._caret = self._moved(key, by_word)
            self._anchor = self._anchor if "shift" in stroke.modifiers else self._caret
        elif key and is_character(stroke):
            self.insert(key)
        elif key in ("a", "/"):
            self.select_all()
        elif key != "c":
            self.is_sure = False

    def insert(self, text: str) -> None:
        start, end = sorted((self._anchor, self._caret))
        self.text = self.text[:start] + text + self.text[end:]
        self._anchor = self._caret = start + len(text)

    def _moved(self, key: str, by_word: bool) -> int:
        before, after = self.text[: self._caret], self.text[self._caret :]
        if key == "left":
            return len(re.sub(r"\w*\W*\Z" if by_word else r"(?s).\Z", "", before, count=1))
        if key == "right":
            return len(self.text) - len(re.sub(r"\A\W*\w*" if by_word else r"(?s)\A.", "", after))
        return 0 if key == "home" else len(self.text)
