"""Where Truehand keeps its state, and how a file is replaced without ever being seen half written."""

import json
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from truehand.errors import TruehandError

_Result = TypeVar("_Result")
_IN_USE_SECONDS, _RETRY_SECONDS = 0.5, 0.01


def home() -> Path:
    chosen = os.environ.get("TRUEHAND_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("truehand", appauthor=False)


def folder(*parts: str) -> Path:
    """A folder in the home, made private to the user if it is new."""
    path = home()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        for part in parts:
            path /= part
            path.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise TruehandError("failed", f"Cannot make {path}: {error.strerror}. Check TRUEHAND_HOME.") from error
    return path


def write_bytes(path: Path, content: bytes) -> None:
    """Replace the file in one step. Only the user can read it.

    Windows replaces no file that another program has open. One that stays open is written in place instead.
    """
    try:
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
            try:
                _once_free(lambda: Path(draft).replace(path))
            except OSError as error:
                if not _is_in_use(error):
                    raise
                path.write_bytes(content)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise TruehandError("failed", f"Cannot write {path}: {error.strerror}.") from error


def write_json(path: Path, document: dict[str, Any]) -> None:
    write_bytes(path, json.dumps(document, ensure_ascii=False, indent=1).encode(errors="replace"))


def read_json(path: Path, newest_format: int) -> dict[str, Any]:
    """A stored document, refused by name if it is damaged or comes from a later release."""
    try:
        document = json.loads(_once_free(path.read_bytes))
    except FileNotFoundError:
        raise TruehandError("not_found", f"{path} does not exist.") from None
    except (OSError, ValueError, RecursionError) as error:
        raise TruehandError("failed", f"{path} is damaged: {error}") from error
    if not isinstance(document, dict) or not isinstance(document.get("format"), int):
        raise TruehandError("failed", f"{path} is damaged: it has no format number.")
    if document["format"] > newest_format:
        raise TruehandError(
            "unavailable",
            f"{path} has format {document['format']}, and this Truehand reads up to {newest_format}. Upgrade it.",
        )
    return document


def _once_free(use: Callable[[], _Result]) -> _Result:
    """Tries again for a moment while Windows says that the file is in use, as by a reader or a virus scanner."""
    deadline = time.monotonic() + _IN_USE_SECONDS
    while True:
        try:
            return use()
        except OSError as error:
            if not _is_in_use(error) or time.monotonic() > deadline:
                raise
        time.sleep(_RETRY_SECONDS)


def _is_in_use(error: OSError) -> bool:
    return os.name == "nt" and isinstance(error, PermissionError)
