"""Where Truehand keeps its state, and how a file is replaced without ever being seen half written."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

import platformdirs

from truehand.errors import TruehandError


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
    """Replace the file in one step. Only the user can read it."""
    try:
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise TruehandError("failed", f"Cannot write {path}: {error.strerror}.") from error


def write_json(path: Path, document: dict[str, Any]) -> None:
    write_bytes(path, json.dumps(document, ensure_ascii=False, indent=1).encode(errors="replace"))


def read_json(path: Path, newest_format: int) -> dict[str, Any]:
    """A stored document, refused by name if it is damaged or comes from a later release."""
    try:
        document = json.loads(path.read_bytes())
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
