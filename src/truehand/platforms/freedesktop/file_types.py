"""A file's MIME type, by the desktop's shared database."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path


def types_of(path: Path, data_folders: Sequence[Path]) -> list[str]:
    """Its own type first, then the more general ones: a CSV file is plain text too."""
    if path.is_dir():
        return ["inode/directory"]
    globs = [line.split(":")[:3] for line in _lines(data_folders, "globs2")]
    matches = [
        (int(weight), len(glob), kind) for weight, kind, glob in globs if fnmatchcase(path.name.lower(), glob.lower())
    ]
    if not matches:
        with path.open("rb") as file:
            return [] if b"\0" in file.read(1024) else ["text/plain"]
    types = [max(matches, key=lambda match: match[:2])[2]]
    relatives = [line.split() for line in _lines(data_folders, "subclasses")]
    for known in types:
        types += [parent for child, parent in relatives if child == known and parent not in types]
    return types


def _lines(data_folders: Sequence[Path], name: str) -> list[str]:
    files = [folder / "mime" / name for folder in data_folders]
    lines = [line for file in files if file.is_file() for line in file.read_text(encoding="utf-8").splitlines()]
    return [line for line in lines if line and not line.startswith("#")]
