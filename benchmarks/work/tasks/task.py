"""A task is its files before and after. One grader compares what is on the disk with that."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.work.documents.base import Document

HOME = Path("/tmp/home")
DOCUMENTS = "Documents"
SITE, STOCK = ".apps/site.json", ".apps/stockroom.json"
Changes = Mapping[str, Document | None]
"""By path under the home folder. None is a file that is gone."""


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str
    words: str
    opens: Sequence[tuple[str, str]]
    """Apps, each with its file or page."""
    files: Mapping[str, Document]
    goal: Changes
    near_misses: Sequence[Changes]
    """Each is the goal with one slip, and must fail."""
    is_long: bool = False
    is_kept: bool = False

    @property
    def prompt(self) -> str:
        from benchmarks.work.apps.launchers import APPS

        names = " and ".join(APPS[app].name for app, _ in self.opens)
        switching = " Alt+Tab switches windows." if len(self.opens) > 1 else ""
        return f"{self.words} (Open now: {names}.{switching} My documents are in {HOME / DOCUMENTS}.)"

    def make(self, home: Path, *changes: Changes) -> None:
        files = dict(self.files)
        for change in changes:
            files |= change
        (home / DOCUMENTS).mkdir(parents=True, exist_ok=True)
        for name, document in files.items():
            if document:
                (home / name).parent.mkdir(parents=True, exist_ok=True)
                document.write(home / name)

    def grade(self, home: Path) -> list[str]:
        """What is wrong. Files outside the goal must say what they said, and there must be no others in sight."""
        wanted = {name: document for name, document in {**self.files, **self.goal}.items() if document}
        present = (path.relative_to(home) for path in home.rglob("*") if path.is_file())
        faults = [f"{path} should not be there" for path in present if str(path) not in wanted and _is_in_sight(path)]
        with tempfile.TemporaryDirectory() as right:
            self.make(Path(right), self.goal)
            for name, document in wanted.items():
                if not (home / name).is_file():
                    faults.append(f"{name} is missing")
                    continue
                try:
                    faults += [f"{name}: {fault}" for fault in document.faults(home / name, Path(right, name))]
                except Exception as error:  # Each reader has errors of its own for a file of the wrong kind.
                    faults.append(f"{name} cannot be read: {error!r}")
        return faults


def _is_in_sight(path: Path) -> bool:
    """Apps leave locks, caches and journals."""
    return not any(part.startswith(".") for part in path.parts) and not path.name.endswith("-journal")
