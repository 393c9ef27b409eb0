"""Run folders on disk."""

import re
import secrets
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from truehand import storage
from truehand.errors import TruehandError
from truehand.runs.report import FORMAT, Report

REPORT_NAME = "report.json"
_ID = re.compile(r"[A-Za-z0-9][\w-]{0,63}", re.ASCII)


def new_id() -> str:
    """Ids sort by time, so that history is in order without opening a report."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"[:-3] + secrets.token_hex(2)


def folder_of(run_id: str) -> Path:
    if not _ID.fullmatch(run_id):
        raise TruehandError("not_found", f"{run_id[:80]!r} is not a run id.")
    return storage.home() / "runs" / run_id


def liveness_lock(folder: Path) -> FileLock:
    """Held by a run's process. The system lets go of it however that process ends."""
    return FileLock(folder / ".running", thread_local=False)


def load(run_id: str) -> Report:
    folder = folder_of(run_id)
    if not folder.is_dir():
        raise TruehandError("not_found", f"There is no run {run_id}.")
    report = _read(folder)
    if report.status != "running":
        return report
    try:
        with liveness_lock(folder).acquire(blocking=False):
            # It may have finished since it was read.
            report = _read(folder)
    except Timeout:
        return report
    if report.status == "running":
        return replace(report, status="interrupted", message="Its process ended before the run did.")
    return report


def newest_ids() -> list[str]:
    runs = storage.home() / "runs"
    return sorted((path.name for path in runs.glob("*") if _ID.fullmatch(path.name)), reverse=True)


def parse(document: object) -> Report:
    return _adapter().validate_python(document)


def _read(folder: Path) -> Report:
    path = folder / REPORT_NAME
    try:
        return parse(storage.read_json(path, FORMAT))
    except ValidationError as error:
        fault = error.errors()[0]
        raise TruehandError(
            "failed", f"{path} is damaged: {'.'.join(map(str, fault['loc']))}: {fault['msg']}"
        ) from None


@cache
def _adapter() -> TypeAdapter[Report]:
    return TypeAdapter(Report)
