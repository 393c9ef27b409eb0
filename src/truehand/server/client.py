"""Talks to a running server, for the command line."""

import hmac
import http.client
import json
import secrets
import socket
from contextlib import closing
from typing import Any

from truehand.errors import TruehandError
from truehand.server import token
from truehand.settings import Settings


class ServerClient:
    def __init__(self, settings: Settings) -> None:
        self.port = settings.port
        self._token = token.load(settings)

    def is_running(self) -> bool:
        """Raises if something else has the port: the token goes only to a server that proves it knows it."""
        challenge = secrets.token_hex(16)
        try:
            _, health = self._exchange("GET", f"/health?challenge={challenge}", None, {}, timeout=5)
        except ConnectionRefusedError:
            return False
        except (OSError, ValueError, http.client.HTTPException):
            health = None
        proof = str(health.get("proof")) if isinstance(health, dict) else ""
        if not hmac.compare_digest(proof.encode(), token.proof(self._token, self.port, challenge).encode()):
            raise TruehandError(
                "unavailable",
                f"Port {self.port} belongs to another program, or to a Truehand with another token. "
                "It was left alone; check --port and TRUEHAND_TOKEN.",
            )
        return True

    def require_same_desktop(self, settings: Settings) -> None:
        """Somebody who asked for a virtual desktop or a sandbox must not find their own being operated."""
        status = self.request("GET", "/status") if settings.virtual else {}
        if settings.sandbox and (theirs := status.get("sandbox")) != settings.sandbox_summary:
            has = f"another: {json.dumps(theirs, ensure_ascii=False)}" if theirs else "none"
            raise TruehandError(
                "bad_arguments",
                f"A sandbox was asked for, but the server on port {self.port} has {has}. Use another --port.",
            )
        if settings.virtual and not status["virtual"]:
            raise TruehandError(
                "bad_arguments", f"--virtual was given, but the server on port {self.port} operates the real desktop."
            )

    def is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def require_running(self) -> None:
        if not self.is_running():
            raise TruehandError("unavailable", f"No server is running on port {self.port}. Use `truehand start`.")

    def request(self, method: str, path: str, body: object = None) -> Any:
        """The answer's JSON. A refusal raises, unless it is a tool's own result."""
        try:
            status, answer = self._exchange(method, path, body, {"Authorization": f"Bearer {self._token}"}, None)
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise TruehandError("unavailable", f"The server on port {self.port} stopped answering: {error}") from None
        if status >= 400 and "tool" not in answer:
            raise TruehandError(answer.get("code", "failed"), answer.get("error", f"HTTP {status}"))
        return answer

    def _exchange(self, method: str, path: str, body: object, headers: dict[str, str], timeout: float | None) -> Any:
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=timeout)) as connection:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, json.loads(response.read())
