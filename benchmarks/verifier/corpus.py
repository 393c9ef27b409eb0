"""The recorded runs: one file a task, one line of JSON a run."""

from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from truehand.verifier.evidence import Evidence
from truehand.verifier.storage import storable

FOLDER = Path(__file__).parent / "runs"


@dataclass(frozen=True, kw_only=True)
class Run:
    format: int
    task: str
    app: str
    attempt: str
    is_right: bool
    """According to the application."""
    evidence: Evidence

    @property
    def source(self) -> str:
        """Where its assertions come from."""
        return "--expect" if self.evidence.expect else "model-labelled" if self.evidence.proof else "words"


FORMAT = 1
_RUN = TypeAdapter(Run)


def save(task: str, runs: list[Run]) -> None:
    lines = [_RUN.dump_json(replace(run, evidence=storable(run.evidence)), exclude_defaults=True) for run in runs]
    (FOLDER / f"{task}.jsonl").write_bytes(b"".join(line + b"\n" for line in lines))


def load() -> list[Run]:
    return [
        _RUN.validate_json(line) for path in sorted(FOLDER.glob("*.jsonl")) for line in path.read_bytes().splitlines()
    ]
