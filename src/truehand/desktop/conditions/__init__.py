"""Checks. `wait_for`, `verify` and a run's `--expect` all judge by the same class for each kind."""

from typing import TYPE_CHECKING, Literal

from truehand.desktop.conditions import file_kinds, screen_kinds  # noqa: F401 - each class registers its kind
from truehand.desktop.conditions.check import KINDS, Check, Finding
from truehand.desktop.conditions.live import evaluate, is_checked, require
from truehand.desktop.conditions.snapshot import address_of

if TYPE_CHECKING:
    Kind = str
else:
    Kind = Literal[tuple(KINDS)]

__all__ = ["KINDS", "Check", "Finding", "Kind", "address_of", "evaluate", "is_checked", "require"]
