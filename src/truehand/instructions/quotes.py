"""Lifts quoted strings out of a task, so that nothing inside them is read as an instruction."""

import re
from dataclasses import dataclass
from functools import lru_cache

# Each opening mark, with the marks that may close it.
_PAIRS = {
    '"': '"”', "“": '”“"', "”": '”"', "„": '“”"', "'": "'’", "‘": "’'", "‚": "‘’'", "`": "`",
    "«": "»", "»": "«", "「": "」", "『": "』",
}  # fmt: skip
_VERBATIM = re.compile("⟦((?:[^⟧]|⟧⟧)*)⟧")
"""For a value from a file. A backslash escapes nothing in it, and a closing mark is doubled."""
_APOSTROPHES = "'’"
_SLOT = "\ue000"
SLOT = rf"{_SLOT}\d+{_SLOT}"
"""The pattern for the place of a quoted string."""


class NotUnderstood(Exception):
    """Says which part of a task is not a plain instruction."""


@dataclass(frozen=True, slots=True)
class Lifted:
    outside: str
    """The task, with a slot where each quoted string was."""
    strings: tuple[str, ...]

    def restore(self, text: str, mark: str = "") -> str:
        return re.sub(SLOT, lambda slot: mark + self.strings[int(slot[0].strip(_SLOT))] + mark, text)


def quote(value: str) -> str:
    """So that `lift` gives exactly this value back, whatever it holds and whatever follows it."""
    return f"⟦{value.replace('⟧', '⟧⟧')}⟧" if '"' in value or value.endswith("\\") else f'"{value}"'


@lru_cache(maxsize=16)
def lift(task: str) -> Lifted:
    outside: list[str] = []
    strings: list[str] = []
    position = 0
    while position < len(task):
        mark = task[position]
        is_apostrophe = mark in _APOSTROPHES and task[max(0, position - 1) : position].isalnum()
        if verbatim := _VERBATIM.match(task, position):
            strings.append(verbatim[1].replace("⟧⟧", "⟧"))
            outside.append(f"{_SLOT}{len(strings) - 1}{_SLOT}")
            position = verbatim.end()
            continue
        if mark not in _PAIRS or is_apostrophe:
            outside.append(mark.replace(_SLOT, ""))
            position += 1
            continue
        end = _closing(task, position)
        inside = task[position + 1 : end].replace(f"\\{task[end]}", task[end])
        # French sets guillemets off with spaces.
        strings.append(inside.strip(" \u00a0\u202f") if mark == "«" else inside)
        outside.append(f"{_SLOT}{len(strings) - 1}{_SLOT}")
        position = end + 1
    return Lifted("".join(outside), tuple(strings))


def _closing(task: str, start: int) -> int:
    ends = [
        index
        for index in range(start + 1, len(task))
        if task[index] in _PAIRS[task[start]]
        and not (task[index] in _APOSTROPHES and task[index + 1 : index + 2].isalnum())
    ]
    # A backslash escapes a quote, unless that would leave the string open: "C:\" is a path.
    unescaped = [index for index in ends if task[index - 1] != "\\"]
    matched = [index for index in unescaped if task[index] == _PAIRS[task[start]][0]]
    if not ends:
        raise NotUnderstood(f"the quote {task[start]} at character {start + 1} is never closed")
    return (matched or unescaped or ends)[0]
