"""A web app of records: a paged list with a search, a form for each record, and a board whose cards are dragged.

It is drawn by the server from one JSON file, which is also all that it saves.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from email.parser import BytesParser
from email.policy import HTTP
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from benchmarks.work.tasks.task import SITE

NAME = "Back Office"
_ADDRESS = ("127.0.0.1", 8300)
URL = "http://{}:{}".format(*_ADDRESS)
_PAGE_SIZE = 20
Store = dict[str, Any]
"""`title`, `fields` (a name's input type, or its options), `rows`, and perhaps `listed` (the list's columns)."""


@contextmanager
def serving(home: Path) -> Iterator[None]:
    with ThreadingHTTPServer(_ADDRESS, _Handler) as server:
        server.store, server.saving = home / SITE, threading.Lock()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield
        server.shutdown()


def _list(store: Store, query: dict[str, str]) -> str:
    words, columns = query.get("q", ""), store.get("listed") or list(store["fields"])
    rows = [(n, row) for n, row in enumerate(store["rows"]) if words.lower() in " ".join(row.values()).lower()]
    page, pages = int(query.get("page", 1)), max(-(-len(rows) // _PAGE_SIZE), 1)
    body = "".join(
        f"<tr>{''.join(f'<td>{escape(row[c])}</td>' for c in columns)}<td><a href='/record?n={n}'>Edit</a></td></tr>"
        for n, row in rows[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]
    )
    links = " ".join(
        f"<a class=button href='/?{urlencode({'q': words, 'page': to})}'>{name}</a>"
        for name, to in (("Previous", page - 1), ("Next", page + 1))
        if 1 <= to <= pages
    )
    return (
        f"<form class=bar><input type=search name=q placeholder=Search value='{escape(words)}'> <button>Search</button>"
        f" <a class=button href=/record>New</a></form><table><tr>{''.join(f'<th>{c}</th>' for c in columns)}<th></th>"
        f"</tr>{body}</table><p>Page {page} of {pages}, {len(rows)} in all {links}</p>"
    )


def _input(number: int, kind: str | list[str], value: str) -> str:
    named = f"id=f{number} name=f{number}"
    if isinstance(kind, list):
        options = "".join(f"<option{' selected' * (one == value)}>{escape(one)}</option>" for one in ["", *kind])
        return f"<select {named} required>{options}</select>"
    if kind == "textarea":
        return f"<textarea {named} rows=3>{escape(value)}</textarea>"
    if kind == "checkbox":
        return f"<input {named} type=checkbox value=yes{' checked' * (value == 'yes')}>"
    if kind == "file":
        return f"<input {named} type=file> {escape(value)}"
    return f"<input {named} type={kind} step=any autocomplete=off value='{escape(value)}'{' required' * (number == 0)}>"


def _form(store: Store, query: dict[str, str]) -> str:
    row = store["rows"][int(query["n"])] if "n" in query else {}
    fields = "".join(
        f"<p><label for=f{number}>{name}</label>{_input(number, kind, row.get(name, ''))}</p>"
        for number, (name, kind) in enumerate(store["fields"].items())
    )
    delete = "<button name=delete value=yes formnovalidate onclick='return confirm(\"Delete it?\")'>Delete</button>"
    return (
        f"<form class=card method=post enctype=multipart/form-data><h2>{'Edit' if row else 'New'} record</h2>{fields}"
        f"<button class=main>Save</button> <a class=button href=/>Cancel</a> {delete * bool(row)}</form>"
    )


def _board(store: Store, query: dict[str, str]) -> str:
    title, stage = list(store["fields"])[:2]

    def cards(name: str) -> str:
        rows = ((n, row) for n, row in enumerate(store["rows"]) if row[stage] == name)
        return "".join(f"<div class=ticket data-n={n}>{escape(row[title])}</div>" for n, row in rows)

    lanes = (f"<section data-name='{name}'><h2>{name}</h2>{cards(name)}</section>" for name in store["fields"][stage])
    return f"<div class=board>{''.join(lanes)}</div>"


def _save(store: Store, query: dict[str, str], sent: dict[str, str]) -> str:
    rows, number = store["rows"], int(query.get("n", len(store["rows"])))
    if "delete" in sent:
        del rows[number]
        return "Deleted."
    before = rows[number] if "n" in query else {}
    unsent = {"checkbox": "no"}
    rows[number : number + 1] = [
        {
            name: sent.get(f"f{index}") or (before.get(name, "") if kind == "file" else unsent.get(str(kind), ""))
            for index, (name, kind) in enumerate(store["fields"].items())
        }
    ]
    return f"Saved {next(iter(rows[number].values()))}."


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        path, query = self._address()
        if not (draw := {"/": _list, "/record": _form, "/board": _board}.get(path)):
            self.send_error(404)
            return
        with self.server.saving:
            store = json.loads(self.server.store.read_text())
        notice = f"<p class=notice role=status>{escape(query['notice'])}</p>" if "notice" in query else ""
        page = Path(__file__).with_name("site.html").read_text().replace("TITLE", f"{store['title']} - {NAME}")
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(page.replace("CONTENT", notice + draw(store, query)).encode())

    def do_POST(self) -> None:
        path, query = self._address()
        body = self.rfile.read(int(self.headers["Content-Length"]))
        with self.server.saving:
            store = json.loads(self.server.store.read_text())
            if path == "/board":
                store["rows"][int(query["n"])][list(store["fields"])[1]] = body.decode()
                self.send_response(204)
            else:
                notice = _save(store, query, self._fields(body))
                self.send_response(303)
                self.send_header("Location", f"/?{urlencode({'notice': notice})}")
            self.server.store.write_text(json.dumps(store))
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass

    def _address(self) -> tuple[str, dict[str, str]]:
        address = urlsplit(self.path)
        return address.path, dict(parse_qsl(address.query))

    def _fields(self, body: bytes) -> dict[str, str]:
        """Of a file, only the name is kept."""
        form = BytesParser(policy=HTTP).parsebytes(f"Content-Type: {self.headers['Content-Type']}\n\n".encode() + body)
        return {
            part.get_param("name", header="Content-Disposition"): (
                part.get_filename() or part.get_payload(decode=True).decode()
            )
            for part in form.iter_parts()
        }
