"""Small real applications that log what they receive, so that the app judges a test."""

import contextlib
import json
import os
import signal
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.waiting import until

HERE = Path(__file__).parent
# Debian's GTK and Tk bindings belong to its own Python.
SYSTEM_PYTHON = "/usr/bin/python3" if sys.platform == "linux" else sys.executable


class Probe:
    """`kind` is gtk, tk, chromium or xterm. Each has one text area that takes the keys."""

    def __init__(self, platform, kind, *arguments):
        self.platform = platform
        self.kind = kind
        self._cleanup = contextlib.ExitStack()
        self.log = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()), "log")
        self.log.touch()
        self.title = f"Probe {self.log.parent.name}"
        self._seen_events = self._seen_text = 0
        self.process = platform.apps.launch([*self._command(), *arguments])
        until(lambda: self.window, timeout=60)

    def _command(self):
        if self.kind == "xterm":
            record = ["sh", "-c", 'stty -icanon -echo; exec cat > "$0"', str(self.log)]
            return ["env", "LC_ALL=C.UTF-8", "xterm", "-T", self.title, "-e", *record]
        if self.kind == "chromium":
            server = self._cleanup.enter_context(_page_server(self.log, self.title))
            offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
            return ["chromium", *offline, "--disable-gpu", f"--app=http://127.0.0.1:{server.server_port}/"]
        return [SYSTEM_PYTHON, str(HERE / f"{self.kind}_probe.py"), str(self.log), self.title]

    @property
    def window(self):
        return next((window for window in self.platform.windows.list() if window.title == self.title), None)

    def start_afresh(self):
        """Take the focus, and forget what came before."""
        self.platform.windows.focus(self.window)
        until(lambda: self.window.active and self.platform.windows.wait_idle(self.window, 1))
        # Once the marker is logged, so is everything before it.
        marker = f"[{len(self._whole_text())}]"
        self.platform.input.type(marker, lambda: None)
        until(lambda: self._whole_text().endswith(marker))
        self._seen_text = len(self._whole_text())
        self._seen_events = len(self._records())
        return self

    def text(self):
        return self._whole_text()[self._seen_text :]

    def events(self, kind):
        return [record[kind] for record in self._records()[self._seen_events :] if kind in record]

    @contextlib.contextmanager
    def frozen(self):
        os.kill(self.process.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(self.process.pid, signal.SIGCONT)

    def close(self):
        self.process.terminate()
        until(lambda: not self.window)
        self._cleanup.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _records(self):
        return [] if self.kind == "xterm" else [json.loads(line) for line in self.log.read_bytes().split(b"\n")[:-1]]

    def _whole_text(self):
        if self.kind == "xterm":
            return self.log.read_text(encoding="utf-8", errors="ignore")
        return next((record["text"] for record in reversed(self._records()) if "text" in record), "")


@contextlib.contextmanager
def _page_server(log, title):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write((HERE / "page.html").read_bytes().replace(b"TITLE", title.encode()))

        def do_POST(self):
            with log.open("ab") as file:
                file.write(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
