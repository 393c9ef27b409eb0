"""The checks that format 1 kept apart from a skill, in `checks/`. They still prove its replay. No more are written."""

import contextlib
import hashlib
import re

from truehand import storage
from truehand.desktop.conditions import Check
from truehand.errors import TruehandError
from truehand.instructions.task import parse

_FORMAT = 1


def for_task(task: str) -> tuple[Check, ...]:
    """With the task's quoted values in their slots. Empty if there are none, or their file is damaged."""
    lifted = parse(task).lifted
    digest = hashlib.sha256(re.sub(r"\s+", " ", lifted.outside.strip()).encode(errors="replace")).hexdigest()
    with contextlib.suppress(TruehandError, KeyError, IndexError, TypeError, ValueError):
        stored = storage.read_json(storage.home() / "checks" / f"{digest[:32]}.json", _FORMAT)["checks"]
        return tuple(Check(**{name: lifted.restore(text) for name, text in dict(check).items()}) for check in stored)
    return ()
