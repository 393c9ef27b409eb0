"""The reader of a zip archive that is no office file: its members, and how the first few small documents begin."""

import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from truehand.documents.content import DAMAGED, Document, Part

_READ = frozenset({".csv", ".tsv", ".xlsx", ".docx", ".pptx", ".ods", ".odt", ".odp", ".pdf"})
"""Not plain text, which may be a key."""
_MOST_MEMBERS, _LARGEST_MEMBER, _FIRST_PARTS = 10, 200_000, 12
_Parser = Callable[[Path, bytes], Document]


def read(archive: zipfile.ZipFile, parse: _Parser | None) -> Document:
    """Without `parse`, the members are only listed."""
    members = archive.infolist()
    small = [one for one in members if one.file_size <= _LARGEST_MEMBER and Path(one.filename).suffix.lower() in _READ]
    chosen = small[:_MOST_MEMBERS] if parse else []
    parts = [
        Part(one.filename, "", "member", number, f"{one.file_size} bytes{', not read' * (one not in chosen)}")
        for number, one in enumerate(members, 1)
    ]
    return Document("text", (*parts, *(part for one in chosen if parse for part in _start(archive, one, parse))))


def _start(archive: zipfile.ZipFile, member: zipfile.ZipInfo, parse: _Parser) -> Iterator[Part]:
    name = member.filename
    try:
        parts = parse(Path(name), archive.read(member)).parts
    except Exception:  # each library has faults of its own for a damaged file
        yield Part(DAMAGED, name, "content")
        return
    yield from (replace(part, section=f"{name} {part.section}".strip()) for part in parts[:_FIRST_PARTS])
    if len(parts) > _FIRST_PARTS:
        yield Part(str(len(parts) - _FIRST_PARTS), name, "parts that are not shown")
