"""Files that the run never opened, and that may decide whether it was right."""

import contextlib
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from truehand import documents
from truehand.desktop.conditions.snapshot import examine
from truehand.desktop.session import Session
from truehand.documents import Document
from truehand.verifier.evidence import Evidence

_MOST_EXAMINED, _MOST_ENTRIES = 20, 5000


def handled(session: Session, evidence: Evidence) -> Iterator[tuple[str, Document]]:
    """The documents that came into a named folder, or got another name there."""
    files = evidence.after.files
    paths = (
        str(PurePath(folder, change.after.text))
        for folder, now in files.items()
        if now.kind == "folder" and now.document and (was := evidence.before.file(folder).document)
        for change in documents.changes(was, now.document)
        if change.after and change.after.identity
    )
    for path in islice((path for path in dict.fromkeys(paths) if path not in files), _MOST_EXAMINED):
        if (document := examine(session, path, read=True).document) and document.kind not in ("text", "picture"):
            yield path, document


def namesakes(session: Session, evidence: Evidence) -> Iterator[str]:
    """Only their paths: none is opened."""
    used = [path for path in (*evidence.open_files, *evidence.given_files) if evidence.after.file(path).kind == "file"]
    for path in map(PurePath, used):
        with (
            contextlib.suppress(OSError, ValueError),
            os.scandir(session.platform.host_path(str(path.parent))) as found,
        ):
            alike = (entry.name for entry in islice(found, _MOST_ENTRIES) if _start(entry.name) == _start(path.name))
            beside = (str(path.with_name(name)) for name in sorted(alike))
            yield from (one for one in beside if one not in evidence.after.files)


def _start(name: str) -> str:
    """The first word, which is all of a name that has none."""
    found = re.match(r"\.?[^\W\d_]+", name)
    return (found[0] if found else name).casefold()
