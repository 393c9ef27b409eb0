"""The HTTP server: its routes behind one guard, on loopback only."""

import os
import socket
from collections.abc import Callable
from importlib.metadata import version
from types import FrameType
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.openapi.utils import get_openapi
from fastapi.responses import JSONResponse
from starlette.routing import Route

from truehand import trainer
from truehand.errors import TruehandError
from truehand.server import policies, run_routes, task_routes, token, tool_routes
from truehand.server.dashboard import routes as dashboard_routes
from truehand.server.dashboard.access import Access
from truehand.server.guard import PUBLIC_PATHS, Guard, refuse
from truehand.server.mcp_route import McpRoute
from truehand.server.service import Service


def build(service: Service, shut_down: Callable[[], None]) -> FastAPI:
    secret = token.load(service.settings)
    access = Access(service.settings.port)
    mcp = McpRoute(service)
    app = FastAPI(
        lifespan=mcp.running,
        docs_url=None,
        redoc_url=None,
        openapi_url=None,
        # Set for some other program, OpenTelemetry's variables would have our requests reported too.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.add_middleware(Guard, token=secret, port=service.settings.port, access=access)
    app.include_router(tool_routes.router(service, secret))
    app.include_router(run_routes.router(service))
    app.include_router(task_routes.router(service, shut_down))
    app.include_router(dashboard_routes.router(service, access))
    app.include_router(trainer.routes(), prefix=policies.TRAINER_PATH)
    app.router.routes.append(Route("/mcp", mcp))

    @app.get("/openapi.json", include_in_schema=False)
    def openapi() -> dict[str, Any]:
        spec = get_openapi(title="Truehand", version=version("truehand"), routes=app.routes)
        spec["paths"] |= tool_routes.openapi_paths(service)
        for path in PUBLIC_PATHS & spec["paths"].keys():
            spec["paths"][path]["get"]["security"] = []
        spec.setdefault("components", {})["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        return spec | {"security": [{"token": []}]}

    @app.exception_handler(TruehandError)
    async def coded(_: Request, error: TruehandError) -> JSONResponse:
        return refuse(404 if error.code == "not_found" else 400, error.code, error.message)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        return refuse(400, "bad_arguments", f"{fault['loc'][-1]}: {fault['msg']}.")

    return app


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise TruehandError(
            "unavailable",
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. "
            "If Truehand has it, `truehand status` says so; otherwise choose another with --port.",
        ) from None
    # asyncio leaves Nagle's algorithm on for a socket made this way, which holds each answer's body back for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(service: Service, listener: socket.socket) -> None:
    """Until `/stop` or a signal."""

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            # Uvicorn would first wait for the request that is typing.
            service.machine.halted.set()
            super().handle_exit(sig, frame)

    def shut_down() -> None:
        service.machine.halted.set()
        server.should_exit = True

    app = build(service, shut_down)
    # Paths and queries may hold secrets, so there is no access log.
    server = Server(uvicorn.Config(app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=1))
    server.run([listener])
