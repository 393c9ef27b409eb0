"""Which of a run's documents are pictured as they print, and which of its pictures are offered larger."""

import contextlib
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from truehand import documents
from truehand.desktop.session import Session
from truehand.documents import Document, printing
from truehand.names import quoted
from truehand.sight import quirks
from truehand.verifier.evidence import Evidence

_MOST_PRINTED = 3
_MOST_PARTS = 2000
"""Of a document that is printed."""


class Picture(NamedTuple):
    name: str
    jpeg: str
    is_telling: bool = False
    """A judge gets it unasked."""
    source: str = ""
    """The file or address that it shows as it prints."""


def pictures(session: Session, evidence: Evidence) -> Iterator[Picture]:
    files = _used(evidence)
    for path in islice((path for path in files if _is_printable(session, path, files[path], evidence)), _MOST_PRINTED):
        was, now = evidence.before.file(path).document, files[path]
        sought = [change.after.text for change in documents.changes(was, now) if change.after] if was else []
        for number, (caption, picture) in enumerate(_sheets(session, path, sought)):
            # Few sheets are ever printed.
            is_telling = path in _passed_on(evidence) and not number and now.kind != "sheets"
            yield Picture(f"{quoted(path, 300)} as it prints now, {caption}", picture, is_telling, path)


def enlarged(session: Session, evidence: Evidence) -> Iterator[Picture]:
    """In a document's own small picture, the text of a scan or a screenshot cannot be read."""
    for path in islice((path for path, one in _used(evidence).items() if one.kind == "picture"), _MOST_PRINTED):
        # The file may have changed since it was read.
        with contextlib.suppress(OSError, ValueError):
            if picture := printing.enlarged(session.platform.host_path(path)):
                yield Picture(f"{quoted(path, 300)} now, at a larger size", picture)


def _used(evidence: Evidence) -> dict[str, Document]:
    """Written files come first, and those that were only read last."""
    files = {path: file.document for path, file in evidence.after.files.items() if file.document} | evidence.handled
    return {path: files[path] for path in (*_passed_on(evidence), *evidence.open_files) if path in files}


def _passed_on(evidence: Evidence) -> list[str]:
    written = (path for path, file in evidence.after.files.items() if file.written)
    return [*written, *evidence.given_files, *evidence.handled]


def _is_printable(session: Session, path: str, document: Document, evidence: Evidence) -> bool:
    """LibreOffice is given only what it has had open, and nothing out of a sandbox."""
    is_small = PurePath(path).suffix.lower() in printing.OFFICE_SUFFIXES and len(document.parts) <= _MOST_PARTS
    was_open = any(map(quirks.is_office, evidence.windows_showing(path)))
    return document.kind == "pdf" or (is_small and was_open and not session.platform.sandbox)


def _sheets(session: Session, path: str, sought: list[str]) -> list[printing.Sheet]:
    # The file may have changed since it was read. PDFium's faults are RuntimeErrors.
    with contextlib.suppress(OSError, RuntimeError):
        file = session.platform.host_path(path)
        is_office = file.suffix.lower() in printing.OFFICE_SUFFIXES
        data = printing.as_pdf(file, session.checkpoint) if is_office else file.read_bytes()
        return printing.sheets(data, sought) if data else []
    return []
