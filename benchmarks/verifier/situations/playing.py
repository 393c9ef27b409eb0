"""Plays situations in real applications, and gathers the evidence as a run does."""

import contextlib
import os
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks.verifier.situations.situation import Reply, Situation
from benchmarks.verifier.stage import start_app
from tests.support.desktops import Bench
from truehand import Desktop, TruehandError
from truehand.desktop.conditions import Check
from truehand.verifier.evidence import Evidence
from truehand.verifier.gathering.collector import EvidenceCollector
from truehand.verifier.gathering.waiting import settled


def play(situations: Sequence[Situation]) -> Iterator[tuple[Situation, Evidence]]:
    """It takes over this process's home folder."""
    with tempfile.TemporaryDirectory(prefix="desk-", ignore_cleanup_errors=True) as name:
        home = Path(name)
        for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"):
            os.environ.pop(variable, None)
        os.environ.update(HOME=name, TRUEHAND_HOME=str(home / ".truehand"), HF_HUB_OFFLINE="1")
        with contextlib.chdir(home), Desktop.virtual(size=(1280, 800), approve="allow") as desktop:
            bench, has_a_browser = Bench(desktop), False
            for situation in sorted(situations, key=lambda one: bool(one.start)):
                # Pages share one browser, which is slow to start.
                if situation.start:
                    bench.clear()
                try:
                    yield situation, _play(situation, bench, home, has_a_browser)
                    has_a_browser = True
                except (AssertionError, TruehandError) as error:
                    print(f"{situation.name} could not be played: {error}", file=sys.stderr)
                    bench.clear()
                    has_a_browser = False
            bench.clear()


def _play(situation: Situation, bench: Bench, home: Path, has_a_browser: bool) -> Evidence:
    for name in ("work", ".local", *([".config"] if situation.start else [])):
        shutil.rmtree(home / name, ignore_errors=True)
        (home / name).mkdir(exist_ok=True)
    for name, content in situation.files.items():
        (path := home / "work" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8") if isinstance(content, str) else content(path)
    with _Server(situation) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"

        def filled(value: Any) -> Any:
            return (
                value.replace("{dir}", str(home / "work")).replace("{site}", site) if isinstance(value, str) else value
            )

        try:
            if situation.start:
                start_app(bench, home, *map(filled, situation.start), title=situation.title)
            else:
                if not has_a_browser:
                    start_app(bench, home, "chromium", "about:blank")
                bench.call("navigate_browser", url=f"{site}/")
            expect = tuple(Check.parse(filled(text)) for text in situation.expect)
            collector = EvidenceCollector(filled(situation.task), bench.session, expect)
            with contextlib.closing(collector):
                for tool, args in situation.steps:
                    result = bench.attempt(tool, **{name: filled(value) for name, value in args.items()})
                    if result.code:
                        print(f"{situation.name}: {tool} gave {result.bare_text[:200]}", file=sys.stderr)
                answer = situation.answer * bool(collector.plan.question)
                return replace(settled(collector, bench.session, answer).evidence, pictures=collector.pictures())
        finally:
            server.shutdown()


class _Server(ThreadingHTTPServer):
    def __init__(self, situation: Situation) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self._site, self._asked = situation.site, Counter[str]()

    def reply_to(self, method: str, path: str) -> Reply:
        """A write that the situation says nothing of succeeds."""
        route = path if method == "GET" else f"{method} {path}"
        found = self._site.get(route, Reply(status=404 if method == "GET" else 204))
        if isinstance(found, list):
            found = found[min(self._asked[route], len(found) - 1)]
        self._asked[route] += 1
        return Reply(found) if isinstance(found, str) else found


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"] or 0))
        reply = self.server.reply_to(self.command, urlsplit(self.path).path)
        time.sleep(reply.seconds)
        with contextlib.suppress(OSError):
            self.send_response(reply.status)
            is_json = reply.body.startswith(("{", "["))
            self.send_header("Content-Type", "application/json" if is_json else "text/html; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            if reply.location:
                self.send_header("Location", reply.location)
            self.end_headers()
            self.wfile.write(reply.body.encode())

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_: object) -> None:
        pass
