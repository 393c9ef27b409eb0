"""What a `repeat` job is about. Its setup and its rows are ordinary runs, whose reports name it."""

from dataclasses import asdict, dataclass

from pydantic import TypeAdapter, ValidationError

from truehand import storage
from truehand.errors import TruehandError

FORMAT = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class JobRecord:
    id: str
    """The same each time that this task is run on this file."""
    task: str
    file: str
    total: int
    """How many rows the file has."""
    started: str
    """When it was last started: ISO 8601, in UTC."""


def save(job: JobRecord) -> None:
    storage.write_json(storage.folder("jobs") / f"{job.id}.json", {"format": FORMAT} | asdict(job))


def load(job_id: str) -> JobRecord:
    if not (job_id.isascii() and job_id.isalnum()):
        raise TruehandError("not_found", f"{job_id[:80]!r} is not a job's id.")
    path = storage.home() / "jobs" / f"{job_id}.json"
    try:
        return TypeAdapter(JobRecord).validate_python(storage.read_json(path, FORMAT))
    except ValidationError as error:
        raise TruehandError("failed", f"{path} is damaged: {error.errors()[0]['msg']}.") from None
