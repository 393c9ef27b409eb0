"""Whether what was typed is what the task gave, what the field took, and what the app then said that it had got."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from rapidfuzz import fuzz

from truehand.desktop import describe, phrases
from truehand.instructions.task import ABSOLUTE_PATH, terms_in
from truehand.names import plain, quoted
from truehand.nodes import Node
from truehand.safety.secrets import is_secret_field
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.evidence import Evidence, Input
from truehand.vocabulary import words

_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)*")
_MISREAD_RATIO = 75
_NEAR_RATIO = 68


def objections(evidence: Evidence) -> Iterator[Assessment]:
    for index, one in enumerate(evidence.inputs):
        typed = one.text.strip("\t\n")
        if one.verb == "type" and typed and one.target and not is_secret_field(one.target):
            rest = evidence.inputs[index:]
            yield from _mismatch(typed, one.target, rest, evidence) or _wrong_echo(typed, one.target, rest, evidence)
            yield from _typed_over(one.target, rest, evidence)
    yield from _missing_values(evidence)
    yield from _scripted(evidence)


def is_same_value(typed: str, shown: str) -> bool:
    """A field may lay a value out in its own way: `5551234` as `555-1234`, `1250` as `$1,250.00`."""
    numbers = [_NUMBER.findall(text) for text in (typed, shown)]
    if len(numbers[0]) == len(numbers[1]) == 1 and _letters(typed) in _letters(shown):
        return bool(_meanings(numbers[0][0]) & _meanings(numbers[1][0])) and _zeros(typed) <= _zeros(shown)
    return _squeezed(typed) == _squeezed(shown) != ""


def _mismatch(typed: str, field: Node, rest: Sequence[Input], evidence: Evidence) -> list[Assessment]:
    """`rest` begins with the input that typed it."""
    first = rest[0]
    end = next((n for n, one in enumerate(rest) if one.commits and one.verb != "open"), len(rest))
    commit = rest[end] if end < len(rest) else None
    if _is_overwritten(field, rest[1 : end + 1]) or (commit and _is_cancel(commit)):
        return []
    controls = evidence.after.nodes if commit is None else () if commit is first else commit.form
    now = next((node for node in controls if node.id == field.id), None)
    is_line = now is not None and now.role in ("textbox", "spinbutton") and "multiline" not in now.states
    if first.read_back is False:
        told = re.search(r'"(.*)"', first.detail)
        shown = now.value or "" if now and is_line else told[1] if told else ""
    elif now and is_line and first.read_back:
        # A form may change a value when the field is left.
        shown = now.value or ""
    else:
        return []
    # A document holds more than what was typed. Its read-back may have missed only the empty line after it.
    is_in_a_document = "multiline" in field.states and "\n" in first.text
    may_hold_more = first.read_back or is_in_a_document or _completes(field, evidence)
    if phrases.folded(typed) in phrases.folded(shown) and may_hold_more:
        return []
    if is_same_value(typed, shown) or (field.source != "accessibility" and fuzz.ratio(typed, shown) >= _MISREAD_RATIO):
        return []
    again = (one for one in rest[1:] if one.read_back and one.target and plain(one.target.name) == plain(field.name))
    is_redone = next(again, None) is not None
    if is_redone and (commit is None or field.role == "cell" or first.window is None or first.window.kind == "dialog"):
        return []
    # A date or a rounded number may be the same value, shown otherwise. Lost or added characters are not.
    ours, theirs = _squeezed(typed), _squeezed(shown)
    is_cut = bool(theirs) and (theirs in ours or ours in theirs) and field.source == "accessibility"
    may_be_shown_so = field.role == "cell" and not _letters(typed) and not _zeros(typed)
    detail = f"{describe.name(field)} was given {quoted(typed, 80)}, but held {quoted(shown, 80)}"
    return [Assessment("vetoed" if is_cut and not is_redone and not may_be_shown_so else "doubtful", detail)]


def _typed_over(field: Node, rest: Sequence[Input], evidence: Evidence) -> Iterator[Assessment]:
    """Notes that were to be added to, and went without what they held."""
    task, sent = evidence.words, (node for one in rest for node in one.form if node.id == field.id)
    if "multiline" not in field.states or task.plain or not task.only_adds or not (now := next(sent, None)):
        return
    held = evidence.held_before(rest[0])
    if not set(terms_in(held)) <= set(terms_in(now.value or "")):
        yield Assessment("doubtful", f"{describe.name(field)} was sent without all that it held: {quoted(held)}")


def _is_overwritten(field: Node, later: Sequence[Input]) -> bool:
    """Whether more was typed there, or a suggestion taken."""
    edits = (one for one in later if one.verb == "type" or (one.verb == "key" and one.text not in ("enter", "tab")))
    chosen = any(one.target and one.target.role == "option" for one in later[:1])
    return chosen or any(one.target and one.target.id == field.id and one.text.strip("\t\n") for one in edits)


def _is_cancel(commit: Input) -> bool:
    return (
        commit.target is not None and commit.verb == "click" and plain(commit.target.name) in words("control.cancels")
    )


def _completes(field: Node, evidence: Evidence) -> bool:
    """An address bar, a search box or a file's name offers the rest of what is typed."""
    pages = [node.box for node in (*evidence.before.nodes, *evidence.after.nodes) if node.role == "document"]
    is_address_bar = evidence.after.url is not None and not any(page.overlaps(field.box) for page in pages)
    return is_address_bar or field.role in ("combobox", "searchbox")


def _wrong_echo(typed: str, field: Node, rest: Sequence[Input], evidence: Evidence) -> list[Assessment]:
    """`1,250` was typed, and the app says `Saved: $1.00`."""
    commit = next((n for n, one in enumerate(rest) if one.commits), len(rest))
    if _is_overwritten(field, rest[1 : commit + 1]) or "multiline" in field.states or field.role == "cell":
        return []
    # A document's window echoes nothing: it shows the document, which its file tells better.
    rows = (row for one in rest[commit : commit + 2] for row in one.appeared)
    echoes = [row.text for row in rows if not row.is_entry and row.window not in evidence.document_windows]
    if not echoes or any(phrases.count(text, typed) for text in echoes):
        return []
    if _NUMBER.fullmatch(number := typed.strip("$€£ ")):
        # `Added order 4` echoes the order's number, if that was typed too, and not its amount of 4.50.
        others = {found for one in evidence.inputs if one.text.strip() != typed for found in one.text.split()}
        shown = [(text, _meanings(found)) for text in echoes for found in _NUMBER.findall(text) if found not in others]
        meant = _meanings(number)
        slips = _meanings(re.split("[.,]", number)[0]) | {value * Decimal(10) ** n for value in meant for n in (-3, 2)}
        is_right = any(values & meant for _, values in shown)
        wrong = [text for text, values in shown if values & slips and not is_right and re.search("[.,]", number)]
    else:
        was_there = any(_has_it_cut_short(row.text, typed) for row in evidence.first_rows)
        old = {row.text for row in evidence.first_rows}
        wrong = [text for text in echoes if _has_it_cut_short(text, typed) and not was_there]
        wrong += [text for text in echoes if text not in old and _has_it_altered(text, typed) and not was_there]
    given = f"{describe.name(field)} was given {quoted(typed, 80)}"
    return [Assessment("doubtful", f"{given}, but the app then showed {quoted(text)}") for text in wrong[:1]]


def _has_it_altered(text: str, typed: str) -> bool:
    """`Dan Leeson` for `Dan Lee`, a name in a wrong encoding, or another day of that year."""
    ours, theirs = (re.findall(r"[^\W_]+", phrases.folded(one)) for one in (typed, text))
    if re.fullmatch(r"\d{4}([/.-]\d\d?){2}|(\d\d?[/.-]){2}\d{4}", typed):
        meant, shown = ({int(n) for n in re.findall(r"\d{1,9}", one)} for one in (typed, text))
        # Of the day and the month, one may be in words.
        return max(meant) in shown and len(shown) > 1 and (len(meant - shown) > 1 or max(meant - shown or {0}) > 12)
    garbled = (typed.encode(errors="replace").decode("cp1252", "replace"), typed.encode("ascii", "replace").decode())
    if not typed.isascii() and any(one in text for one in garbled):
        return True
    if len(typed) < 6 or "..." in phrases.as_typed(text) or re.search(r"[/\\]", typed) or set(ours) <= set(theirs):
        return False
    spans = (" ".join(theirs[n : n + size]) for n in range(len(theirs)) for size in range(len(ours), len(ours) + 4))
    return any(fuzz.ratio(" ".join(ours), span) >= _NEAR_RATIO and not is_same_value(typed, span) for span in spans)


def _has_it_cut_short(text: str, typed: str) -> bool:
    """In the middle of a word, and with no dots to say that there is more."""
    cuts = (typed[:n] for n in range(max(5, len(typed) // 3), len(typed)) if typed[n - 1 : n + 1].isalnum())
    shown = phrases.folded(text)
    return any(phrases.count(text, cut) and f"{phrases.folded(cut)}..." not in shown for cut in cuts)


def _missing_values(evidence: Evidence) -> Iterator[Assessment]:
    """A value of the task that went in nowhere, and shows nowhere."""
    task, typed = (
        evidence.words,
        [one.text.strip() for one in evidence.inputs if one.verb == "type" and one.text.strip()],
    )
    if not any(one.commits for one in evidence.inputs) and not typed:
        return
    rows = (*evidence.first_rows, *evidence.last_rows, *(row for one in evidence.inputs for row in one.appeared))
    files = (file.text or "" for shot in (evidence.before, evidence.after) for file in shot.files.values())
    others = (*(window.title for window in evidence.after.windows), *evidence.after.files, *evidence.after.toggles)
    sent = "".join(one.text for one in evidence.inputs if one.verb in ("type", "open", "clipboard"))
    seen = "\n".join((sent, *typed, *(row.text for row in rows), *files, *others))
    has_secret = any(one.verb == "type" and not one.text for one in evidence.inputs)
    for value in task.values:
        if (
            value.strip()
            and value not in words("task.truths")
            and not re.match(ABSOLUTE_PATH, value)
            and not phrases.count(seen, value)
        ):
            near = next((text for text in typed if fuzz.ratio(text, value) >= _MISREAD_RATIO), None)
            if near and not is_same_value(value, near):
                yield Assessment("doubtful", f"the task has {quoted(value)}, but {quoted(near)} was typed")
            elif not near and not has_secret and not task.plain:
                yield Assessment("doubtful", f"the task has {quoted(value)}, which was neither typed nor shown")
    given = [_meanings(number) for number in _NUMBER.findall(re.sub(r"\S*[/\\]\S*", "", task.text))]
    entered = {text: _meanings(text) for text in typed if _NUMBER.fullmatch(text)}
    known = {value for text in (*typed, sent) for number in _NUMBER.findall(text) for value in _meanings(number)}
    sources = "\n".join(file.text or "" for file in evidence.before.files.values() if not evidence.written_at)
    strays = [text for text, values in entered.items() if not any(values & number for number in given)]
    strays = [text for text in strays if not phrases.count(sources, text)]
    targets = {v for one in evidence.inputs for number in _NUMBER.findall(one.row) for v in _meanings(number)}
    unused = [min(number) for number in given if number and not number & (known | targets)]
    if strays and unused and not task.plain:
        yield Assessment("doubtful", f"{quoted(strays[0])} was typed, and the task's {unused[0]} was not")


def _scripted(evidence: Evidence) -> Iterator[Assessment]:
    """A page shows whatever a script tells it to."""
    for one in (one for one in evidence.inputs if one.verb == "script"):
        was_sent = any(request.is_write and request.started >= one.seconds for request in evidence.requests)
        source = set(terms_in(one.text))
        for row in [row for row in one.appeared if not row.is_entry and row.terms & source][:1]:
            yield Assessment("doubtful" if was_sent else "vetoed", f"a script put {quoted(row.text)} on the page")


def _meanings(number: str) -> set[Decimal]:
    """`1,250` is 1250 and `12,50` is 12.5. `1.250` may be 1.25 or 1250."""
    if re.fullmatch(r"-?\d{1,3}(?:,\d{3})+(?:\.\d+)?|-?\d+(?:\.\d+)?", number):
        spellings = [number.replace(",", "")]
    else:
        spellings = [number.replace(".", "").replace(",", ".")]
    spellings += [number.replace(".", "")] if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", number) else []
    return {Decimal(text) for text in spellings if text.count(".") <= 1}


def _zeros(text: str) -> int:
    """Before a code such as 00420."""
    found = re.match(r"\D*?(0+)\d", text)
    return len(found[1]) if found else 0


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
