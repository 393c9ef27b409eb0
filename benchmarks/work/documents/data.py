"""Text, CSV, databases, and the records of the web app and of Stockroom."""

import csv
import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.work.documents.base import Document, Facts, value_of

Rows = Sequence[Sequence[object]]


def _counted(label: str, rows: Iterable[Iterable[object]]) -> Facts:
    counts = Counter(tuple(map(value_of, row)) for row in rows)
    return {f"the number of {label} {row}": count for row, count in counts.items()}


@dataclass(frozen=True)
class Text(Document):
    text: str

    def write(self, path: Path) -> None:
        path.write_text(self.text)

    def facts(self, path: Path) -> Facts:
        return {"the text": path.read_text()}


@dataclass(frozen=True)
class Csv(Document):
    rows: Rows

    def write(self, path: Path) -> None:
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(self.rows)

    def facts(self, path: Path) -> Facts:
        rows = filter(None, csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
        return {f"line {number}": list(map(value_of, row)) for number, row in enumerate(rows, 1)}


@dataclass(frozen=True)
class Records(Document):
    title: str
    fields: Mapping[str, str | list[str]]
    rows: Rows
    listed: Sequence[str] = ()

    def holding(self, rows: Rows) -> "Records":
        return replace(self, rows=rows)

    def write(self, path: Path) -> None:
        rows = [dict(zip(self.fields, map(str, row), strict=True)) for row in self.rows]
        path.write_text(json.dumps({"title": self.title, "fields": self.fields, "listed": self.listed, "rows": rows}))

    def facts(self, path: Path) -> Facts:
        return _counted("records", (row.values() for row in json.loads(path.read_text())["rows"]))


@dataclass(frozen=True)
class Database(Document):
    tables: Mapping[str, Rows]
    """By definition, such as `parts(code TEXT)`."""

    def write(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as database, database:
            for definition, rows in self.tables.items():
                database.execute(f"CREATE TABLE {definition}")
                for row in rows:
                    marks = ", ".join("?" * len(row))
                    database.execute(f"INSERT INTO {definition.partition('(')[0]} VALUES ({marks})", row)

    def facts(self, path: Path) -> Facts:
        facts: Facts = {}
        with closing(sqlite3.connect(path)) as database:
            for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                rows = database.execute(f'SELECT * FROM "{name}"')
                facts |= {f"the columns of {name}": [column[0] for column in rows.description]} | _counted(name, rows)
        return facts
