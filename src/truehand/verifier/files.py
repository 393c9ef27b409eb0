"""Reads the files that a task is about, and tells whether they were written during the run."""

import html
import os
import re
import stat
import time
import zipfile
import zlib
from pathlib import Path

from truehand.desktop.conditions import LARGEST_FILE
from truehand.verifier.evidence import FileState

_BODIES = {".odt": "content.xml", ".docx": "word/document.xml"}
_Stamp = tuple[int, int, int]


class Files:
    def __init__(self) -> None:
        self._began = time.time_ns()
        self._first: dict[str, _Stamp | None] = {}

    def note(self, name: str) -> FileState:
        """The file as it is before the run."""
        state, self._first[name] = _read(name)
        return state

    def examine(self, name: str) -> FileState:
        state, stamp = _read(name)
        if stamp is None:
            return state
        # A file server has a clock of its own, so the time decides only where there is no earlier stamp.
        written = stamp != self._first[name] if name in self._first else stamp[0] >= self._began
        return FileState(state.kind, state.text, written)


def _read(name: str) -> tuple[FileState, _Stamp | None]:
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - Path.expanduser raises for ~name.txt
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return FileState("missing"), None
    except (OSError, ValueError):
        return FileState("unreadable"), None
    stamp = (status.st_mtime_ns, status.st_size, status.st_ino)
    if stat.S_ISDIR(status.st_mode):
        return FileState("folder"), stamp
    # Reading a pipe or a device might never end.
    is_readable = stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_FILE
    return FileState("file", _text(path) if is_readable else None), stamp


def _text(path: Path) -> str | None:
    try:
        if (body := _BODIES.get(path.suffix.lower())) and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive, archive.open(body) as member:
                markup = member.read(LARGEST_FILE).decode()
            markup = re.sub(r"<(?:text:s|text:tab|w:tab)\b[^<>]*>", " ", re.sub(r"</(?:text|w):[ph]>", "\n", markup))
            return html.unescape(re.sub(r"<[^<>]*>", "", markup))
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return None
