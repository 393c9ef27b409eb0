"""Whether the screen supports the answer to a question.

That an answer's words are somewhere on the screen is not enough: they must stand with what was asked about.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from truehand.desktop import phrases
from truehand.desktop.conditions.controls import is_typed_into
from truehand.instructions.task import is_comparing, terms_in
from truehand.names import quoted
from truehand.nodes import FIELD_ROLES, MENU_ROLES, TOGGLE_ROLES, Node
from truehand.platforms.base import Window
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.evidence import Evidence
from truehand.vocabulary import words

_SILENT_ROLES = MENU_ROLES | {"button", "img"}
_FEW = 3


class _Line(NamedTuple):
    node: Node
    text: str


def assess(question: str, evidence: Evidence) -> Assessment:
    if not evidence.answer.strip():
        return Assessment("broken", "the task asks a question, and no answer was given")
    asked = _telling(question)
    if words("question.yes_or_no").begin(question) or re.search(r"\b(?:whether|if)\b", question):
        return _yes_or_no(asked, evidence)
    facts = [word for word in _telling(evidence.answer) if not _among(word, asked)]
    lines = list(_lines(evidence))
    if not facts:
        return Assessment("unknown", "the answer states nothing that could be looked up")
    titles = {window.id: f"{window.title} {window.app}" for window in evidence.after.scene.windows}
    if "title" in asked or "window" in _words(question):
        lines += [_title_line(window) for window in evidence.after.windows if window.active]
    on_screen = {word for line in lines for word in _words(line.text)}
    if missing := [
        fact for fact in facts if fact not in on_screen and not _among(fact, _words(" ".join(titles.values())))
    ]:
        return Assessment("unknown", f"the answer has {quoted(missing[0])}, which the screen does not show")
    # A word of the question that the screen does not use, as in "what time", cannot point anywhere.
    pointers = [word for word in asked if _among(word, on_screen) or _is_reasoned(word)]
    named = {word for found in re.findall(r"(?<!^)\b[A-Z\d][\w.-]*", question) for word in _telling(found)}
    if absent := [word for word in named if not _among(word, on_screen | set(_words(" ".join(titles.values()))))]:
        return Assessment("unknown", f"the question is about {quoted(absent[0])}, which the screen does not show")
    if "how many" in question.casefold() and not any(line.node.role == "columnheader" for line in lines):
        pointers.append("how many")
    for line in (line for line in lines if set(facts) & set(_words(line.text))):
        header = _header(line, lines)
        around = _words(" ".join(other.text for other in [*_row(line, lines), *filter(None, [header])]))
        title = _words(titles.get(line.node.window, ""))
        if not all(fact in around or _among(fact, title) for fact in facts):
            continue
        is_meant = all(_among(word, around) for word in pointers) if pointers else _stands_alone(line, lines, facts)
        # In a table the row is not enough: the question must also name the column.
        is_meant = is_meant and _is_told_whole(line, facts, asked) and not _has_a_rival(line, lines, pointers, asked)
        if is_meant and (_names_column(header, line, asked, lines) if header else not _has_a_twin(line, lines)):
            return Assessment("proven", f"the answer agrees with {quoted(line.text)} on the screen", line.node.window)
    return Assessment("unknown", "the answer's words are on the screen, but not with what was asked about")


def _is_told_whole(line: _Line, facts: list[str], asked: list[str]) -> bool:
    """`Shipped` is not the answer that `Not shipped` gives, nor one of a line's two numbers."""
    value = line.text.rpartition(": ")[2] if len(line.text.split(": ")) == 2 else line.text
    rest = [word for word in _telling(value) if word not in facts and not _among(word, asked)]
    if any(word in words("any.negation") or word in words("any.condition") for word in rest):
        return False
    is_a_number = all(fact[-1].isdigit() for fact in facts)
    return not any(word[-1].isdigit() for word in rest) if is_a_number else not rest


def _has_a_rival(line: _Line, lines: list[_Line], pointers: list[str], asked: list[str]) -> bool:
    """Whether another row fits the question as well, as `Total` does beside `Total before tax`."""

    def extra_words(one: _Line) -> int | None:
        said = _telling(" ".join(other.text for other in _row(one, lines)))
        fits = all(_among(word, said) for word in keys)
        return sum(not _among(word, asked) and not word[-1].isdigit() for word in said) if fits else None

    own = _row(line, lines)
    keys = [word for word in pointers if _among(word, _words(" ".join(other.text for other in own)))]
    ours = extra_words(line) or 0
    others = (
        other for other in lines if other not in own and other.node.role not in ("heading", "columnheader", "tab")
    )
    is_tabular = _header(line, lines) is not None
    rivals = (
        extra_words(other)
        for other in others
        if other.node.window == line.node.window
        and len(_words(" ".join(o.text for o in _row(other, lines)))) > len(keys)
    )
    return bool(keys) and any(theirs is not None and (is_tabular or theirs <= ours or ours > 0) for theirs in rivals)


def _has_a_twin(line: _Line, lines: list[_Line]) -> bool:
    """Whether its row has another value of its form, with no heading to tell them apart: an old price and a new."""
    forms = [re.sub(r"[\d.,]+", "0", other.text) for other in _row(line, lines) if other.text != line.text]
    return re.sub(r"[\d.,]+", "0", line.text) in forms


def _stands_alone(line: _Line, lines: list[_Line], facts: list[str]) -> bool:
    """Whether the answer gives the whole line, and its window has little else to say: a display, or a notice."""
    neighbours = [other for other in lines if other.node.window == line.node.window]
    fields = [other for other in neighbours if other.node.role in FIELD_ROLES]
    return set(_telling(line.text)) <= set(facts) and (len(neighbours) <= _FEW or fields == [line])


def _names_column(header: _Line, line: _Line, asked: list[str], lines: list[_Line]) -> bool:
    if any(_among(word, asked) for word in _words(header.text)):
        return True
    # With no column named, only a sum of money is told from its neighbours by its own form.
    sums = [other for other in _row(line, lines) if re.search(r"[$£€¥₹]", other.text)]
    return sums == [line] and not any(
        _among(w, asked) for o in lines if o.node.role == "columnheader" for w in _words(o.text)
    )


def _yes_or_no(asked: list[str], evidence: Evidence) -> Assessment:
    """Only a control's state can bear out a yes or a no."""
    states = {node.name: "checked" in node.states for node in evidence.after.nodes if node.role in TOGGLE_ROLES}
    states |= {path.rpartition(" > ")[2]: on for path, on in evidence.after.toggles.items()}
    is_negative = any(word in words("question.off") for word in asked)
    subject = [word for word in asked if word not in words("question.off") and word not in words("question.on")]
    named = [name for name in states if subject and _telling(name) == subject]
    said = re.match(r"\W*(yes|no)\b", evidence.answer, re.IGNORECASE)
    if len(named) != 1 or said is None:
        return Assessment("unknown", "no control's state bears out a yes or a no")
    agrees = (said[1].lower() == "yes") == (states[named[0]] != is_negative)
    detail = f"{quoted(named[0])} is {'checked' if states[named[0]] else 'not checked'}"
    return Assessment("proven" if agrees else "broken", detail)


def _lines(evidence: Evidence) -> Iterator[_Line]:
    """What the screen says, apart from the labels of commands and whatever was typed during the run."""
    first = {node.id: node.value for node in evidence.before.nodes}
    for node in evidence.after.scene.nodes:
        if node.role in _SILENT_ROLES or (is_typed_into(node) and first.get(node.id, "") != node.value):
            continue
        text = node.value if "multiline" in node.states else phrases.said(node)
        yield from (_Line(node, line) for line in (text or "").splitlines() if line.strip())


def _title_line(window: Window) -> _Line:
    top = window.frame._replace(height=1)
    node = Node(role="text", name=window.title, box=top, source="accessibility", window=window.id)
    return _Line(node, f"title: {window.title}")


def _row(line: _Line, lines: list[_Line]) -> list[_Line]:
    if "multiline" in line.node.states:
        return [line]
    box = line.node.box
    return [
        other
        for other in lines
        if other.node.window == line.node.window
        and "multiline" not in other.node.states
        and box.y <= other.node.box.center.y < box.bottom
    ]


def _header(line: _Line, lines: list[_Line]) -> _Line | None:
    box = line.node.box
    above = [
        o for o in lines if o.node.role == "columnheader" and o.node.window == line.node.window and o.node.box.y < box.y
    ]
    return next((o for o in reversed(above) if o.node.box.x <= box.center.x < o.node.box.right), None)


def _words(text: str) -> list[str]:
    return terms_in(phrases.folded(text))


def _telling(text: str) -> list[str]:
    """Without the words that any question or answer has."""
    return [word for word in _words(text) if word not in words("question.filler")]


def _is_reasoned(word: str) -> bool:
    return is_comparing(word) or word in words("any.negation")


def _among(word: str, others: list[str] | set[str]) -> bool:
    return any(word.removesuffix("s") == other.removesuffix("s") for other in others)
