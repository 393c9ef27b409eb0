"""Compares a page's forms with what it sent and was answered. Bodies hold secrets, so none is kept as it is."""

import contextlib
import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from truehand.browser.activity import Request
from truehand.desktop import describe, phrases
from truehand.desktop.conditions.controls import is_toggle
from truehand.names import quoted
from truehand.nodes import Node
from truehand.safety.secrets import MASK, is_secret_field, is_secret_name
from truehand.verifier.evidence import Evidence, Input
from truehand.verifier.gathering.masking import PLAIN_VALUES, masked, may_be_secret

_DATE_OR_TIME = re.compile(r"\d+[/.-]\d+[/.-]\d+|\d:\d\d|\b(?:19|20)\d\d\b")
_ANSWER_SECONDS = 5.0
"""A request that starts later than this after the run's input may be a person's."""
_LONGEST_VALUE, _LONGEST_SUMMARY, _DEEPEST = 400, 2000, 8
_FEW = 12
_FORM_PART = re.compile(r'form-data; name="([^"]*)"(?:; filename="([^"]*)")?.*?\r\n\r\n(.*?)\r\n--', re.DOTALL)
_Pairs = list[tuple[str, str]]


def digested(evidence: Evidence) -> Evidence:
    """With what the bodies tell, and each body replaced by a number, which is the same for the same body."""
    numbers: dict[str, str] = {}
    requests = tuple(
        replace(_summed_up(one, evidence), query="", body=one.body and numbers.setdefault(one.body, str(len(numbers))))
        for one in evidence.requests
    )
    return replace(evidence, requests=requests, missent=tuple(dict.fromkeys(_missent(evidence))))


def _summed_up(request: Request, evidence: Evidence) -> Request:
    """What it sent, and what it was answered."""
    cause = next((one for one in reversed(evidence.inputs) if one.seconds <= request.started), None)
    same = [one for one in evidence.requests if (one.method, one.url) == (request.method, request.url)]
    # A page may go on asking how its job stands for as long as that takes.
    is_last_poll = cause and not request.is_write and request is same[-1] and same[0].started >= cause.seconds
    began = same[0].started if is_last_poll else request.started
    if not (cause and (request.is_write or cause.commits)) or began - cause.seconds > _ANSWER_SECONDS:
        unread = "what is not shown, nor is its answer, since it began long after any input"
        return replace(request, besides=unread * request.is_write, answer="")
    sent, answered = _pairs(request.body or request.query), _pairs(request.answer)
    fields = {value: [node.name for node in cause.form if node.value == value] for _, value in sent if value}
    if any(map(is_secret_field, cause.form)) or any(is_secret_name(key) for key, _ in sent):
        sent, answered = _without_a_password(sent, answered, fields)
    # Which field goes under which key is told once for a job of many rows.
    if len(same) > _FEW and same[0] is not request:
        sent = [(key, value) for key, value in sent if not fields.get(value)]
    return replace(request, besides=_summary(sent, fields), answer=_summary(answered))


def _without_a_password(sent: _Pairs, answered: _Pairs, fields: Mapping[str, Sequence[str]]) -> tuple[_Pairs, _Pairs]:
    """A password may go under any name, and be answered with a token under any name.

    So only what an open field showed is kept, and of the answer only sentences and what has the name of such a value.
    """
    known = [(key, value) for key, value in sent if fields.get(value) or value in PLAIN_VALUES]
    names = {key.rpartition(".")[2] for key, _ in known}
    hidden = {value for _, value in sent if value} - {value for _, value in known}
    told = [(key, value) for key, value in answered if key.rpartition(".")[2] in names or value.count(" ") > 1]
    known += [("(what may be secret)", "(left out)")] * bool(hidden)
    return known, [(key, value) for key, value in told if not any(secret in value for secret in hidden)]


def _summary(pairs: _Pairs, fields: Mapping[str, Sequence[str]] | None = None) -> str:
    """The outermost first, since the end may be cut. `fields` has the names of those that hold each value."""

    def shown(key: str, value: str) -> str:
        if names := fields and fields.get(value):
            return f"(the field {' or '.join(quoted(name) for name in names)})"
        size = f" (of {len(value)} characters)" * (len(value) > _LONGEST_VALUE)
        return MASK if may_be_secret(key, value) else quoted(masked(value), _LONGEST_VALUE) + size + _as_a_time(value)

    def told(values: list[str]) -> str:
        """A long list as a tally, in which the few that failed stand out."""
        counts = Counter(values)
        if len(values) <= _FEW:
            return " ".join(values)
        if len(counts) <= _FEW:
            return " ".join(f"{value} ({count} times)" for value, count in counts.items())
        if len(whole := " ".join(values)) <= _LONGEST_SUMMARY / 2:
            return whole
        return f"{' '.join(values[:2])} … {' '.join(values[-2:])} ({len(values)} in all, {len(counts)} different)"

    lists = defaultdict[str, list[str]](list)
    for key, value in sorted(pairs, key=lambda pair: pair[0].count(".")):
        lists[key].append(shown(key, value))
    text = ", ".join(f"{masked(key)}={told(values)}" for key, values in lists.items())
    return text[:_LONGEST_SUMMARY] + "… (the rest is not shown)" * (len(text) > _LONGEST_SUMMARY)


def _as_a_time(value: str) -> str:
    """A model cannot tell the hour from seconds or milliseconds since 1970."""
    is_one = re.fullmatch(r"[12]\d{9}(?:\d{3})?", value)
    return time.strftime(" (if a time, %Y-%m-%d %H:%M UTC)", time.gmtime(int(value[:10]))) if is_one else ""


def _missent(evidence: Evidence) -> Iterator[str]:
    for index, one in enumerate(evidence.inputs):
        rest = evidence.inputs[index:]
        if not (one.target and one.window and one.window.id in evidence.page_windows and one.read_back):
            continue
        commit = next((other for other in rest if other.commits), None)
        later = [request for request in evidence.requests if request.started >= one.seconds]
        yield from _not_autosaved(one, later)
        writes = [request for request in later if request.is_write and not request.is_background]
        if writes and all(request.body for request in writes):
            yield from _overruled(one, writes[0])
            if commit:
                yield from _left_out(rest, commit, later, evidence)


def _not_autosaved(one: Input, later: Sequence[Request]) -> Iterator[str]:
    """What a page sends by itself is otherwise no concern of the run."""
    writes = (request for request in later if request.is_write and one.verb == "type" and _words(one.text))
    carrying = [request for request in writes if _is_in(one.text, _words(_decoded(request.body)))]
    if carrying and all(request.is_background and (request.has_failed or request.complaint) for request in carrying):
        yield f"{quoted(one.text, 80)} went only in this {carrying[-1]}"


def _overruled(one: Input, request: Request) -> Iterator[str]:
    """A server that takes 10 of the 24 that were ordered says so in its answer."""
    answered = dict(_pairs(request.answer))
    for key, value in _pairs(request.body):
        is_entered = value == one.text.strip() != "" or (value in ("true", "false") and one.verb == "click")
        if is_entered and answered.get(key) and not _is_in(value, _words(answered[key])):
            yield f"the page sent {_summary([(key, value)])}, and was answered {_summary([(key, answered[key])])}"


def _left_out(rest: Sequence[Input], commit: Input, later: Sequence[Request], evidence: Evidence) -> Iterator[str]:
    """A page may encode what it sends, so a value is missed only if the field's name or another's text is there."""
    one, target = rest[0], rest[0].target
    assert target
    sent = [word for request in later for word in _words(f"{urlsplit(request.url).path} {_decoded(request.body)}")]
    typed = {other.target.name for other in evidence.inputs if other.verb == "type" and other.target}
    texts = [node.value for node in commit.form if node.name in typed and len(node.value or "") > 3]
    is_in_clear = any(
        _is_in(text, sent) for text in (*texts, target.name, one.text.lstrip("-")) if text and _words(text)
    )
    shown = [row.text for other in rest for row in other.appeared if not row.is_entry]
    first = {node.name: node.value for node in evidence.before.nodes if node.role == "combobox"}
    for field in (node for node in commit.form if _was_set(node, one, target)):
        value, name = field.value or "", describe.name(field)
        if field.role == "radio":
            others = (node.name for node in commit.form if node.role == "radio" and "checked" not in node.states)
            other = next((label for label in others if _words(label) and _is_in(label, sent)), None)
            if other and "checked" in field.states and not _is_in(field.name, sent):
                yield f"{name} was chosen, but the page sent {quoted(other, 80)}"
        elif is_toggle(field):
            # A tick may go under any name and value, so it is missed only if nothing but the texts went.
            values = {value for request in later if request.is_write for _, value in _pairs(request.body)}
            if "checked" in field.states and values and values <= {"", "false", *(n.value for n in commit.form)}:
                yield f"{name} was ticked, which is in no request of the page"
        elif not value or _is_in(value, sent):
            continue
        elif field.role == "combobox":
            if (old := first.get(field.name)) and _words(old) and _is_in(old, sent):
                yield f"{name} was set to {quoted(value, 80)}, but the page sent {quoted(old, 80)}"
        # A text that the page then showed may have been a filter, or have been sent in a way that is not followed.
        elif is_in_clear and not _DATE_OR_TIME.search(value) and not any(phrases.count(row, value) for row in shown):
            yield f"{name} was given {quoted(value, 80)}, which is in no request of the page"


def _was_set(field: Node, one: Input, target: Node) -> bool:
    """A choice is made on an option, and an element that was reached through the DOM is known only by its name."""
    is_same = field.id == target.id or field.name == target.name != ""
    return (is_same or (field.role == "combobox" and field.value == target.name)) and (
        one.verb == "type" or field.role == "combobox" or is_toggle(field)
    )


def _is_in(text: str, sent: list[str]) -> bool:
    """`555 0199` may go as `5550199`, and `1,250.50` as `1250.5` or in cents."""
    words = _words(text)
    joined, amount = "".join(words), _words(re.sub(r"(?<=\d),(?=\d{3})|[.,]0+\b|(?<=[.,]\d)0\b", "", text))
    is_run_together = len(joined) > 5 and joined in "".join(sent)
    return is_run_together or any(set(sent).issuperset(way) for way in (words, amount, [joined], [f"{joined}00"]))


def _pairs(body: str) -> _Pairs:
    """The names and values of JSON or of a form, and of the query after it. None of any other body."""

    def flat(key: str, value: object, depth: int) -> _Pairs:
        if not isinstance(value, dict | list) or (key and not value):
            return [(key, value if isinstance(value, str) else json.dumps(value))]
        items = value.items() if isinstance(value, dict) else (("", item) for item in value)
        return [pair for name, item in items if depth for pair in flat(f"{key}.{name}".strip("."), item, depth - 1)]

    with contextlib.suppress(ValueError, RecursionError):
        if body.startswith(("{", "[")):
            value, end = json.JSONDecoder().raw_decode(body)
            return flat("", value, _DEEPEST) + parse_qsl(body[end:].strip())
        if body.startswith("--"):
            return [(key, f"the file {file}" if file else text) for key, file, text in _FORM_PART.findall(body)]
        if re.fullmatch(r"[\w%.\[\]-]+=\S*( \S+)?", body):
            return parse_qsl(body.replace(" ", "&"), keep_blank_values=True)
    return []


def _decoded(body: str) -> str:
    """With the escapes of JSON undone, and as it reads with those of a form undone."""
    unescaped = " ".join(f"{key} {value}" for key, value in _pairs(body))
    return re.sub(r"\\+[nrt]", " ", f"{unescaped} {unquote_plus(body)}")


def _words(text: str) -> list[str]:
    """A number keeps its sign."""
    return re.findall(r"(?<![\w)])-\d+|[^\W_]+", text.casefold())
