"""The history with each `repeat` job as one entry, and a job's rows."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from truehand.errors import TruehandError
from truehand.runs import jobs, store, trash
from truehand.runs.ledger import Entry
from truehand.server.run_routes import PAGE, as_json

_Limit = Annotated[int, Query(ge=1, le=1000)]
_WORST_FIRST = ("failed", "interrupted", "stopped", "needs_approval", "unsure", "unverified", "pending", "verified")


def router() -> APIRouter:
    routes = APIRouter(prefix="/dashboard")

    @routes.get("/history")
    def history(before: str = "", limit: _Limit = PAGE) -> Response:
        """As `/runs`. A job has the id of its newest run, and may come again on a later page."""
        return as_json(list(islice(_history(before), limit)))

    @routes.get("/jobs/{job_id}")
    def job(job_id: str) -> Response:
        record = jobs.load(job_id)
        return as_json(_summary(record, jobs.progress(record)))

    @routes.get("/jobs/{job_id}/rows")
    def rows(job_id: str, before: int = -1, limit: _Limit = PAGE) -> Response:
        """In the file's order, after the setup, which is row 0. `before` is the last row of the page before."""
        progress = jobs.progress(jobs.load(job_id))
        entries = ({0: progress.setup} if progress.setup else {}) | progress.rows
        return as_json(list(islice((_row(n, entry) for n, entry in entries.items() if n > before), limit)))

    @routes.post("/jobs/{job_id}/trash")
    def throw_away(job_id: str) -> dict[str, list[str]]:
        """Its reports only. The progress stays, so that no row is entered twice."""
        if jobs.progress(jobs.load(job_id)).is_running:
            raise TruehandError("unavailable", "This job is under way. Stop it, or wait for it to end.")
        ids = [summary["id"] for summary in store.summaries() if summary.get("job") == job_id]
        for run_id in ids:
            trash.put(run_id)
        return {"trashed": ids}

    return routes


def _history(before: str) -> Iterator[dict[str, Any]]:
    listed: set[str] = set()
    # A job may have thousands of reports, none of which need be read once its ledger has named them.
    folded: set[str] = set()
    for summary in store.summaries(before=before, skipped=folded):
        job_id = summary.get("job", "")
        if job_id in listed:
            continue
        with suppress(TruehandError):  # Without its job, a row is a run like any other.
            record = jobs.load(job_id)
            progress = jobs.progress(record)
            listed.add(job_id)
            folded.update(entry.run for entry in progress.rows.values() if entry and entry.run)
            summary = _summary(record, progress) | {"id": summary["id"]}
        yield summary


def _summary(record: jobs.JobRecord, progress: jobs.Progress) -> dict[str, Any]:
    counts = Counter[str](entry.status if entry else "pending" for entry in progress.rows.values())
    seen = set(counts)
    if progress.setup and progress.setup.status not in ("verified", "unverified"):
        seen.add(progress.setup.status)
    status = "running" if progress.is_running else next((each for each in _WORST_FIRST if each in seen), "failed")
    about = {"job": record.id, "task": record.task, "file": record.file, "started": record.started}
    return about | {"status": status, "counts": dict(counts.most_common()), "total": len(record.rows)}


def _row(number: int, entry: Entry | None) -> dict[str, Any]:
    row = {"id": "", "row": number, "task": "", "status": entry.status if entry else "pending", "message": ""}
    if entry is None or entry.run is None:
        return row
    try:
        return store.load(entry.run).summary() | {"row": number, "status": entry.status}
    except TruehandError:
        return row | {"message": "Its report is in the trash, or gone."}
