"""Keeps a model's checks once they have verified a task, so that the same task with other values needs no model."""

import contextlib
import hashlib
import re
from pathlib import Path

from truehand import storage
from truehand.desktop.conditions.snapshot import Snapshot
from truehand.errors import TruehandError
from truehand.instructions.quotes import SLOT, Lifted, NotUnderstood, lift
from truehand.safety.secrets import Secrets
from truehand.verifier import from_model
from truehand.verifier.evidence import Suggestion

FORMAT = 1
_DAMAGED = (TruehandError, NotUnderstood, KeyError, IndexError, TypeError)


def recall(task: str, first: Snapshot) -> Suggestion | None:
    with contextlib.suppress(*_DAMAGED):
        lifted = lift(task)
        stored = storage.read_json(_path(lifted), FORMAT)["checks"]
        filled = [{name: lifted.restore(text) for name, text in dict(check).items()} for check in stored]
        return from_model.vetted(filled, True, task, first)
    return None


def keep(task: str, suggestion: Suggestion, secrets: Secrets) -> None:
    """The task's quoted values are stored as slots."""
    with contextlib.suppress(*_DAMAGED):
        lifted = lift(task)
        slots = {
            value: slot for value, slot in zip(lifted.strings, re.findall(SLOT, lifted.outside), strict=True) if value
        }
        values = "|".join(rf"(?<!\w){re.escape(value)}(?!\w)" for value in sorted(slots, key=len, reverse=True))

        def slotted(text: str) -> str:
            return re.sub(values, lambda found: slots[found[0]], text) if values else text

        checks = [{"kind": c.kind, "target": slotted(c.target), "value": slotted(c.value)} for c in suggestion.checks]
        fixed = re.sub(SLOT, "", " ".join(f"{check['target']} {check['value']}" for check in checks))
        # A number may have been worked out from the values, and would be wrong for others.
        is_worked_out = bool(slots) and not set(re.findall(r"\d+", fixed)) <= set(re.findall(r"\d+", task))
        if not is_worked_out and not secrets.occur_in(fixed):
            storage.folder("checks")
            storage.write_json(_path(lifted), {"format": FORMAT, "checks": checks})


def _path(lifted: Lifted) -> Path:
    digest = hashlib.sha256(" ".join(lifted.outside.split()).encode(errors="replace")).hexdigest()
    return storage.home() / "checks" / f"{digest[:32]}.json"
