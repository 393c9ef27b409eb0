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
from truehand.verifier.gathering.files import SCRATCH_FILES, USUAL_RIGHTS

_MOST_EXAMINED, _MOST_ENTRIES, _MOST_NAMED = 20, 5000, 15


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
    # One file may go by `~` and by its whole path.
    known = {file.stamp for file in files.values()}
    others = (path for path in dict.fromkeys(paths) if examine(session, path, read=False).stamp not in known)
    for path in islice(others, _MOST_EXAMINED):
        if (document := examine(session, path, read=True).document) and not document.is_plain_text:
            yield path, document


def beside(session: Session, evidence: Evidence) -> Iterator[str]:
    """The files next to each used one: named if they share a word with it, and else counted. None is opened."""
    used = [path for path in (*evidence.open_files, *evidence.given_files) if evidence.after.file(path).kind == "file"]
    for path in map(PurePath, dict.fromkeys(used)):
        with (
            contextlib.suppress(OSError, ValueError),
            os.scandir(session.platform.host_path(str(path.parent))) as found,
        ):
            names = sorted(one.name for one in islice(found, _MOST_ENTRIES) if not one.name.startswith(SCRATCH_FILES))
            others = [name for name in names if str(path.with_name(name)) not in evidence.after.files]
            alike = [name for name in others if _words(name) & _words(path.name)]
            told = [*map(quoted, alike[:_MOST_NAMED])]
            told += [f"{len(others) - len(told)} other files or folders"] * (len(others) > len(told))
            is_listed = evidence.after.file(str(path.parent)).document is not None
            yield from [f"{quoted(str(path), 300)}: {', '.join(told)}"] * (bool(told) and not is_listed)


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


def _words(name: str) -> set[str]:
    """Those before its ending. A name that has none is one word."""
    stem = name.casefold().lstrip(".").partition(".")[0]
    return set(re.findall(r"[^\W\d_]{2,}|\b[^\W\d_]\d+", stem) or [stem])
