"""Run folders on disk: finding, reading and listing them. No id or image name leads outside them."""

import os
import re
import secrets
from collections.abc import Container, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from truehand import storage
from truehand.errors import TruehandError
from truehand.runs import liveness
from truehand.runs.report import FORMAT, Report

REPORT_NAME = "report.json"
TRASH_NAME = ".trash"
_ID = re.compile(r"[A-Za-z0-9][\w-]{0,63}", re.ASCII)
_IMAGE_NAME = re.compile(r"[\w-]{1,64}\.jpg", re.ASCII)


def new_id() -> str:
    """Ids sort by time, so that history is in order without opening a report."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"[:-3] + secrets.token_hex(2)


def folder_of(run_id: str, *, trashed: bool = False) -> Path:
    if not _ID.fullmatch(run_id):
        raise TruehandError("not_found", f"{run_id[:80]!r} is not a run id.")
    return _shelf(trashed) / run_id


def exists(run_id: str, *, trashed: bool = False) -> bool:
    folder = folder_of(run_id, trashed=trashed)
    return folder.is_dir() and not folder.is_symlink()


def require(run_id: str, *, trashed: bool = False) -> Path:
    """The folder of a run that is there."""
    if exists(run_id, trashed=trashed):
        return folder_of(run_id, trashed=trashed)
    if not exists(run_id, trashed=not trashed):
        raise TruehandError("not_found", f"There is no run {run_id}.")
    if trashed:
        raise TruehandError("bad_arguments", f"Run {run_id} is not in the trash. `truehand runs trash` puts it there.")
    raise TruehandError("not_found", f"Run {run_id} is in the trash. `truehand runs restore` brings it back.")


def load(run_id: str, *, trashed: bool = False) -> Report:
    folder = require(run_id, trashed=trashed)
    report = _read(folder)
    if report.status != "running" or liveness.is_alive(run_id):
        return report
    # It may have finished since it was read.
    report = _read(folder)
    if report.status != "running":
        return report
    ended = replace(report, status="interrupted", message="Its process ended before the run did.")
    return without_lost_images(ended, folder)


def image_path(folder: Path, name: str | None) -> Path | None:
    """None unless the name is that of a picture in this very folder."""
    if name is None or not _IMAGE_NAME.fullmatch(name):
        return None
    path = folder / name
    return path if path.is_file() and not path.is_symlink() else None


def without_lost_images(report: Report, folder: Path) -> Report:
    """A step is written before its picture, which a crash or a full disk can then prevent."""

    def kept(name: str | None) -> str | None:
        return name if image_path(folder, name) else None

    steps = tuple(replace(step, image=kept(step.image)) for step in report.steps)
    return replace(report, steps=steps, final_image=kept(report.final_image))


def newest_ids(*, trashed: bool = False) -> list[str]:
    try:
        # With thousands of runs, making a Path of each would take longer than reading a page of them.
        names = os.listdir(_shelf(trashed))  # noqa: PTH208
    except FileNotFoundError:
        return []
    except OSError as error:
        raise TruehandError("failed", f"Cannot list {error.filename}: {error.strerror}.") from error
    return sorted(filter(_ID.fullmatch, names), reverse=True)


def summaries(
    *, trashed: bool = False, search: str = "", before: str = "", skipped: Container[str] = ()
) -> Iterator[dict[str, Any]]:
    """Newest first, each read only when it is asked for. Each word of `search` must begin one of the summary."""
    # So that "verified" does not find "unverified". Scripts without spaces match anywhere.
    words = [
        re.compile(("(?<![a-z])" if word.isascii() else "") + re.escape(word)) for word in search.casefold().split()
    ]
    for run_id in newest_ids(trashed=trashed):
        if (before and run_id >= before) or run_id in skipped or not exists(run_id, trashed=trashed):
            continue
        try:
            summary = load(run_id, trashed=trashed).summary()
        except TruehandError as error:
            status = "newer_format" if error.code == "unavailable" else "damaged"
            summary = Report(id=run_id, task="", message=error.message).summary() | {"status": status}
        text = " ".join(summary[name] for name in ("id", "task", "status", "message", "pipeline")).casefold()
        if all(word.search(text) for word in words):
            yield summary


def parse(document: object) -> Report:
    return _adapter().validate_python(document)


def _shelf(trashed: bool) -> Path:
    runs = storage.home() / "runs"
    return runs / TRASH_NAME if trashed else runs


def _read(folder: Path) -> Report:
    path = folder / REPORT_NAME
    try:
        # A folder that was copied under another name is the run of that name.
        return parse(storage.read_json(path, FORMAT) | {"id": folder.name})
    except ValidationError as error:
        fault = error.errors()[0]
        raise TruehandError(
            "failed", f"{path} is damaged: {'.'.join(map(str, fault['loc']))}: {fault['msg']}"
        ) from None


@cache
def _adapter() -> TypeAdapter[Report]:
    return TypeAdapter(Report)
