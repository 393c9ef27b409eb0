"""Reads a file of tasks, all of it, so that a bad line is named before anything runs."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from truehand import limits
from truehand.desktop.conditions import Check
from truehand.errors import TruehandError
from truehand.jsontext import parse_json

MOST_TASKS = 10_000
MOST_CHARACTERS = 16_000_000
_FAULTS_SHOWN = 10
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r'\{|\[\s*(?:[{"]|$)')
_EXAMPLE = '{"task": "open the calculator", "expect": ["window_title=calculator"]}'
# What the `surrogateescape` handler makes of bytes that are not UTF-8. UTF-16 shows by its NULs.
_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")


@dataclass(frozen=True, slots=True)
class Task:
    line: int
    text: str
    expect: tuple[Check, ...]
    key: str
    """Comes from what the line says, not where it stands. Identical lines are numbered."""


def read(path: Path) -> list[Task]:
    tasks: list[Task] = []
    faults: list[str] = []
    seen: Counter[str] = Counter()
    for number, line in enumerate(_lines(path), 1):
        if not line or line.startswith("#"):
            continue
        try:
            text, expect = _parse(line, is_json=path.suffix.lower() in _JSON_SUFFIXES or bool(_JSON_START.match(line)))
        except TruehandError as error:
            faults.append(f"{path}, line {number}: {error}")
            if len(faults) == _FAULTS_SHOWN:
                break
            continue
        digest = hashlib.sha256(json.dumps([text, sorted(check.written for check in expect)]).encode()).hexdigest()
        seen[digest] += 1
        tasks.append(Task(number, text, expect, f"{digest[:24]}-{seen[digest]}"))
        if len(tasks) > MOST_TASKS:
            raise _bad(f"{path} has more than {MOST_TASKS:,} tasks, which is the limit. Split it.")
    if faults:
        raise _bad("\n".join(["Nothing was run.", *faults]))
    if not tasks:
        raise _bad(f"{path} has no tasks. Write one on each line.")
    return tasks


def _lines(path: Path) -> list[str]:
    try:
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            text = file.read(MOST_CHARACTERS + 1)
    except OSError as error:
        raise _bad(f"Cannot read {path}: {error.strerror}.") from None
    if len(text) > MOST_CHARACTERS:
        raise _bad(f"{path} has more than {MOST_CHARACTERS:,} characters, which is the limit. Split it.")
    if fault := _NOT_UTF8.search(text):
        number = text.count("\n", 0, fault.start()) + 1
        raise _bad(f"{path}, line {number}: This is not UTF-8 text. Save the file as UTF-8.")
    # Not splitlines(), which also cuts at characters that a task may hold. Joined files have a BOM in the middle.
    return [line.removeprefix("\ufeff").strip() for line in text.split("\n")]


def _parse(line: str, *, is_json: bool) -> tuple[str, tuple[Check, ...]]:
    text, expect = _fields(line) if is_json else (line, [])
    limits.check_text("The task", text, limits.TASK_CHARACTERS)
    for written in expect:
        limits.check_text("An expectation", written, limits.TYPED_CHARACTERS)
    return text, tuple(map(Check.parse, expect))


def _fields(line: str) -> tuple[str, list[str]]:
    fields = parse_json(line, "This line")
    if not isinstance(fields, dict):
        raise _bad(f"Write one object on each line, such as {_EXAMPLE}")
    if unknown := fields.keys() - {"task", "expect"}:
        raise _bad(f'There is no field {min(unknown)[:40]!r}. The fields are "task" and "expect".')
    text, expect = fields.get("task"), fields.get("expect")
    if not isinstance(text, str) or not text.strip():
        raise _bad(f'"task" must say what to do, as in {_EXAMPLE}')
    expect = [] if expect is None else [expect] if isinstance(expect, str) else expect
    if not isinstance(expect, list) or not all(isinstance(written, str) for written in expect):
        raise _bad(f'"expect" must be a list of KIND[:TARGET]=VALUE, as in {_EXAMPLE}')
    return text.strip(), expect


def _bad(message: str) -> TruehandError:
    return TruehandError("bad_arguments", message)
