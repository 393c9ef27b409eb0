"""A loopback web server for test pages, which tell it what happened to them.

with Pages() as pages:
    url = pages.add("<button onclick=\"tell('pressed')\">Go</button>", title="Demo")
    ...
    until(lambda: "pressed" in pages.told)
"""

import html
import itertools
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# The request is synchronous: once the page's handler has run, `told` has the event, and in order.
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><link rel="icon" href="data:,">
<script>
function tell(what) {{
  const request = new XMLHttpRequest();
  request.open("POST", "/tell", false);
  request.send(JSON.stringify(what));
}}
</script>
"""


class Pages:
    def __init__(self):
        self.told = []
        """Whatever pages passed to `tell`."""
        self._served = {}
        self._delays = {}
        self._numbers = itertools.count(1)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, body, *, title="Test page", path=None, status=200, headers=None, host="127.0.0.1", delay=0):
        """Serve a page, and give its address. With host `localhost` it is of another site; `delay` is in seconds."""
        path = path or f"/page{next(self._numbers)}"
        content = (_HEAD.format(title=html.escape(title)) + body).encode()
        self._served[path] = (status, {"Content-Type": "text/html; charset=utf-8", **(headers or {})}, content)
        self._delays[path] = delay
        return f"http://{host}:{self.port}{path}"

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _handler(self):
        pages = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                missing = (404, {"Content-Type": "text/plain"}, b"No such page")
                path = self.path.partition("?")[0]
                time.sleep(pages._delays.get(path, 0))
                self._answer(*pages._served.get(path, missing))

            def do_POST(self):
                pages.told.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self._answer(200, {}, b"")

            def _answer(self, status, headers, content):
                self.send_response(status)
                for name, value in {"Cache-Control": "no-store", **headers, "Content-Length": len(content)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_):
                pass

        return Handler
