"""A scripted model on loopback, which speaks each vendor's protocol. Every reply is validated by that vendor's SDK.

    with ModelServer(call("smart_click", target="Save"), call("done", summary="Saved.")) as server:
        run(task, desktop=desktop, base_url=server.url, model="scripted")

A reply is text, a `call`, a list of those, a dict (sent as JSON text), a `Failure`, `HANG`, or a function from the
`Request` to one of them. `script` answers in order and `otherwise` after that. `answers`, if given, answers the
requests that offer no tools (those of `Chat.ask`), which then leave the script alone. A request that the real service
would refuse, by `model_rules`, is refused and kept in `refused`.
"""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import model_protocols, model_rules
from tests.support.model_protocols import Call

HANG = object()


def call(tool, /, **args):
    return Call(tool, args)


@dataclass
class Failure:
    status: int
    message: str = "scripted failure"
    headers: dict = field(default_factory=lambda: {"Retry-After": "0.01"})
    code: str | None = None


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    size: int

    @property
    def strings(self):
        return list(_strings(self.body))

    @property
    def text(self):
        """All that the model is told, but for the tools and the images."""
        told = {name: value for name, value in self.body.items() if name != "tools"}
        return "\n".join(text for text in _strings(told) if not _is_image(text))

    @property
    def latest(self):
        """What it is told since its own last reply, in the OpenAI chat protocol."""
        messages = self.body["messages"]
        start = max((n for n, message in enumerate(messages) if message["role"] == "assistant"), default=0)
        return "\n".join(text for text in _strings(messages[start + 1 :]) if not _is_image(text))

    @property
    def images(self):
        """Each in base64."""
        return [text.rpartition(",")[2] for text in _strings(self.body) if _is_image(text)]

    @property
    def tools(self):
        """Their schemas by name, in the OpenAI chat protocol."""
        return {tool["function"]["name"]: tool["function"]["parameters"] for tool in self.body.get("tools", [])}


class ModelServer:
    def __init__(self, *script, otherwise=None, answers=None, listings=None, rules=()):
        self.script = deque(script)
        self.otherwise = Failure(400, "the script has run out") if otherwise is None else otherwise
        self.answers = answers
        self.listings = {"/v1/models": {"data": [{"id": "scripted"}]}} | (listings or {})
        """Fixed JSON by path, or a function of the body that gives it."""
        self.rules = rules
        self.requests, self.refused = [], []
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.root = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.root}/v1"

    @property
    def turns(self):
        """The requests that offered tools."""
        return [request for request in self.requests if request.body.get("tools")]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def respond(self, request):
        """The status, the headers and the body."""
        if (listing := self.listings.get(request.path)) is not None:
            listing = listing(request.body) if callable(listing) else listing
            return _failed(listing) if isinstance(listing, Failure) else (200, {}, listing)
        write = model_protocols.writer_for(request.path)
        if write is None:
            return _failed(Failure(404, "no such route"))
        for rule in (*model_rules.of_protocol(request.path), *self.rules):
            if refusal := rule(request):
                self.refused.append(request)
                return _failed(Failure(*refusal))
        self.requests.append(request)
        if self.answers is not None and not request.body.get("tools"):
            reply = self.answers
        else:
            reply = self.script.popleft() if self.script else self.otherwise
        reply = reply(request) if callable(reply) else reply
        if reply is HANG:
            self._closing.wait()
            reply = Failure(503)
        if isinstance(reply, Failure):
            return _failed(reply)
        parts = reply if isinstance(reply, list) else [json.dumps(reply) if isinstance(reply, dict) else reply]
        return 200, {}, write(request, parts, f"r{len(self.requests)}")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path.partition("?")[0], headers, json.loads(raw or "{}"), len(raw))
        status, extra, body = self.server.model.respond(request)
        kind, content = "application/json", json.dumps(body)
        if status == 200 and request.body.get("stream"):
            kind, content = "text/event-stream", model_protocols.anthropic_stream(body)
        try:
            self.send_response(status)
            for name, value in {"Content-Type": kind, "Content-Length": len(content), **extra}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content.encode())
        except ConnectionError:
            pass  # A client that was stopped has hung up.

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


def _failed(failure):
    error = {"code": failure.code or failure.status, "message": failure.message}
    return failure.status, failure.headers, {"error": error}


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _is_image(text):
    return text.startswith(("data:image/", "/9j/", "_9j_", "iVBOR"))
