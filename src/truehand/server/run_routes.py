"""Routes for run reports: history, pictures, the trash, export, and following a run as it goes."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from truehand.errors import TruehandError
from truehand.runs import liveness, store
from truehand.runs import trash as trash_can
from truehand.runs.report import Report
from truehand.server.dashboard import export
from truehand.server.service import Service

PAGE = 50
_PAINTING_SECONDS = 3.0
# Nothing announces a pause, the start of a tool call or the server's end.
_UNANNOUNCED_SECONDS = 0.25


def router(service: Service) -> APIRouter:
    routes = APIRouter()

    @routes.get("/runs")
    def history(
        search: str = "", before: str = "", limit: Annotated[int, Query(ge=1, le=1000)] = PAGE, trash: bool = False
    ) -> Response:
        """Summaries, newest first. For the next page, give the last one's id as `before`."""
        return as_json(list(islice(store.summaries(trashed=trash, search=search, before=before), limit)))

    @routes.get("/runs/{run_id}")
    def report(run_id: str, trash: bool = False) -> Response:
        latest = _latest(service)
        # After a full disk, only memory knows how the run ended.
        is_latest = latest and latest.id == run_id and store.exists(run_id, trashed=trash)
        return as_json(asdict(latest if latest and is_latest else store.load(run_id, trashed=trash)))

    @routes.get("/runs/{run_id}/images/{name}", response_class=Response)
    def image(run_id: str, name: str, trash: bool = False) -> Response:
        folder, deadline = store.require(run_id, trashed=trash), time.monotonic() + _PAINTING_SECONDS
        # A step is announced while its picture is still being encoded.
        while not store.image_path(folder, name) and liveness.is_alive(run_id) and time.monotonic() < deadline:
            time.sleep(0.01)
        if (path := store.image_path(folder, name)) is None:
            raise TruehandError("not_found", f"Run {run_id} has no picture {name[:80]!r}.")
        return Response(path.read_bytes(), media_type="image/jpeg")

    @routes.get("/runs/{run_id}/export", response_class=Response)
    def exported(run_id: str) -> Response:
        """The report as one self-contained HTML file."""
        page = export.as_html(run_id)
        headers = {"Content-Disposition": f'attachment; filename="truehand-{run_id}.html"'}
        return Response(page, media_type="text/html", headers=headers)

    @routes.post("/runs/{run_id}/trash")
    def trash(run_id: str) -> dict[str, str]:
        trash_can.put(run_id)
        return {"trashed": run_id}

    @routes.post("/runs/{run_id}/restore")
    def restore(run_id: str) -> dict[str, str]:
        trash_can.restore(run_id)
        return {"restored": run_id}

    @routes.delete("/runs/{run_id}")
    def delete(run_id: str) -> dict[str, str]:
        """Erase a run that is in the trash, for good."""
        trash_can.erase(run_id)
        return {"deleted": run_id}

    @routes.get("/events", response_class=EventSourceResponse)
    async def events() -> AsyncIterator[ServerSentEvent]:
        """`run` when one begins or ends, `step` for each of its steps, and `status` whenever `/status` changes."""
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(changed.set)

        service.listeners.add(wake)
        try:
            told_report, told_status = None, None
            while not service.machine.halted.is_set():
                changed.clear()
                report, status = _latest(service), service.status()
                for event in _news(told_report, report) if report else ():
                    yield event
                if status != told_status:
                    yield _event("status", status)
                told_report, told_status = report, status
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _UNANNOUNCED_SECONDS)
        finally:
            service.listeners.discard(wake)

    return routes


def as_json(value: Any) -> Response:
    """Escaped to ASCII, since stored text may hold half of a surrogate pair."""
    return Response(json.dumps(value), media_type="application/json")


def _latest(service: Service) -> Report | None:
    run = service.runner and service.runner.latest
    return run.report if run else None


def _news(told: Report | None, report: Report) -> Iterator[ServerSentEvent]:
    if told is None or told.id != report.id:
        told = Report(id=report.id, task=report.task, started=report.started, pipeline=report.pipeline)
        yield _event("run", told.summary())
    for index, step in enumerate(report.steps):
        # An earlier step comes again if a text in it has since proved to be a password.
        if (step,) != told.steps[index : index + 1]:
            yield _event("step", {"run": report.id} | asdict(step))
    if report.status != told.status:
        yield _event("run", report.summary())


def _event(name: str, data: dict[str, Any]) -> ServerSentEvent:
    return ServerSentEvent(event=name, raw_data=json.dumps(data))
