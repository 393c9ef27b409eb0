"""The CSV of results: each row as it came, and how it went."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from truehand import documents, storage
from truehand.errors import TruehandError
from truehand.fleet.rows import Row, RowFile

COLUMNS = ("status", "message", "run")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NUMBER = re.compile(r"[+-]\d[\d.,]*")


def require_free(path: Path, rows: Path) -> None:
    """Only earlier results are overwritten."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise TruehandError("bad_arguments", f"--out writes CSV. Name it {path.with_suffix('.csv').name}.")
    if not path.exists() or not path.stat().st_size:
        return
    try:
        is_results = re.search(r"status\W+message\W+run\b", documents.read(path).text[:100_000]) is not None
    except documents.Unreadable:
        is_results = False
    if path.samefile(rows) or not is_results:
        raise TruehandError("bad_arguments", f"--out would overwrite {path}, which is not earlier results.")


def write(path: Path, file: RowFile, results: Iterable[tuple[Row, tuple[str, str, str]]]) -> None:
    # Results that are given as rows get their last columns anew.
    width = len(file.header) - len(COLUMNS) * (file.header[-len(COLUMNS) :] == COLUMNS)
    text = io.StringIO(file.dialect.preamble, newline="")
    text.seek(0, io.SEEK_END)
    writer = csv.writer(text, delimiter=file.dialect.delimiter, lineterminator=file.dialect.line_end)
    writer.writerow(map(_as_text, (*file.header[:width], *COLUMNS)))
    writer.writerows(map(_as_text, (*row.cells[:width], *result)) for row, result in results)
    storage.write_bytes(path, text.getvalue().encode(file.dialect.encoding, errors="backslashreplace"))


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell.

    One that expects another delimiter cuts the cell there, so what follows such a character gets one too.
    """
    cell = re.sub(r"(?<=[,;\t\n])(?=[=@]|[+-][^\d\s])", "'", cell.replace("\r", ""))
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
