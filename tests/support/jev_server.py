"""A stand-in for JEV on loopback, which refuses what the documented service refuses.

    with JevServer({"action": pick("click"), "target": box(0.1, 0.1, 0.2, 0.2)}, {"action": pick("done")}) as jev:
        ...  # TYPESAFE_BASE_URL is jev.url, and TYPESAFE_API_KEY is KEY

A reply gives answers by question, or is a function from the `Request` to that, or an HTTP status. A question that it
leaves out is answered all the same, as JEV does: with the first option, yes, or a box in the middle.
"""

import email.parser
import email.policy
import io
import json
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import PIL.Image

KEY = "ts-test-key"
LEFT_OUT = object()


class Refusal(Exception):
    pass


@dataclass
class Request:
    state: dict
    questions: dict
    images: list

    def options(self, question):
        return self.questions[question]["criteria"]


def pick(wanted, probability=0.95):
    """The option with this label, or else the first whose description has these words."""

    def answer(question):
        options = question["criteria"]
        described = (label for label, description in options.items() if wanted in (description or ""))
        label = wanted if wanted in options else next(described, wanted)
        chance = 1 / len(options)
        chances = dict.fromkeys(options, (1 - probability) / (len(options) - 1)) | {label: probability}
        confidence = (probability - chance) / (1 - chance)
        return {"type": "choice", "choice": label, "probabilities": chances, "confidence": confidence}

    return answer


def noul(probability):
    return {"type": "noul", "noul": probability}


def box(left, top, right, bottom, confidence=0.95):
    return {
        "type": "box",
        "box": {"left": left, "top": top, "right": right, "bottom": bottom},
        "confidence": confidence,
    }


class JevServer:
    def __init__(self, *script, has_box=True, takes_images=True, most_options=255):
        self.script = deque(script)
        self.has_box, self.takes_images, self.most_options = has_box, takes_images, most_options
        self.requests = []
        self.refusals = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.jev = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def respond(self, path, headers, raw):
        if path != "/v1/systemone":
            return 404, {"detail": "no such route"}
        if headers["Authorization"] != f"Bearer {KEY}":
            return 401, {"detail": f"{headers['Authorization']} is not valid"}
        try:
            request = self._checked(headers, raw)
        except Refusal as refusal:
            self.refusals.append(str(refusal))
            return 422, {"detail": str(refusal)}
        self.requests.append(request)
        reply = self.script.popleft() if self.script else 404
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, int):
            return reply, {"detail": "scripted failure"}
        answers = {}
        for name, question in request.questions.items():
            answer = reply[name] if name in reply else _default(question)
            if answer is not LEFT_OUT:
                answers[name] = answer(question) if callable(answer) else answer
        return 200, {"model": "jev-1.14", "answers": answers, "usage": {"input_tokens": 1000, "output_tokens": 0}}

    def _checked(self, headers, raw):
        parts = _parts(headers["Content-Type"], raw)
        body = json.loads(parts.pop("request"))
        assets = body.get("assets", {})
        _require(set(body) - {"assets"} == {"model", "state", "questions"}, "unknown or missing field")
        _require(self.takes_images or not assets, "images are not supported")
        _require(not assets or headers["TypeSafe-Danger-Zone-Images"] == "true", "the danger zone is not enabled")
        _require(sorted(asset["part"] for asset in assets.values()) == sorted(parts), "a part is not claimed once")
        _require(all(name in json.dumps([body["state"], body["questions"]]) for name in assets), "unused asset")
        images = [PIL.Image.open(io.BytesIO(data)) for data in parts.values()]
        _require(all(280 <= side <= 1568 for image in images for side in image.size), "a side is out of range")
        for question in body["questions"].values():
            if question["type"] == "box":
                _require(self.has_box and images, "type box is not supported")
            if question["type"] == "choice":
                _require(1 <= len(question["criteria"]) <= self.most_options, f"at most {self.most_options} options")
        return Request(body["state"], body["questions"], images)


def _require(condition, complaint):
    if not condition:
        raise Refusal(complaint)


def _parts(content_type, raw):
    if not content_type.startswith("multipart/form-data"):
        return {"request": raw}
    parser = email.parser.BytesParser(policy=email.policy.HTTP)
    message = parser.parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + raw)
    return {
        part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
        for part in message.iter_parts()
    }


def _default(question):
    if question["type"] == "choice":
        return pick(next(iter(question["criteria"])))
    return noul(0.95) if question["type"] == "noul" else box(0.4, 0.4, 0.6, 0.6)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        status, body = self.server.jev.respond(self.path, self.headers, raw)
        content = json.dumps(body).encode()
        try:
            self.send_response(status)
            for name, value in {"Content-Length": len(content), "Retry-After": "0.01"}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)
        except ConnectionError:
            pass  # A client that was stopped has hung up.

    def log_message(self, *arguments):
        pass
