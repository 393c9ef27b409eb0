"""The order book as a site without scripts: each form is posted, and answered by a whole page, in German."""

import html
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

_PAGE = """<!doctype html><meta charset="utf-8"><title>Order book</title><p>{said}</p><form method="post" action="/">
<p><label>Number <input name="Number" required value="{Number}"></label>
<p><label>Amount <input name="Amount" value="{Amount}"></label>
<p><label><input type="checkbox" name="Gift"> Gift</label><p><button>Add</button></form>"""


class OrderSite(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.orders, self.url = [], f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(200, "Auftrag angelegt" if "done" in self.path else "", {})

    def do_POST(self):
        order = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if order["Amount"].isdigit():
            self.server.orders.append(order)
            self._answer(303, "", {})
        else:
            self._answer(200, "Beträge bestehen aus Ziffern", order)

    def _answer(self, status, said, order):
        page = _PAGE.format(said=said, **{name: html.escape(order.get(name, "")) for name in ("Number", "Amount")})
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.send_header("Location", "/?done")
        self.end_headers()
        self.wfile.write(page.encode())

    def log_message(self, *_):
        pass
