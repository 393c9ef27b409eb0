"""Which browser to start, and how: with a debugging port, and with nothing of its own laid over the page."""

import contextlib
import os
import shutil
from pathlib import Path

from truehand import storage
from truehand.browser.address import BLANK
from truehand.errors import TruehandError
from truehand.platforms.base import App, Platform

_NAMES = ("Google Chrome", "chrome", "Microsoft Edge", "msedge", "Chromium", "chromium-browser")
_UNOBTRUSIVE = (
    "--force-renderer-accessibility",
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-crash-restore-bubble",
    "--disable-search-engine-choice-screen",
    "--disable-features=Translate",
)
_THROWAWAY = (
    "--start-maximized",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    # There is no keyring to unlock on a virtual desktop.
    "--password-store=basic",
    # No bar of warnings about these flags, which would shift the page after it has loaded.
    "--test-type",
    # It ignores clicks on a dialog for its first half second, to protect a person who is not here.
    "--disable-input-event-activation-protection",
)
# Otherwise tabs rename themselves with their memory use, which looks like an action's effect.
_LOCAL_STATE = {"browser": {"hovercard": {"memory_usage_enabled": False}}}
_PREFERENCES = {
    "credentials_enable_service": False,
    "profile": {"password_manager_leak_detection": False},
    "autofill": {"profile_enabled": False, "credit_card_enabled": False},
    "translate": {"enabled": False},
}


def find(platform: Platform, chosen: str | None) -> App:
    if chosen:
        if program := shutil.which(str(Path(chosen).expanduser()), path=platform.environ.get("PATH", os.defpath)):
            return App(Path(program).stem, (program,))
        with contextlib.suppress(TruehandError):
            return platform.apps.find(chosen)
        raise TruehandError("unavailable", f"The browser setting names {chosen!r}, which is not installed. Correct it.")
    for name in _NAMES:
        with contextlib.suppress(TruehandError):
            return platform.apps.find(name)
    raise TruehandError(
        "unavailable", "No Chrome, Edge or Chromium was found. Install one, or give its path in TRUEHAND_BROWSER."
    )


def command(app: App, profile: Path, port: int, *, throwaway: bool) -> list[str]:
    flags = [f"--user-data-dir={profile}", f"--remote-debugging-port={port}", *_UNOBTRUSIVE]
    return [*app.command, *flags, *(_THROWAWAY if throwaway else ()), BLANK]


def prepare(profile: Path) -> None:
    """No flag turns these bubbles off. What the user sets in the profile later is left alone."""
    preferences = profile / "Default" / "Preferences"
    if not preferences.exists():
        preferences.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        storage.write_json(preferences, _PREFERENCES)
        storage.write_json(profile / "Local State", _LOCAL_STATE)
