"""What neither the run nor code has looked at. A judge does not miss what it is not told is missing."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from truehand import documents
from truehand.names import first_of, quoted
from truehand.verifier import titles
from truehand.verifier.evidence import Evidence
from truehand.verifier.exhibits.exhibit import Exhibit

_SOURCE = "what nobody has looked at"
_MOST_NAMED = 15
_OLD_SECONDS = 60


def unseen(evidence: Evidence) -> Iterator[Exhibit]:
    parts = (_closed_sections, _other_pages, _of_pages, _unopened_files, _unsaved_windows)
    return (Exhibit(_SOURCE, line, "input") for part in parts for line in part(evidence))


def _closed_sections(evidence: Evidence) -> Iterator[str]:
    read = {page.after for page in evidence.pages}
    if names := [name for step, one in enumerate(evidence.inputs) if step not in read for name in one.folded]:
        yield f"What these held, which were closed when a form was sent: {_listed(names)}"


def _other_pages(evidence: Evidence) -> Iterator[str]:
    visited = {*(page.url for page in evidence.pages), *(request.url for request in evidence.requests)}
    links = [name for page in reversed(evidence.pages) for name, url in page.links if url not in visited]
    if not evidence.pages:
        pages = evidence.page_windows
        links = [node.name for node in evidence.after.nodes if node.role == "link" and node.window in pages]
    clicked = {"", *(one.target.name for one in evidence.inputs if one.target)}
    if names := [name for name in links if name not in clicked]:
        yield f"Where these links, tabs and buttons lead: {_listed(names)}"


def _of_pages(evidence: Evidence) -> Iterator[str]:
    latest = {page.url: page for page in evidence.pages}
    if urls := [url for url, page in latest.items() if page.goes_on]:
        yield f"What loads only when a page is scrolled down or across to its end. These were not: {_listed(urls)}"
    if urls := [url for url in latest if all(page.goes_up for page in evidence.pages if page.url == url)]:
        yield f"What loads only when a page is scrolled up to its start, as in a chat. These were not: {_listed(urls)}"
    if oldest := min((page.loaded for page in evidence.pages if page.loaded < -_OLD_SECONDS), default=0):
        yield f"What others have changed since the page was loaded, {-oldest / 60:.0f} min before the run."
    if evidence.pages and evidence.pages[-1].goes_on and evidence.pages[-1].url not in evidence.pictured:
        yield "How the last page looks beyond the screen."
    if evidence.page_windows and not latest:
        yield "The page's closed sections and tooltips, and how it looks outside the pictures."
    in_pages = [one for one in evidence.inputs if one.window and one.window.id in evidence.page_windows]
    if in_pages and not evidence.follows_requests and evidence.before.url == evidence.after.url:
        yield "Whether a server took any change. Requests cannot be followed here, but a reload would show it."
    has_sent = any(one.verb == "type" for one in in_pages) and any(one.commits for one in in_pages)
    if has_sent and evidence.follows_requests and not any(request.is_write for request in evidence.requests):
        yield "Whether a server has what was typed. No request of the run wrote anything."


def _unsaved_windows(evidence: Evidence) -> Iterator[str]:
    if names := [one.title for one in evidence.after.windows if not one.active and titles.is_unsaved(one.title)]:
        yield f"What is not saved in these windows: {_listed(names)}"


def _unopened_files(evidence: Evidence) -> Iterator[str]:
    files = evidence.after.files
    shown = {PurePath(path).name for path in (*evidence.open_files, *evidence.handled)}
    texts = (path for path in evidence.given_files if (one := evidence.after.file(path).document) and one.is_plain_text)
    names = [PurePath(path).name for path in texts if not files[path].written]
    left: list[str] = []
    for path, now in files.items():
        if now.kind == "folder" and now.document and (was := evidence.before.file(path).document):
            entries = (change.before or change.after for change in documents.changes(was, now.document))
            touched = [PurePath(entry.text).name for entry in entries if entry and entry.identity]
            names += touched
            left += [PurePath(part.text).name for part in was.parts if part.identity and touched]
    shown |= {PurePath(path).name for path, now in files.items() if now.written and now.document}
    if left := [name for name in left if name not in shown and name not in names]:
        yield f"What these files hold, which the run left as they were: {_listed(left)}"
    if names := [name for name in names if name not in shown]:
        yield f"What these files hold, which the run chose, moved, copied or removed unopened: {_listed(names)}"
    passed_on = {path: evidence.after.file(path).document for path in evidence.given_files} | evidence.handled
    laid_out = (path for path, one in passed_on.items() if one and one.kind in ("writing", "slides", "pdf"))
    if names := [PurePath(path).name for path in laid_out if path not in evidence.pictured]:
        yield f"How these look, and what their pictures show: {_listed(names)}"
    yield from (f"What lies beside {told}" for told in evidence.beside)


def _listed(names: Sequence[str]) -> str:
    return first_of(list(dict.fromkeys(names)), _MOST_NAMED, quoted)
