"""What lies around the files that a run used, and may decide whether it was right."""

import contextlib
import os
import re
import stat
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from truehand import documents
from truehand.desktop.conditions.snapshot import examine
from truehand.desktop.session import Session
from truehand.documents import Document
from truehand.documents.content import style_of
from truehand.names import quoted
from truehand.verifier.evidence import Evidence
from truehand.verifier.gathering.files import USUAL_RIGHTS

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
        if (document := examine(session, path, read=True).document) and document.kind != "text":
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


def notes(session: Session, evidence: Evidence) -> Iterator[tuple[str, str]]:
    """For each file that was written: what else was written with it, and who may read or run it."""
    for name in (name for name, file in evidence.after.files.items() if file.written and file.kind == "file"):
        with contextlib.suppress(OSError, ValueError):
            path = session.platform.host_path(name)
            status, is_script = path.stat(), (evidence.after.files[name].text or "").startswith("#!")
            rights = stat.filemode(status.st_mode)[1:]
            link = next((one for one in (path, *path.parents) if one.is_symlink()), None)
            facts = {
                f"reached through {quoted(link.name, 300)}, a link to" if link else "": link and link.readlink(),
                "one file under this many names:": status.st_nlink > 1 and status.st_nlink,
                "with the rights": (is_script or rights not in USUAL_RIGHTS) and rights,
            }
            yield from [(name, told)] if (told := style_of(facts)) else []


def _start(name: str) -> str:
    """The first word, which is all of a name that has none."""
    found = re.match(r"\.?[^\W\d_]+", name)
    return (found[0] if found else name).casefold()
