"""Makes a task for each row. The wording is taken apart first, so a value lands only inside a quoted string."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote as url_quote

from truehand import limits
from truehand.desktop.conditions import KINDS, Check
from truehand.errors import TruehandError
from truehand.fleet.rows import Row, RowFile, column_key
from truehand.fleet.taskfile import Task
from truehand.instructions import quotes

_COLUMN = re.compile(r"\{\{|\}\}|\{(?!secret:)([^{}\n]+)\}")
_MARK = re.compile("\ue001(\\d+)\ue001")
"""Stands for a column while the wording is parsed, since a column's name may hold quotes."""
_WORD_WITH_A_MARK = re.compile(r"(?=[^\s\ue000,;]*\ue001)[^\s\ue000,;]*[^\s\ue000,;.!?:]")


class RowTask(NamedTuple):
    row: Row
    task: Task
    values: tuple[str, ...]
    """Those that the task uses."""


class Template:
    def __init__(self, task: str, expect: Sequence[str]) -> None:
        self.text = task
        self.columns: list[str] = []
        try:
            self._lifted = quotes.lift(self._marked(task))
        except quotes.NotUnderstood:
            raise TruehandError("bad_arguments", "The task has a quote that is never closed.") from None
        self._own = tuple(self.columns)
        if not self._own:
            raise TruehandError("bad_arguments", 'The task names no column. Write one as in: type "{Name}" into Name')
        self._expect = [self._parts(written) for written in expect]

    def tasks(self, file: RowFile) -> list[RowTask]:
        """A row is known by the values that the task uses, so rows may be sorted, added or put right between runs."""
        seen: Counter[str] = Counter()
        tasks = []
        for row in file.rows:
            values = file.values(row)
            used = tuple(values[column_key(name)] for name in self._own)
            digest = hashlib.sha256(json.dumps(used).encode()).hexdigest()[:24]
            seen[digest] += 1
            try:
                task = Task(row.line, self._task(values), self._checks(values), f"{digest}-{seen[digest]}")
                limits.check_text("The task", task.text, limits.TASK_CHARACTERS)
            except TruehandError as error:
                raise TruehandError("bad_arguments", f"Row {row.line}: {error} Nothing was run.") from None
            tasks.append(RowTask(row, task, used))
        return tasks

    def _task(self, values: Mapping[str, str]) -> str:
        def as_data(part: re.Match[str]) -> str:
            is_slot = re.fullmatch(quotes.SLOT, part[0])
            return quotes.quote(self._filled(self._lifted.restore(part[0]) if is_slot else part[0], values))

        return re.sub(f"{quotes.SLOT}|{_WORD_WITH_A_MARK.pattern}", as_data, self._lifted.outside)

    def _checks(self, values: Mapping[str, str]) -> tuple[Check, ...]:
        """That an empty cell shows somewhere cannot be checked, and is left out."""
        filled = [
            (kind, self._filled(value, values), self._filled(target, values)) for kind, value, target in self._expect
        ]
        return tuple(Check(*parts) for parts in filled if parts[1].strip() or KINDS[parts[0]].may_be_empty)

    def _parts(self, written: str) -> tuple[str, str, str]:
        head, equals, value = self._marked(written).partition("=")
        kind, _, target = head.partition(":")
        if not (equals and kind.strip() in KINDS and _MARK.search(value + target)):
            Check.parse(written)
        return kind.strip(), value, target

    def _marked(self, text: str) -> str:
        def mark(found: re.Match[str]) -> str:
            if found[1] is None:
                return found[0][0]
            self.columns += [] if found[1] in self.columns else [found[1]]
            return f"\ue001{self.columns.index(found[1])}\ue001"

        return _COLUMN.sub(mark, text.replace("\ue001", ""))

    def _filled(self, text: str, values: Mapping[str, str]) -> str:
        def value(found: re.Match[str]) -> str:
            cell = values[column_key(self.columns[int(found[1])])]
            is_in_address = re.fullmatch(r"https?://[^/\s]+/\S*", text[: found.start()])
            return url_quote(cell, safe="") if is_in_address else cell

        return _MARK.sub(value, text)
