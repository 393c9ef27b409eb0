"""Tells a copy from another file of the same size. A file whose size no other has is never opened."""

import contextlib
import hashlib
import os
import stat
from collections import defaultdict
from pathlib import Path

from truehand.documents import LARGEST_FILE

_MOST_BYTES = 200_000_000


class Digests:
    def __init__(self) -> None:
        self.found: dict[str, str] = {}
        """By the identity of each file."""
        self._paths = defaultdict[int, dict[str, Path]](dict)
        self._room = _MOST_BYTES

    def identify(self, path: Path) -> str:
        """The identity of a listed file, which is compared with those before it. Raises OSError if it has gone."""
        status = path.lstat()
        if stat.S_ISREG(status.st_mode) and 0 < status.st_size <= LARGEST_FILE:
            alike = self._paths[status.st_size]
            alike[_identity(status)] = path
            for identity in (alike.keys() - self.found.keys()) if len(alike) > 1 else ():
                self._read(identity, alike[identity])
        return _identity(status)

    def _read(self, identity: str, path: Path) -> None:
        with contextlib.suppress(OSError):
            # It may have been replaced since it was listed.
            if _identity(status := path.lstat()) == identity and self._room >= status.st_size:
                self._room -= status.st_size
                self.found[identity] = hashlib.sha256(path.read_bytes()).hexdigest()


def _identity(status: os.stat_result) -> str:
    """What a move or a rename keeps. An inode alone will not do, since a new file may get that of a deleted one."""
    return f"{status.st_ino} {status.st_mtime_ns}"
