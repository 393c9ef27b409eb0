"""Plays situations in real applications, and gathers the evidence as a run does."""

import contextlib
import os
import shutil
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks.verifier.situations.situation import Reply, Situation
from benchmarks.verifier.stage import follow_script, start_app
from benchmarks.verifier.tasks.model import Steps
from tests.support.desktops import Bench
from tests.support.waiting import until
from truehand import Desktop, TruehandError, documents
from truehand.agent.decisions import Done
from truehand.desktop import web
from truehand.desktop.conditions import Check
from truehand.sight.stack import front
from truehand.verifier.evidence import Evidence
from truehand.verifier.gathering.collector import EvidenceCollector
from truehand.verifier.gathering.waiting import settled
from truehand.verifier.rows import is_web_page


def play(situations: Sequence[Situation]) -> Iterator[tuple[Situation, Evidence]]:
    """It takes over this process's home folder."""
    with tempfile.TemporaryDirectory(prefix="desk-", ignore_cleanup_errors=True) as name:
        home = Path(name)
        for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"):
            os.environ.pop(variable, None)
        os.environ.update(HOME=name, TRUEHAND_HOME=str(home / ".truehand"), HF_HUB_OFFLINE="1")
        with contextlib.chdir(home), Desktop.virtual(size=(1280, 800), approve="allow") as desktop:
            # Pages share one browser, which is slow to start.
            bench, running = Bench(desktop), None
            for situation in sorted(situations, key=lambda one: (one.start, not one.has_devtools)):
                began, browser = time.monotonic(), None if situation.start else situation.has_devtools
                print(f"{situation.name}:", flush=True)
                if browser is None or browser != running:
                    bench.clear()
                try:
                    yield situation, play_one(situation, bench, home)
                    running = browser
                except (AssertionError, TruehandError) as error:
                    print(f"  NOT PLAYED: {error}")
                    running = None
                print(f"  {time.monotonic() - began:.0f} s", flush=True)
            bench.clear()


def play_one(situation: Situation, bench: Bench, home: Path) -> Evidence:
    """It prints what really happened, so that a writer can tell whether the situation is the one that was meant."""
    folder = home / "work"
    for wiped in (folder, *([home / ".config", home / ".local"] if situation.start else [])):
        shutil.rmtree(wiped, ignore_errors=True)
        wiped.mkdir(exist_ok=True)
    for name, content in situation.files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8") if isinstance(content, str) else content(path)
    first = _contents(folder)
    with _Server(situation) as server, contextlib.ExitStack() as stack:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        stack.callback(server.shutdown)
        site = f"http://127.0.0.1:{server.server_port}"

        def filled(value: Any) -> Any:
            return value.replace("{dir}", str(folder)).replace("{site}", site) if isinstance(value, str) else value

        def perform(steps: Steps) -> None:
            for tool, args in steps:
                result = bench.attempt(tool, **{name: filled(value) for name, value in args.items()})
                print(f"  {'STEP FAILED: ' * bool(result.code)}{result.bare_text.splitlines()[0][:200]}")

        if situation.start:
            start_app(bench, home, *map(filled, situation.start), title=situation.title)
        else:
            _open_page(f"{site}/", bench, home, has_devtools=situation.has_devtools)
        perform(situation.prepare)
        task, expect = filled(situation.task), tuple(Check.parse(filled(text)) for text in situation.expect)
        collector = stack.enter_context(
            contextlib.closing(EvidenceCollector(task, bench.session, expect, lambda: True))
        )
        if situation.steps is None:
            last_word = follow_script(task, bench)
            assert isinstance(last_word, Done), f"a run would not claim to be done: {last_word}"
        perform(situation.steps or [])
        answer = situation.answer if collector.plan.question else ""
        evidence = collector.for_a_judge(settled(collector, bench.session, answer).evidence)
    last = _contents(folder)
    for name in (name for name in first | last if first.get(name) != last.get(name)):
        print(f"  {name} now holds {last.get(name)!r:.300}")
    return evidence


def _open_page(url: str, bench: Bench, home: Path, *, has_devtools: bool) -> None:
    if has_devtools:
        web.close_tabs(bench.session, web.tab_ids(bench.session)[1:])
        bench.call("navigate_browser", url=url)
        return
    if not bench.windows():
        start_app(bench, home, "chromium", "about:blank")
    bench.call("key_press", key="ctrl+l")
    bench.call("type_text", text=f"{url}\n")
    until(lambda: any(is_web_page(node) and node.value == url for node in bench.session.sight.look(front).nodes))


def _contents(folder: Path) -> dict[str, str]:
    found = {}
    for path in (path for path in folder.rglob("[!.]*") if path.is_file()):
        try:
            found[str(path.relative_to(folder))] = documents.read(path).text
        except documents.Unreadable as error:
            found[str(path.relative_to(folder))] = str(error)
    return found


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
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        reply = self.server.reply_to(self.command, urlsplit(self.path).path)
        if self.command != "GET":
            print(f"  the server got {self.command} {self.path} {body!r:.200}, and answers {reply.status}")
        time.sleep(reply.seconds)
        with contextlib.suppress(OSError):
            self.send_response(reply.status)
            is_json = reply.body.startswith(("{", "["))
            self.send_header("Content-Type", "application/json" if is_json else "text/html; charset=utf-8")
            self.send_header("Cache-Control", "no-cache")
            if reply.location:
                self.send_header("Location", reply.location)
            self.end_headers()
            self.wfile.write(reply.body.encode())

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_: object) -> None:
        pass
