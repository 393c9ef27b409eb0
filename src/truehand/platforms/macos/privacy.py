"""The two permissions that macOS asks for. Without them it silently drops input and shows only the wallpaper."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil
from ApplicationServices import AXIsProcessTrusted, AXIsProcessTrustedWithOptions, kAXTrustedCheckOptionPrompt
from Quartz import CGPreflightScreenCaptureAccess, CGRequestScreenCaptureAccess

from truehand.errors import TruehandError
from truehand.platforms.permissions import Permission

ACCESSIBILITY, SCREEN_RECORDING = "Accessibility", "Screen Recording"


def check(request: bool) -> list[Permission]:
    if request and not AXIsProcessTrusted():
        AXIsProcessTrustedWithOptions({kAXTrustedCheckOptionPrompt: True})
    if request and not CGPreflightScreenCaptureAccess():
        CGRequestScreenCaptureAccess()
    return [
        Permission(ACCESSIBILITY, bool(AXIsProcessTrusted()), _remedy(ACCESSIBILITY)),
        Permission(SCREEN_RECORDING, bool(CGPreflightScreenCaptureAccess()), _remedy(SCREEN_RECORDING)),
    ]


def require_accessibility() -> None:
    if not AXIsProcessTrusted():
        raise _missing(ACCESSIBILITY)


def require_screen_recording() -> None:
    if not CGPreflightScreenCaptureAccess():
        raise _missing(SCREEN_RECORDING)


def responsible_app(ancestors: Sequence[str]) -> str:
    """macOS gives the permission to the app that started us. `ancestors` are executables, the parent's first."""
    for executable in reversed(ancestors):
        if bundle := re.search(r"([^/]+)\.app/", executable):
            return bundle[1]
    return f"the terminal or app that started Truehand (if none did, {Path(sys.executable).resolve()})"


def _missing(name: str) -> TruehandError:
    return TruehandError("unavailable", f"macOS has not granted {name}. Run `truehand grant`. {_remedy(name)}")


def _remedy(name: str) -> str:
    ancestors = []
    for parent in psutil.Process().parents():
        with suppress(psutil.Error):
            ancestors.append(parent.exe())
    app = responsible_app(ancestors)
    return f"In System Settings > Privacy & Security > {name}, turn on {app}, then quit and reopen it."
