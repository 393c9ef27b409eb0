"""Routes that start, follow, approve and stop a task."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse
from pydantic import StrictBool
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool

from truehand.agent.loop import Options
from truehand.agent.runner import Busy
from truehand.desktop.conditions import Check
from truehand.errors import TruehandError
from truehand.runs import store
from truehand.safety import consent
from truehand.server import bodies
from truehand.server.guard import refuse
from truehand.server.service import Service
from truehand.settings import Pipeline, Pointer, Verify
from truehand.tools.schemas import Arguments, flat_schema

_RECENT_RUNS = 50


class TaskBody(Arguments):
    task: str
    expect: list[str] | None = None
    dry_run: bool = False
    step: bool = False
    pipeline: Pipeline | None = None
    pointer: Pointer | None = None
    verify: Verify | None = None
    max_steps: int | None = None
    max_seconds: float | None = None
    max_cost: float | None = None
    keep_tabs: bool | None = None


class ConfirmBody(Arguments):
    approved: StrictBool
    id: str | None = None
    """If given, the answer counts only for that question."""


def router(service: Service, shut_down: Callable[[], None]) -> APIRouter:
    routes = APIRouter()

    @routes.post("/task", openapi_extra=bodies.declared(flat_schema(TaskBody)))
    async def task(request: Request) -> JSONResponse:
        body = await bodies.read(request, TaskBody)
        if service.runner is None:
            raise TruehandError("unavailable", "This server has no agent. Use `truehand start` instead of `serve`.")
        if not service.settings.accept:
            consent.require()
        options = Options(expect=tuple(map(Check.parse, body.expect or ())), dry_run=body.dry_run, step=body.step)
        chosen = service.settings.overridden(**body.model_dump(exclude={"task", "expect", "dry_run", "step"}))
        session = service.session("run").with_client(settings=chosen)
        try:
            run_id = await run_in_threadpool(service.runner.submit, body.task, session, options)
        except Busy as busy:
            return refuse(409, busy.code, busy.message, **busy.data)
        return JSONResponse({"accepted": True, "task": body.task, "id": run_id})

    @routes.get("/status")
    async def status() -> dict[str, Any]:
        return service.status()

    @routes.post("/confirm", openapi_extra=bodies.declared(flat_schema(ConfirmBody)))
    async def confirm(request: Request) -> JSONResponse:
        body = await bodies.read(request, ConfirmBody)
        pending = service.pending
        if pending is None or body.id not in (None, pending.id):
            return refuse(404, "not_found", "No such approval is pending.")
        # Whoever holds the token may be the very model that asked.
        if body.approved and pending.origin != "run" and not getattr(request.state, "is_person", False):
            return refuse(403, "denied", "A tool call's own request needs the dashboard or the server's terminal.")
        pending.settle(body.approved)
        return JSONResponse({"approved": body.approved})

    @routes.post("/abort")
    async def abort() -> dict[str, bool]:
        return {"aborted": service.abort()}

    @routes.post("/stop")
    async def stop() -> JSONResponse:
        service.abort()
        return JSONResponse({"stopped": True}, background=BackgroundTask(shut_down))

    @routes.get("/task-logs")
    def task_logs() -> list[dict[str, Any]]:
        summaries = []
        for run_id in store.newest_ids()[:_RECENT_RUNS]:
            with suppress(TruehandError):
                summaries.append(store.load(run_id).summary())
        return summaries

    @routes.get("/task-logs/current")
    async def current_steps() -> list[dict[str, Any]]:
        run = service.runner and service.runner.latest
        return [asdict(step) for step in run.report.steps] if run else []

    return routes
