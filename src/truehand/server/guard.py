"""Turns a request away before any route sees it: a foreign Host or Origin, no token, or too large a body."""

import hmac

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from truehand import limits

PUBLIC_PATHS = frozenset({"/health", "/tools", "/docs", "/openapi.json"})


class Guard:
    def __init__(self, app: ASGIApp, *, token: str, port: int) -> None:
        self._app = app
        self._token = token.encode()
        # A page elsewhere can make its own name lead to 127.0.0.1, but cannot forge these.
        self._hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
        elif refusal := self._refusal(scope):
            await refusal(scope, receive, send)
        elif (body := await _whole_body(receive)) is None:
            await _too_large()(scope, receive, send)
        else:
            await self._app(scope, _replaying(body, receive), send)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if host not in self._hosts:
            return refuse(403, "blocked", "The Host header must be 127.0.0.1 or localhost, with this port.")
        if origin is not None and origin.lower().removeprefix("http://") not in self._hosts:
            return refuse(403, "blocked", "Requests from another Origin are refused.")
        if scope["path"] not in PUBLIC_PATHS and not self._has_token(headers):
            response = refuse(401, "denied", "Send Authorization: Bearer <token>. It is in Truehand's `token` file.")
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        length = headers.get("content-length", "")
        return _too_large() if length.isdecimal() and int(length) > limits.REQUEST_BYTES else None

    def _has_token(self, headers: Headers) -> bool:
        scheme, _, offered = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(offered.strip().encode("latin-1"), self._token)


def refuse(status: int, code: str, message: str, **more: object) -> JSONResponse:
    text = message.encode(errors="replace").decode()
    return JSONResponse({"error": text, "isError": True, "code": code, **more}, status)


def _too_large() -> JSONResponse:
    return refuse(413, "bad_arguments", f"The request body is over the limit of {limits.REQUEST_BYTES >> 20} MB.")


async def _whole_body(receive: Receive) -> bytes | None:
    body = bytearray()
    while len(body) <= limits.REQUEST_BYTES:
        message = await receive()
        body += message.get("body", b"")
        if not message.get("more_body"):
            break
    return bytes(body) if len(body) <= limits.REQUEST_BYTES else None


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
