"""Reads the rows of a CSV file or a spreadsheet as text, all of them, so that a fault is named before anything runs."""

import csv
import difflib
import io
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from truehand import documents
from truehand.cell_addresses import position
from truehand.documents.others import detect_encoding
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.vocabulary import words

MOST_ROWS = 10_000
_HEADER_WITHIN = 50
"""Rows from the top. Those above it are a title."""
_DELIMITERS = ",;\t|"


class Dialect(NamedTuple):
    delimiter: str = ","
    encoding: str = "utf_8"
    line_end: str = "\r\n"
    preamble: str = "\ufeff"
    """A byte order mark, or Excel's `sep=` line. Without the mark, Excel misreads UTF-8."""


class Row(NamedTuple):
    line: int
    """Its number, as a spreadsheet shows it."""
    cells: tuple[str, ...]


@dataclass(frozen=True)
class RowFile:
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    dialect: Dialect

    def values(self, row: Row) -> dict[str, str]:
        """By `column_key`."""
        return dict(zip(map(column_key, self.header), row.cells, strict=True))


class _Reading(NamedTuple):
    """One way to take the file: a sheet of it, or its text cut at one delimiter."""

    rows: list[Row]
    dialect: Dialect
    sheet: str = ""
    fault: str = ""


def column_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def read(path: Path, columns: Collection[str], sheet: str | None = None) -> RowFile:
    """The header is the first row that names all of `columns`."""
    readings = [each for each in _readings(path) if sheet is None or column_key(each.sheet) == column_key(sheet)]
    if not readings:
        sheets = ", ".join(quoted(each.sheet) for each in _readings(path) if each.sheet) or "none"
        raise _bad(f"{path} has no sheet {quoted(sheet or '')}. Its sheets: {sheets}.")
    wanted = set(map(column_key, columns))
    found = [(each, index) for each in readings if (index := _header_index(each.rows, wanted)) is not None]
    if not found:
        raise _missing(path, readings, columns)
    if len(found) > 1 and found[0][0].sheet:
        sheets = " and ".join(quoted(each.sheet) for each, _ in found)
        raise _bad(f"In {path}, the sheets {sheets} have these columns. Name one with --sheet.")
    reading, index = max(found, key=lambda pair: len(pair[0].rows[pair[1]].cells))
    if reading.fault:
        raise _bad(f"{path}, {reading.fault}")
    header = reading.rows[index].cells
    for name in columns:
        if list(map(column_key, header)).count(column_key(name)) > 1:
            raise _bad(f"{path} has two columns {quoted(name)}. Rename one.")
    rows = tuple(_body(path, reading, index, wanted))
    if not rows:
        raise _bad(f"{path} has no rows below its header.")
    if _is_a_total(_padded(rows[-1].cells, len(header))):
        raise _bad(f"{path}, row {rows[-1].line} looks like a total, and would be entered like any other. Remove it.")
    if len(rows) > MOST_ROWS:
        raise _bad(f"{path} has more than {MOST_ROWS:,} rows, which is the limit. Split it.")
    width = max(len(header), *(len(row.cells) for row in rows))
    return RowFile(_padded(header, width), tuple(Row(n, _padded(cells, width)) for n, cells in rows), reading.dialect)


def _body(path: Path, reading: _Reading, index: int, wanted: set[str]) -> Iterator[Row]:
    header = reading.rows[index].cells
    used = [number for number, name in enumerate(header) if column_key(name) in wanted]
    for row in reading.rows[index + 1 :]:
        cells = _padded(row.cells, len(header))
        if not reading.sheet and any(row.cells[len(header) :]):
            raise _bad(
                f"{path}, row {row.line} has more cells than the header, so its columns cannot be told. "
                f"Put a value that holds {quoted(reading.dialect.delimiter)} in double quotes."
            )
        # Files that were joined repeat their header.
        if any(cells[number] for number in used) and cells[: len(header)] != header:
            yield row


def _is_a_total(cells: Sequence[str]) -> bool:
    """Its only word is such as `Total`, and it has a gap where the other rows have a name or a date."""
    texts = [column_key(cell).rstrip(":") for cell in cells if any(map(str.isalpha, cell))]
    return "" in cells and len(texts) == 1 and texts[0] in words("rows.totals")


def _readings(path: Path) -> list[_Reading]:
    try:
        document = documents.read(path)
        if document.source is not None:
            return _of_text(path.read_bytes())
    except documents.Unreadable as error:
        raise _bad(f"{path} {error}.") from None
    if document.kind != "sheets":
        raise _bad(f"{path} is no table. Give a CSV, xlsx, xls or ods file.")
    return [_of_sheet(document, name) for name in document.sections]


def _of_sheet(document: documents.Document, sheet: str) -> _Reading:
    rows, fault = [], ""
    for part in document.parts:
        if part.section == sheet and part.cells:
            texts = {(position(f"{cell.column}1") or (0, 0))[1]: _clean(cell.text) for cell in part.cells if cell.text}
            rows.append(Row(part.number, tuple(texts.get(n, "") for n in range(max(texts, default=-1) + 1))))
    # A formula may rightly give no text. If none gives any, the program that wrote the file calculated nothing.
    formulas = [cell for part in document.parts if part.section == sheet for cell in part.cells if cell.formula]
    if formulas and not any(cell.text or '""' in cell.formula for cell in formulas):
        fault = f"column {formulas[0].column} has formulas without results. Open the file in a spreadsheet and save it."
    return _Reading(rows, Dialect(), sheet, fault)


def _of_text(data: bytes) -> list[_Reading]:
    detected = detect_encoding(data)
    text, mark = str(detected).removeprefix("\ufeff"), "\ufeff" * detected.bom
    # Python's utf_16 writes a mark of its own. A message may need more than ASCII.
    encoding = {"ascii": "utf_8", "utf_16": "utf_16_le", "utf_32": "utf_32_le"}.get(
        detected.encoding, detected.encoding
    )
    hint = re.match(r'"?sep=(.)"?\r?\n', text)
    line_end = "\r\n" if "\r\n" in text else "\n"
    return [
        _cut(
            text[hint.end() :] if hint else text,
            Dialect(delimiter, encoding, line_end, mark + (hint[0] if hint else "")),
        )
        for delimiter in (hint[1] if hint else _DELIMITERS)
    ]


def _cut(text: str, dialect: Dialect) -> _Reading:
    rows: list[Row] = []
    # A last line that only an open quote would swallow. `strict` would also refuse a harmless space after a quote.
    lines = io.StringIO(f"{text}\n\0", newline=None)
    try:
        for line, cells in enumerate(csv.reader(lines, delimiter=dialect.delimiter, skipinitialspace=True), 1):
            rows.append(Row(line, tuple(map(_clean, cells))))
    except csv.Error as error:
        return _Reading(rows, dialect, fault=f"row {len(rows) + 1} cannot be read: {error}.")
    last = rows.pop()
    fault = "" if last.cells == ("\0",) else f"row {last.line} opens a double quote that is never closed."
    return _Reading(rows, dialect, fault=fault)


def _clean(text: str) -> str:
    """`="00420"` is how a CSV keeps Excel from dropping the zeros."""
    text = unicodedata.normalize("NFC", text).strip().strip("\ufeff\u200b")
    return kept[1] if (kept := re.fullmatch(r'="(\d+)"', text)) else text


def _header_index(rows: Sequence[Row], wanted: set[str]) -> int | None:
    """A title may be a column's name, so a row of one cell gives way to a wider one."""
    found = [index for index, row in enumerate(rows[:_HEADER_WITHIN]) if wanted <= set(map(column_key, row.cells))]
    return next((index for index in found if sum(map(bool, rows[index].cells)) > 1), next(iter(found), None))


def _missing(path: Path, readings: Sequence[_Reading], columns: Collection[str]) -> TruehandError:
    def likeness(row: Row) -> tuple[int, int]:
        return len(set(map(column_key, columns)) & set(map(column_key, row.cells))), sum(map(bool, row.cells))

    tops = [row for reading in readings for row in reading.rows[:_HEADER_WITHIN]]
    header = [name for name in max(tops, key=likeness, default=Row(0, ())).cells if name]
    if not header:
        return _bad(f"{path} is empty.")
    faults = []
    for name in columns:
        if column_key(name) not in map(column_key, header):
            near = difflib.get_close_matches(name, [other for other in header if other not in columns], 1)
            faults.append(quoted(name) + (f" (is it {quoted(near[0])}?)" if near else ""))
    listed = ", ".join(quoted(name, 40) for name in header[:40])
    return _bad(f"{path} has no column {' and no column '.join(faults)}. Its columns: {listed}.")


def _padded(cells: tuple[str, ...], width: int) -> tuple[str, ...]:
    return cells + ("",) * (width - len(cells))


def _bad(message: str) -> TruehandError:
    return TruehandError("bad_arguments", f"{message} Nothing was run.")
