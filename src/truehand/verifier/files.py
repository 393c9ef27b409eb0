"""Reads the files that a task is about, and tells whether they were written during the run."""

import time
from dataclasses import replace

from truehand.desktop.conditions.snapshot import FileState, examine
from truehand.desktop.session import Session


class Files:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._began = time.time_ns()
        self._first: dict[str, FileState] = {}

    def note(self, name: str) -> FileState:
        """The file as it is before the run."""
        self._first[name] = examine(self._session, name, read=True)
        return self._first[name]

    def examine(self, name: str) -> FileState:
        state = examine(self._session, name, read=True)
        if not state.stamp:
            return state
        # A file server has a clock of its own, so the time decides only where there is no earlier stamp.
        written = state.stamp != self._first[name].stamp if name in self._first else state.stamp[0] >= self._began
        return replace(state, written=written)
