"""The page, its files, signing in, and what only the dashboard asks for. None of it is public API."""

import time
import zlib
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from truehand import storage
from truehand.errors import TruehandError
from truehand.runs.store import TRASH_NAME
from truehand.safety import audit
from truehand.server.dashboard import examination, jobs, remote, skills
from truehand.server.dashboard.about import about
from truehand.server.dashboard.access import COOKIE_SECONDS, Access
from truehand.server.dashboard.pictures import Pictures, Question
from truehand.server.run_routes import as_json
from truehand.server.service import Service

STATIC = Path(__file__).parent / "static"
# Not by `mimetypes`: on Windows any program may have changed what it says of a script.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_AUDIT_ENTRIES = 500


def router(service: Service, access: Access) -> APIRouter:
    routes = APIRouter(include_in_schema=False)
    session = service.session("dashboard").with_client(is_person=True)
    pictures = Pictures(service, session)
    for part in (remote.router(service, session), examination.router(service), skills.router(), jobs.router()):
        routes.include_router(part)
    files = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in _TYPES}

    @routes.get("/")
    def page(request: Request) -> Response:
        # The page is the same for all, and itself says how to sign in.
        is_known = request.state.has_token or access.knows(request.cookies.get(access.cookie_name, ""))
        return HTMLResponse((STATIC / "index.html").read_bytes(), 200 if is_known else 401)

    @routes.get("/static/{name:path}")
    def static(name: str) -> Response:
        if name not in files:
            raise TruehandError("not_found", "The dashboard has no such file.")
        return Response(files[name].read_bytes(), media_type=_TYPES[files[name].suffix])

    @routes.get("/sign-in")
    async def sign_in(code: str = "") -> Response:
        cookie = access.redeem(code)
        if cookie is None:
            return RedirectResponse("/#link-spent", 303)
        response = RedirectResponse(f"/#proof={access.proof(cookie)}", 303)
        response.set_cookie(access.cookie_name, cookie, COOKIE_SECONDS, httponly=True, samesite="strict")
        return response

    @routes.get("/dashboard/about")
    def about_server() -> dict[str, Any]:
        return about(service)

    @routes.get("/dashboard/screen")
    def screen(request: Request, monitor: Annotated[int, Query(ge=0)] = 0, seen: str = "") -> Response:
        if service.machine.takeover.is_held:
            remote.require_person(request)
        picture, monitors, windows = pictures.live(monitor)
        headers = {"X-Frame": f"{zlib.crc32(picture.data):x}", "X-Monitors": str(monitors), "X-Windows": str(windows)}
        if seen == headers["X-Frame"]:
            return Response(status_code=204, headers=headers)
        return Response(picture.data, media_type=picture.mime_type, headers=headers)

    def question(approval_id: str) -> Question:
        if (asked := pictures.question()) is None or asked.id != approval_id:
            raise TruehandError("not_found", "No such approval is pending.")
        return asked

    @routes.get("/dashboard/approvals/{approval_id}")
    def approval(approval_id: str) -> dict[str, Any]:
        return {"secondsLeft": question(approval_id).deadline - time.monotonic()}

    @routes.get("/dashboard/approvals/{approval_id}/picture")
    def approval_picture(approval_id: str) -> Response:
        if (picture := question(approval_id).picture) is None:
            raise TruehandError("not_found", "The screen could not be seen when this was asked.")
        return Response(picture.data, media_type=picture.mime_type)

    @routes.get("/dashboard/audit")
    def audit_log() -> Response:
        return as_json(audit.latest(_AUDIT_ENTRIES))

    @routes.get("/dashboard/runs-stamp")
    def runs_stamp() -> dict[str, str]:
        """It changes when a run comes, goes or moves. A page that polls this need not read every report."""
        runs = storage.home() / "runs"
        return {"stamp": str([folder.stat().st_mtime_ns for folder in (runs, runs / TRASH_NAME) if folder.is_dir()])}

    return routes
