"""Chooses a reader by what a file holds, and turns every fault of a damaged one into `Unreadable`."""

import io
import os
import stat
import warnings
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from truehand.documents import archives, features, opendocument, others, pdf, remainder, sheets, slides, word
from truehand.documents.content import DAMAGED, Damaged, Document, Unreadable

LARGEST_FILE = 20_000_000
_LARGEST_MARKUP = 12_000_000
_LARGEST_UNPACKED = 200_000_000
_MEMBERS = {
    "xl/workbook.xml": sheets.read_xlsx,
    "word/document.xml": word.read_docx,
    "ppt/presentation.xml": slides.read_pptx,
    "content.xml": opendocument.read,
}
_PICTURES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".ico"})
_NEVER_TEXT = frozenset({".xlsx", ".xlsm", ".docx", ".pptx", ".ods", ".odt", ".odp", ".odg", ".pdf", ".sqlite"})


def read(path: str | os.PathLike[str]) -> Document:
    """Read a sheet, CSV, text document, slides, PDF, SVG, SQLite database, picture, or text in any usual encoding.

    Raises `Unreadable` if the file is missing, damaged, over `LARGEST_FILE` bytes, or none of these.
    """
    path = Path(path)
    try:
        status = path.stat()
        # Reading a pipe or a device might never end.
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("is not a regular file")
        if status.st_size > LARGEST_FILE:
            raise Unreadable(f"is over the limit of {LARGEST_FILE:,} bytes")
        data = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from None
    try:
        with warnings.catch_warnings(action="ignore"):
            return _parse(path, data)
    except Unreadable:
        raise
    except Exception as error:  # each library has faults of its own for a damaged file, few of them documented
        raise Damaged(f"{DAMAGED} ({type(error).__name__})") from error


def _parse(path: Path, data: bytes, *, is_member: bool = False) -> Document:
    suffix = path.suffix.lower()
    if data.startswith(b"PK\x03\x04"):
        return _parse_archive(data, is_member=is_member)
    if data.startswith(b"%PDF-"):
        return pdf.read_pdf(data)
    if data.startswith(b"SQLite format 3\0") and not is_member:
        return others.read_sqlite(path)
    if suffix == ".xls":
        return sheets.read_xls(data)
    if suffix in _PICTURES:
        return others.read_picture(data)
    if suffix == ".svg":
        return others.read_svg(data)
    if suffix in _NEVER_TEXT:
        raise Damaged(DAMAGED)
    detected = others.detect_encoding(data)
    document = (sheets.read_csv if suffix in (".csv", ".tsv") else others.read_text)(str(detected))
    return replace(document, parts=(*document.parts, *others.text_form(detected)))


def _parse_archive(data: bytes, *, is_member: bool) -> Document:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
        markup = sum(size for name, size in sizes.items() if name.endswith(".xml"))
        if markup > _LARGEST_MARKUP or sum(sizes.values()) > _LARGEST_UNPACKED:
            raise Unreadable(f"is over the limit of {_LARGEST_MARKUP:,} bytes of content, once unpacked")
        reader = next((reader for member, reader in _MEMBERS.items() if member in sizes), None)
        if reader is None:
            return archives.read(archive, None if is_member else partial(_parse, is_member=True))
        document = reader(data)
        return replace(document, parts=(*document.parts, *remainder.of(archive, document), *features.of(archive)))
