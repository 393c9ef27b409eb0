"""Compares what was typed into a page with what the page sent. Bodies hold secrets, so none gets into the evidence."""

import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import unquote_plus

from truehand.browser.activity import Request
from truehand.verifier.evidence import Input

_DATE_OR_TIME = re.compile(r"\d+[/.-]\d+[/.-]\d+|\d:\d\d|\b(?:19|20)\d\d\b")


def numbered(requests: Sequence[Request]) -> tuple[Request, ...]:
    """Each body is replaced by a number, which tells only whether two requests sent the same."""
    numbers: dict[str, str] = {}
    return tuple(replace(r, body=r.body and numbers.setdefault(r.body, str(len(numbers)))) for r in requests)


def unsent(inputs: Sequence[Input], requests: Sequence[Request]) -> Iterator[int]:
    """The indexes of the inputs whose text stood in a form when it was sent, and is in no request.

    A page may encode what it sends, so a text is missed only if the field's name or another field's text is there.
    """
    said = [(request, _words(f"{request.url} {_decoded(request.body)}")) for request in requests]
    for index, one in enumerate(inputs):
        commit = next((other for other in inputs[index:] if other.commits), None)
        if not (one.verb == "type" and one.read_back and one.target and commit):
            continue
        values = {node.id: node.value for node in commit.form if node.value and node.role != "combobox"}
        value, later = values.pop(one.target.id, ""), [pair for pair in said if pair[0].started >= one.seconds]
        writes = [request for request, _ in later if request.is_write and not request.is_background]
        if not value or _DATE_OR_TIME.search(value) or not writes or not all(request.body for request in writes):
            continue
        sent = [word for _, words in later for word in words]
        typed = {other.target.id for other in inputs if other.verb == "type" and other.target}
        witnesses = [one.target.name, *(text for field, text in values.items() if field in typed and len(text) > 3)]
        if not _is_in(value, sent) and any(_words(text) and _is_in(text, sent) for text in witnesses):
            yield index


def _is_in(text: str, sent: list[str]) -> bool:
    """`555 0199` may go as `5550199`, and `1,250.50` as `1250.5` or in cents."""
    words = _words(text)
    joined, amount = "".join(words), _words(re.sub(r"(?<=\d),(?=\d{3})|[.,]0+\b|(?<=[.,]\d)0\b", "", text))
    is_run_together = len(joined) > 5 and joined in "".join(sent)
    return is_run_together or any(set(sent).issuperset(way) for way in (words, amount, [joined], [f"{joined}00"]))


def _decoded(body: str) -> str:
    """With the escapes of JSON undone, and as it reads with those of a form undone."""
    with contextlib.suppress(ValueError, RecursionError):
        body = json.dumps(json.loads(body), ensure_ascii=False)
    return re.sub(r"\\+[nrt]", " ", body) + f" {unquote_plus(body)}"


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
