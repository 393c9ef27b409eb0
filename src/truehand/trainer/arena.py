"""Serves the arena. The page lays out and judges the game; the server only keeps what the page last said."""

import socket
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import resources

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import JSONResponse
from pydantic import ValidationError

from truehand.errors import Code
from truehand.trainer.state import State

_FILES = {
    "": ("index.html", "text/html"),
    "arena.css": ("arena.css", "text/css"),
    "arena.js": ("arena.js", "text/javascript"),
    "rounds.js": ("rounds.js", "text/javascript"),
}
_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
_MOST_BYTES = 512 * 1024


@dataclass(slots=True)
class Board:
    state: State = field(default_factory=State)


def routes(board: Board | None = None) -> APIRouter:
    """Every address in the page is relative, so these work under any prefix."""
    kept = board or Board()
    router = APIRouter(include_in_schema=False)
    for path, (name, media_type) in _FILES.items():
        router.get(f"/{path}")(_file(name, media_type))

    @router.get("/getTrainerState")
    async def state() -> State:
        return kept.state

    @router.put("/state")
    async def tell(request: Request) -> Response:
        body = bytearray()
        async for part in request.stream():
            body += part
            if len(body) > _MOST_BYTES:
                return _refusal(413, "bad_arguments", f"The state is over the limit of {_MOST_BYTES >> 10} KB.")
        try:
            kept.state = State.model_validate_json(body)
        except ValidationError:
            return _refusal(400, "bad_arguments", "That is not the arena's state. Only its page sends this.")
        return Response(status_code=204)

    return router


def server(port: int, board: Board | None = None) -> uvicorn.Server:
    """The arena by itself, for a socket on loopback."""
    # Set for some other program, OpenTelemetry's variables would have our requests reported too.
    app = FastAPI(
        openapi_url=None, telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False}
    )
    app.include_router(routes(board))
    hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        host = request.headers.get("host", "").lower()
        if host not in hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal(403, "blocked", "The Host, and any Origin, must be 127.0.0.1 or localhost with this port.")
        return await answer(request)

    return uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=1))


@contextmanager
def served(board: Board) -> Iterator[str]:
    """The arena's address, on a free port, for as long as the body runs."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        running = server(port, board)
        thread = threading.Thread(target=running.run, args=([listener],), name="truehand-arena", daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{port}/"
        finally:
            running.should_exit = True
            thread.join()


def _file(name: str, media_type: str) -> Callable[[], Response]:
    def send() -> Response:
        content = (resources.files(__package__) / "static" / name).read_bytes()
        return Response(content, media_type=media_type, headers={"Content-Security-Policy": _POLICY})

    return send


def _refusal(status: int, code: Code, message: str) -> Response:
    return JSONResponse({"error": message, "isError": True, "code": code}, status)
