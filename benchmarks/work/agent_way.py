"""The way `agent`: `truehand run`, whose model is an OpenAI-compatible endpoint that asks the players."""

import itertools
import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from benchmarks.work import conversation
from benchmarks.work.conversation import Call, Message, Request
from benchmarks.work.tool_ways import Ask

_NO_TIME_LIMIT = 86_400
_KEEP_ALIVE_SECONDS = 5


def role_of(request: Request) -> str:
    """The verifier asks for one JSON object, and offers no tools."""
    return "player" if request.get("tools") else "judge"


def run(task: str, environ: dict[str, str], ask: Ask, most_turns: int, flags: list[str]) -> dict[str, Any]:
    with _Endpoint(ask, most_turns) as endpoint:
        threading.Thread(target=endpoint.serve_forever, daemon=True).start()
        model = ["--base-url", f"http://127.0.0.1:{endpoint.server_port}/v1", "--model", "player"]
        command = [sys.executable, "-m", "truehand", "run", "--json", "--max-seconds", str(_NO_TIME_LIMIT), *model]
        ran = subprocess.run([*command, *flags, task], env=environ, stdout=subprocess.PIPE, text=True)
        seconds = endpoint.working_seconds()
        endpoint.shutdown()
    report = json.loads(ran.stdout)
    verdict = report.get("verdict") or {}
    return {
        "ending": report["status"],
        "verdict": verdict.get("status"),
        "basis": verdict.get("basis"),
        "message": report["message"],
        "tool_seconds": round(seconds, 1),
        "unseen": [],
    }


class _Endpoint(ThreadingHTTPServer):
    def __init__(self, ask: Ask, most_turns: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self._ask, self._most_turns, self._turns = ask, most_turns, itertools.count(1)
        self._waits: list[tuple[float, float]] = []

    def answer(self, request: Request) -> Message:
        role, began = role_of(request), time.monotonic()
        if role == "player" and next(self._turns) > self._most_turns:
            return conversation.reply([Call("give_up", {"reason": "Out of turns."})])
        reply = self._ask(role, request) or conversation.reply([], "There is no judge.")
        self._waits.append((began, time.monotonic()))
        return reply

    def working_seconds(self) -> float:
        """Since the first request, the time in which no player was being waited for."""
        waits = sorted(self._waits)
        seconds, until = 0.0, waits[0][0] if waits else time.monotonic()
        for began, ended in [*waits, (time.monotonic(), 0)]:
            seconds += max(began - until, 0)
            until = max(until, ended)
        return seconds


class _Handler(BaseHTTPRequestHandler):
    server: _Endpoint

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        with ThreadPoolExecutor(1) as thread:
            answer = thread.submit(self.server.answer, request)
            # JSON may begin with spaces, and each one starts the client's read timeout afresh.
            while not wait([answer], _KEEP_ALIVE_SECONDS).done:
                self.wfile.write(b" ")
        message = answer.result()
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        completion = {"id": "play", "object": "chat.completion", "created": 1, "model": "player", "choices": [choice]}
        self.wfile.write(json.dumps(completion).encode())

    def log_message(self, *_: object) -> None:
        pass
