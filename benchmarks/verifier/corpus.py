"""The recorded runs: one file a task, one line of JSON a run."""

from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from truehand.desktop.conditions.snapshot import Snapshot
from truehand.nodes import Node
from truehand.verifier.evidence import Evidence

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
        return "--expect" if self.evidence.expect else "model-labelled" if self.evidence.suggestion.checks else "words"


FORMAT = 1
_RUN = TypeAdapter(Run)


def save(task: str, runs: list[Run]) -> None:
    lines = [_RUN.dump_json(replace(run, evidence=_slim(run.evidence)), exclude_defaults=True) for run in runs]
    (FOLDER / f"{task}.jsonl").write_bytes(b"".join(line + b"\n" for line in lines))


def load() -> list[Run]:
    return [
        _RUN.validate_json(line) for path in sorted(FOLDER.glob("*.jsonl")) for line in path.read_bytes().splitlines()
    ]


def _slim(evidence: Evidence) -> Evidence:
    """Without what only a live desktop can use, and without a sheet's empty cells."""

    def slim(nodes: tuple[Node, ...]) -> tuple[Node, ...]:
        kept = (
            node
            for node in nodes
            if node.role != "cell" or node.value is None or node.value or "focused" in node.states
        )
        return tuple(replace(n, handle=n.handle and 1, words=(), confidence=1.0, automation_id="") for n in kept)

    def slim_shot(shot: Snapshot) -> Snapshot:
        scene = replace(shot.scene, nodes=slim(shot.scene.nodes), covered=slim(shot.scene.covered), notes=())
        return replace(shot, scene=scene, offscreen=slim(shot.offscreen))

    return replace(
        evidence, before=slim_shot(evidence.before), after=slim_shot(evidence.after), departed=slim(evidence.departed)
    )
