"""What the operating system must allow before Truehand can see and act."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from truehand.platforms import is_wayland


@dataclass(frozen=True, slots=True)
class Permission:
    name: str
    granted: bool
    remedy: str = ""
    """Where to grant it, and to which app."""
    note: str = ""
    """What else to know once it is granted."""


def check() -> list[Permission]:
    """Those that can be checked without a prompt. Empty where the system has none."""
    if sys.platform == "darwin":
        from truehand.platforms.macos import privacy

        return privacy.check(request=False)
    else:  # noqa: RET505 - mypy follows only this form of platform check
        return []


def request(environ: Mapping[str, str] = os.environ) -> list[Permission]:
    """Show the system's prompt for each permission that is missing, and tell how each stands."""
    if sys.platform == "darwin":
        from truehand.platforms.macos import privacy

        return privacy.check(request=True)
    elif sys.platform != "win32" and is_wayland(environ):  # noqa: RET505
        from truehand.platforms.wayland import granting

        return list(granting.request(environ))
    else:
        return []
