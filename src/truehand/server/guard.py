"""Turns a request away before any route sees it: a foreign Host or Origin, no credential, or too large a body."""

import hmac

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from truehand import limits
from truehand.server import policies
from truehand.server.dashboard.access import Access

PUBLIC_PATHS = frozenset({"/health", "/tools", "/docs", "/openapi.json"})
_SIGN_IN = "Send Authorization: Bearer <token>, from Truehand's `token` file. In a browser, use `truehand dashboard`."


class Guard:
    """Routes learn who asks from `request.state.has_token` and `request.state.is_person`."""

    def __init__(self, app: ASGIApp, *, token: str, port: int, access: Access) -> None:
        self._app = app
        self._token = token.encode()
        self._access = access
        # A page elsewhere can make its own name lead to 127.0.0.1, but cannot forge these.
        self._hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        send = _with_policies(scope["path"], send)
        if refusal := self._refusal(HTTPConnection(scope)):
            await refusal(scope, receive, send)
        elif (body := await _whole_body(receive)) is None:
            await _too_large()(scope, receive, send)
        else:
            await self._app(scope, _replaying(body, receive), send)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if host not in self._hosts:
            return refuse(403, "blocked", "The Host header must be 127.0.0.1 or localhost, with this port.")
        if origin is not None and origin.lower().removeprefix("http://") not in self._hosts:
            return refuse(403, "blocked", "Requests from another Origin are refused.")
        if (name := policies.host_name(path)) and not host.startswith(name):
            return RedirectResponse(request.url.replace(hostname=name))
        cookie = request.cookies.get(self._access.cookie_name, "")
        request.state.has_token = self._has_token(headers)
        request.state.is_person = self._access.is_person(cookie, request.query_params.get("proof", ""))
        if not (_is_public(path) or request.state.has_token or request.state.is_person):
            response = refuse(401, "denied", _SIGN_IN)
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


def _is_public(path: str) -> bool:
    """Pages and their files hold no data, and the trainer knows only its own score."""
    return path in PUBLIC_PATHS or path in ("/", "/sign-in") or path.startswith("/static/") or policies.is_trainer(path)


def _with_policies(path: str, send: Send) -> Send:
    async def send_with_policies(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in policies.headers(path).items():
                headers.setdefault(name, value)
        await send(message)

    return send_with_policies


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
