"""The doctor's checks, run for the dashboard. The server keeps the findings, so that no page can lose them."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from fastapi import APIRouter

from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.server.service import Service


def router(service: Service) -> APIRouter:
    routes = APIRouter()
    latest: dict[str, Any] = {}

    def examine(session: Session) -> None:
        try:
            for finding in _findings(session):
                latest["findings"] = [*latest["findings"], finding]
            latest["state"] = "done"
        except BaseException:
            latest["state"] = "stopped"
            raise

    @routes.get("/dashboard/doctor")
    async def progress() -> dict[str, Any] | None:
        return dict(latest) or None

    @routes.post("/dashboard/doctor")
    async def begin() -> dict[str, Any]:
        if latest.get("state") != "running":
            if service.status()["status"] != "idle":
                raise TruehandError("unavailable", "The checks move the pointer. Run them when nothing is under way.")
            latest.update(state="running", started=datetime.now(UTC).isoformat(timespec="seconds"), findings=[])
            service.start(service.session("doctor"), examine)
        return dict(latest)

    return routes


def _findings(session: Session) -> Iterator[dict[str, Any]]:
    from truehand.doctor import findings

    return map(asdict, findings.examine(session))
