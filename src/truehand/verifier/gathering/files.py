"""Finds the documents that a run deals with, and reads each before and after.

They come from the task, the windows and the dialogs that were used. No other file is read, and no folder is searched.
"""

import contextlib
import os
import re
import stat
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path, PurePath
from urllib.parse import unquote

import psutil

from truehand.desktop.conditions.snapshot import FileState, examine
from truehand.desktop.session import Session
from truehand.documents import Document, Part
from truehand.documents.content import style_of
from truehand.instructions.task import ABSOLUTE_PATH, Task
from truehand.platforms.base import Window
from truehand.sight import stack
from truehand.verifier import titles
from truehand.verifier.gathering.digests import Digests

_MOST_FILES = 40
_MOST_LISTED = 400
_MOST_ENTRIES = 5000
_DEPTH = 6
USUAL_RIGHTS = ("rw-r--r--", "rw-rw-r--", "rw-rw-rw-")
SCRATCH_FILES = (".~lock.", "~$", ".goutputstream-", ".#")
"""Editors make these while a document is open or is being saved."""
_USUAL_FOLDERS = ("~", "~/Documents", "~/Desktop", "~/Downloads")
_FILE_NAME = re.compile(r"[^\s/\\\"'“”‘’]+\.[A-Za-z]\w{0,6}\b")


class Files:
    def __init__(self, session: Session, task: Task, began: float) -> None:
        """`began` is on the monotonic clock, as the times of the run's inputs are."""
        self._session = session
        self._began = time.time_ns() - int((time.monotonic() - began) * 1e9)
        self.first: dict[str, FileState] = {}
        """As each was before the run. One that was found only after it had been written is not here."""
        self.open: dict[str, None] = {}
        self.given: dict[str, None] = {}
        self.digests = Digests()
        self._watched: dict[str, None] = {}
        self._seen: set[tuple[int, str]] = set()
        self._named_folders: list[str] = []
        self._names = [*_FILE_NAME.findall(task.outside), *(v for v in task.values if _FILE_NAME.fullmatch(v[-12:]))]
        self._folders = dict.fromkeys(_USUAL_FOLDERS)

    def watch(self, name: str, *, lists: bool = False) -> None:
        """Read it now, if the run has not yet changed it. With `lists`, a folder's content is its list of names."""
        if name in self._watched:
            return
        self._watched[name] = None
        state = examine(self._session, name, read=True)
        self._folders[name if state.kind == "folder" else str(PurePath(name).parent)] = None
        if state.kind == "folder" and lists:
            self._named_folders.append(name)
            state = self._with_listing(name, state)
        # A file server has a clock of its own, so the time decides only once the run has acted.
        if not (self._seen and self._is_newer(state)):
            self.first[name] = state

    def watch_named(self, paths: Iterable[Sequence[str]]) -> None:
        """The task's own paths, and the files that it calls by a bare name in the folders known so far."""
        for readings in paths:
            self.watch(self._meant(readings), lists=True)
        folders = [folder for folder in self._folders if folder not in _USUAL_FOLDERS]
        for path in (str(PurePath(folder, name)) for folder in folders for name in self._names):
            if examine(self._session, path, read=False).stamp and len(self._watched) < _MOST_FILES:
                self.watch(path)

    def see(self, windows: Iterable[Window]) -> None:
        """Watch the document that each window shows, if its title is new."""
        fresh = [w for w in stack.applications(list(windows)) if (w.id, w.title) not in self._seen]
        for window in fresh:
            held = [path for path in (*self._watched, *self._held_by(window)) if titles.shows(window.title, path)]
            self.open |= dict.fromkeys(held)
            self._names += _FILE_NAME.findall(window.title)
            # A web page can bear any title, so a path that only a title gives is not taken to be open.
            for path in filter(None, (*held, titles.path_in(window.title))):
                if len(self._watched) < _MOST_FILES:
                    self.watch(path, lists=path in held)
        self._seen |= {(0, ""), *((window.id, window.title) for window in fresh)}

    def hear(self, text: str) -> None:
        """A text that a dialog was given may be a file's path or name."""
        text = text.strip()
        if re.fullmatch(f"{ABSOLUTE_PATH}.+", text) and len(self._watched) < _MOST_FILES:
            self.watch(text)
            self.given[text] = None
        self._names += [PurePath(text).name] if 0 < len(text) < 1000 else []

    def now(self, downloads: Iterable[str]) -> dict[str, FileState]:
        """Every watched file, and those of a known name in a known folder that the run has written."""
        states = {}
        for name in dict.fromkeys((*self._watched, *downloads, *islice(self._written_nearby(), _MOST_FILES))):
            state, was = examine(self._session, name, read=True), self.first.get(name)
            state = self._with_listing(name, state) if name in self._named_folders else state
            is_new = (state.stamp, state.document) != (was.stamp, was.document) if was else self._is_newer(state)
            states[name] = replace(state, written=bool(state.stamp) and is_new)
        return states

    def seconds_into_the_run(self, state: FileState) -> float:
        """When it was last written."""
        return round((state.stamp[0] - self._began) / 1e9, 3)

    def _meant(self, readings: Sequence[str]) -> str:
        """Of a path with spaces: the longest that exists, or else the first in the deepest folder that does."""

        def exists(path: object) -> bool:
            return bool(examine(self._session, str(path), read=False).stamp)

        found = [path for path in readings if exists(path)]
        new = [path for path in readings if exists(PurePath(path).parent)]
        deepest = max(new, key=lambda path: len(PurePath(path).parts), default=readings[0])
        return max([*found[-1:], deepest], key=lambda path: len(PurePath(path).parts))

    def _is_newer(self, state: FileState) -> bool:
        return bool(state.stamp) and state.stamp[0] >= self._began

    def _written_nearby(self) -> Iterator[str]:
        """An app may add an ending to the name that it was given, or export beside the document under its name."""
        stems = {PurePath(name).stem for name in (*self._names, *self._watched)}
        known = {self._session.platform.host_path(name) for name in self._watched}
        # By the name that the run knew, where it knew the folder.
        for folder in sorted(self._folders, key=lambda folder: folder in _USUAL_FOLDERS):
            for entry in self._entries(folder):
                is_named = PurePath(entry.name).stem in stems or (
                    folder in self._named_folders and entry.name[0] != "."
                )
                with contextlib.suppress(OSError):
                    if is_named and entry.is_file() and entry.stat().st_mtime_ns >= self._began:
                        yield from [] if Path(entry.path) in known else [str(PurePath(folder, entry.name))]
                        known.add(Path(entry.path))

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        with contextlib.suppress(OSError, ValueError), os.scandir(self._session.platform.host_path(folder)) as entries:
            lasting = (entry for entry in islice(entries, _MOST_ENTRIES) if not entry.name.startswith(SCRATCH_FILES))
            return sorted(lasting, key=lambda entry: (entry.name[0] == ".", entry.name))
        return []

    def _with_listing(self, folder: str, state: FileState) -> FileState:
        def listed() -> Iterator[Part]:
            """Level by level, so that one large folder does not use up the limit."""
            waiting = deque([""])
            while waiting:
                inner = waiting.popleft()
                for entry in self._entries(str(PurePath(folder, inner))):
                    with contextlib.suppress(OSError):
                        is_folder, name = entry.is_dir(follow_symlinks=False), inner + entry.name
                        is_entered = is_folder and inner.count("/") < _DEPTH and entry.name[0] != "."
                        style = "what it holds is not listed" if is_folder and not is_entered else _facts(entry)
                        identity = "" if is_folder else self.digests.identify(Path(entry.path))
                        yield Part(name + "/" * is_folder, unit="entry", style=style, identity=identity)
                        waiting += [f"{name}/"] * is_entered

        found = sorted(islice(listed(), _MOST_LISTED), key=lambda part: part.text.split("/"))
        parts = tuple(replace(part, number=number) for number, part in enumerate(found, 1))
        parts += (Part("further entries are not listed", unit="limit"),) * (len(parts) == _MOST_LISTED)
        return replace(state, document=Document("text", parts))

    def _held_by(self, window: Window) -> Iterator[str]:
        """The files that its process has open, or was started with."""
        sandbox = self._session.platform.sandbox
        with contextlib.suppress(psutil.Error, OSError, ValueError):
            process = psutil.Process((sandbox.host_pid(window.pid) if sandbox else window.pid) or -1)
            folder, words = process.cwd(), process.cmdline()
            # A folder after an option, as in `--profile`, is the app's own.
            arguments = (
                word
                for last, word in pairwise(words)
                if not word.startswith("-")
                and not (last.startswith("-") and examine(self._session, word, read=False).kind == "folder")
            )
            paths = [unquote(a[7:]) if a.startswith("file:///") else str(PurePath(folder, a)) for a in arguments]
            paths += [file.path for file in process.open_files() if PurePath(file.path).name in window.title]
            yield from (path for path in paths if examine(self._session, path, read=False).stamp)


def _facts(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink():
        return f"a link to {Path(entry.path).readlink()}"
    status = entry.stat()
    facts = {
        f"{status.st_size} bytes": True,
        "changed": time.strftime("%Y-%m-%d %H:%M", time.localtime(status.st_mtime)),
    }
    # A folder's x only lets one in.
    rights = stat.filemode(status.st_mode & ~(0o111 * entry.is_dir()))[1:]
    return style_of(({} if entry.is_dir() else facts) | {"rights": rights not in USUAL_RIGHTS and rights})
