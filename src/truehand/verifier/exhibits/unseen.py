"""What neither the run nor code has looked at. A judge does not miss what it is not told is missing."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from urllib.parse import urlsplit

from truehand import documents
from truehand.names import quoted
from truehand.verifier.evidence import Evidence
from truehand.verifier.exhibits.exhibit import Exhibit

_SOURCE = "what nobody has looked at"
_MOST_NAMED = 15
_OLD_SECONDS = 60


def unseen(evidence: Evidence) -> Iterator[Exhibit]:
    lines = (*_closed_sections(evidence), *_of_pages(evidence), *_unopened_files(evidence))
    return (Exhibit(_SOURCE, line, "input") for line in lines)


def _closed_sections(evidence: Evidence) -> Iterator[str]:
    read = {page.after for page in evidence.pages}
    if names := [name for step, one in enumerate(evidence.inputs) if step not in read for name in one.folded]:
        yield f"What these held, which were closed when a form was sent: {_listed(names)}"


def _of_pages(evidence: Evidence) -> Iterator[str]:
    latest = {page.url: page for page in evidence.pages}
    visited = {*latest, *(request.url for request in evidence.requests)}
    clicked = {one.target.name for one in evidence.inputs if one.target}
    links = [
        name
        for page in reversed(latest.values())
        for name, url in page.links
        if url not in visited and name not in clicked and urlsplit(url).netloc == urlsplit(page.url).netloc
    ]
    if links:
        yield f"The other pages of this site, to which these links lead: {_listed(links)}"
    if urls := [url for url, page in latest.items() if page.goes_on]:
        yield f"Anything that loads only when a page is scrolled to its end, which these were not: {_listed(urls)}"
    for page in evidence.pages[-1:]:
        if page.loaded < -_OLD_SECONDS and not evidence.requests:
            yield f"What the page says now. It was loaded {-page.loaded / 60:.0f} min before the run, and not again."


def _unopened_files(evidence: Evidence) -> Iterator[str]:
    files = evidence.after.files
    shown = {PurePath(path).name for path in evidence.open_files}
    texts = (
        path for path in evidence.given_files if (one := evidence.after.file(path).document) and one.kind == "text"
    )
    names = [PurePath(path).name for path in texts if not files[path].written]
    for path, now in files.items():
        if now.kind == "folder" and now.document and (was := evidence.before.file(path).document):
            entries = (change.before or change.after for change in documents.changes(was, now.document))
            names += [PurePath(entry.text).name for entry in entries if entry and entry.identity]
    shown |= {PurePath(path).name for path, now in files.items() if now.written and now.document}
    if names := [name for name in names if name not in shown]:
        yield f"What these files hold, which the run chose, moved, copied or removed unopened: {_listed(names)}"


def _listed(names: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _MOST_NAMED
    return ", ".join(map(quoted, distinct[:_MOST_NAMED])) + f" and {more} more" * (more > 0)
