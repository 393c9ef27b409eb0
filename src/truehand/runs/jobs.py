"""What a `repeat` job is about, and where its rows stand. Its setup and its rows are ordinary runs."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from truehand import storage
from truehand.errors import TruehandError
from truehand.runs import ledger
from truehand.runs.ledger import Entry

FORMAT = 1
SETUP = "setup"
"""The ledger's key for the latest setup."""


@dataclass(frozen=True, slots=True, kw_only=True)
class JobRecord:
    id: str
    """The same each time that this task is run on this file."""
    task: str
    file: str
    started: str
    """When it was last started: ISO 8601, in UTC."""
    ledger: str
    """The path of its progress."""
    rows: dict[str, int]
    """Each row's number in the file, by its key in the ledger."""


class Progress(NamedTuple):
    setup: Entry | None
    rows: dict[int, Entry | None]
    """By number. None is a row that is still to do."""
    is_running: bool


_RECORD = TypeAdapter(JobRecord)


def save(job: JobRecord) -> None:
    storage.write_json(storage.folder("jobs") / f"{job.id}.json", {"format": FORMAT} | asdict(job))


def load(job_id: str) -> JobRecord:
    if not (job_id.isascii() and job_id.isalnum()):
        raise TruehandError("not_found", f"{job_id[:80]!r} is not a job's id.")
    path = storage.home() / "jobs" / f"{job_id}.json"
    try:
        return _RECORD.validate_python(storage.read_json(path, FORMAT))
    except ValidationError as error:
        raise TruehandError("failed", f"{path} is damaged: {error.errors()[0]['msg']}.") from None


def progress(job: JobRecord) -> Progress:
    path = Path(job.ledger)
    if not path.exists():
        raise TruehandError("not_found", f"The job's progress is no longer at {path}.")
    entries, is_running = ledger.read_current(path)
    return Progress(entries.get(SETUP), {number: entries.get(key) for key, number in job.rows.items()}, is_running)
