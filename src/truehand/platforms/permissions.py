"""What the operating system must allow before Truehand can see and act."""

import sys
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Permission:
    name: str
    granted: bool
    remedy: str
    """Where to grant it, and to which app."""


def check(request: bool = False) -> list[Permission]:
    """Empty where the system has no such permissions. `request` shows its prompt for each one that is missing."""
    if sys.platform == "darwin":
        from truehand.platforms.macos import privacy

        return privacy.check(request)
    else:  # noqa: RET505 - mypy follows only this form of platform check
        return []
