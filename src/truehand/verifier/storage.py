"""Evidence as JSON, so that a run can be judged again with no desktop."""

import gzip
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from truehand import storage
from truehand.desktop.conditions.snapshot import Snapshot
from truehand.nodes import Node
from truehand.verifier.evidence import Evidence

FILE_NAME = "evidence.json.gz"


def save(evidence: Evidence, folder: Path) -> None:
    """Redact it first."""
    data = _adapter().dump_json(storable(evidence), exclude_defaults=True)
    storage.write_bytes(folder / FILE_NAME, gzip.compress(data))


def load(folder: Path) -> Evidence:
    return _adapter().validate_json(gzip.decompress((folder / FILE_NAME).read_bytes()))


def storable(evidence: Evidence) -> Evidence:
    """Without what only a live desktop can use, and without a sheet's empty cells."""
    handles: dict[Any, int] = {}

    def plain(node: Node) -> Node:
        table = node.table and node.table._replace(handle=handles.setdefault(node.table.handle, len(handles) + 1))
        handle = None if node.handle is None else 1
        return replace(node, handle=handle, table=table, words=(), confidence=1.0, automation_id="")

    def slim(nodes: tuple[Node, ...]) -> tuple[Node, ...]:
        return tuple(plain(n) for n in nodes if n.role != "cell" or n.value != "" or "focused" in n.states)

    def slim_shot(shot: Snapshot) -> Snapshot:
        scene = replace(shot.scene, nodes=slim(shot.scene.nodes), covered=slim(shot.scene.covered), notes=())
        return replace(shot, scene=scene, offscreen=slim(shot.offscreen))

    return replace(
        evidence,
        before=slim_shot(evidence.before),
        after=slim_shot(evidence.after),
        departed=slim(evidence.departed),
        inputs=tuple(replace(i, target=i.target and plain(i.target), form=slim(i.form)) for i in evidence.inputs),
    )


@cache
def _adapter() -> TypeAdapter[Evidence]:
    return TypeAdapter(Evidence)
