"""How to see that a click or typed text took: one set of rules for the pointer, accessibility and the DOM."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from rapidfuzz import fuzz

from truehand.desktop.events import Event
from truehand.desktop.outcome import Proof
from truehand.names import plain_punctuation, quoted
from truehand.nodes import FIELD_ROLES, TOGGLE_ROLES, Node, State
from truehand.safety.secrets import is_secret_field

Check = Callable[[], Proof]
Current = Callable[[Node], Node | None]

_LONGEST_SHOWN = 200
LIST_MARK = r"(?:(?:[^\w\s]|[\w.]{1,8}[.)])\s)?"
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_UNIT = re.compile(r"(?<=\d)\s?(?:pt|px|mm|cm|in|s|ms|[%°″\"])$")


@dataclass(frozen=True, kw_only=True)
class FieldRead(Event):
    """A field or cell was read back after typing, and before any Enter that would submit it."""

    field: Node
    typed: str
    proof: Proof


def of_click(node: Node, current: Current) -> Check | None:
    """None for a control that does not show whether it was clicked."""
    if node.role in TOGGLE_ROLES:
        return of_state(node, current, "checked", node.role.endswith("radio") or "checked" not in node.states)
    if node.source != "accessibility":
        return None
    if (
        node.role in FIELD_ROLES - {"combobox", "spinbutton"}
        or node.is_paragraph
        or (node.table and node.table.is_sheet)
    ):
        return of_state(node, current, "focused", True)
    return None


def of_state(node: Node, current: Current, state: State, wanted: bool) -> Check:
    """That the control has the state, or lacks it."""

    def check() -> Proof:
        now = current(node)
        if now is None:
            return Proof(False)
        holds, detail = (state in now.states) == wanted, f"it is {'' if state in now.states else 'not '}{state}"
        return Proof(holds, detail, refutes=not holds and node.source == "accessibility")

    return check


def of_text(
    field: Node, text_in: Callable[[Node], str | None], typed: str, *, replaces: bool, is_secret: bool = False
) -> Check:
    """That the field holds `typed` and nothing else, or else holds it once more. Call this before typing."""
    wanted = _as_compared(typed)
    before = "" if replaces else _as_compared(text_in(field) or "")
    # A document puts a bullet or a number before each paragraph of a list.
    mark = LIST_MARK if field.is_paragraph else ""
    lines = f"\n{mark}".join(map(re.escape, wanted.split("\n")))

    def check() -> Proof:
        now = text_in(field)
        if now is None:
            return Proof(False)
        shown = _as_compared(now)
        if mark:
            is_added = not replaces and len(re.findall(lines, shown)) > len(re.findall(lines, before))
            holds = is_added or re.fullmatch(mark + lines, shown) is not None
        else:
            holds = shown == wanted or (not replaces and shown.count(wanted) > before.count(wanted))
        # A number box adds its unit, and as many decimals as it keeps.
        is_measure = field.role in ("spinbutton", "slider") or _UNIT.search(field.value or "")
        holds = holds or bool(replaces and is_measure and _is_same_measure(now, typed))
        refutes = not holds and field.source == "accessibility" and not is_reformatted(now, typed)
        # A field that cut a secret short would show a part of it, which no redaction knows.
        if is_secret or is_secret_field(field):
            return Proof(holds, "" if holds else "but the field holds something else", refutes)
        reads = quoted(_around(typed, now), _LONGEST_SHOWN)
        return Proof(holds, f"{'it' if holds else 'but it'} now reads {reads}", refutes)

    return check


def is_same_number(first: str, second: str) -> bool:
    """A slider set to 5 may read 5.0."""
    try:
        return Decimal(first) == Decimal(second)
    except InvalidOperation:
        return False


def is_reformatted(shown: str, typed: str) -> bool:
    """Whether an app may only have put the text in its own form: `(555) 0100` for `5550100`, `$3.14` for `3.141`."""
    if unit := _unit_of(typed):
        if _unit_of(shown) not in ("", unit):
            return True  # It was converted.
        typed = _UNIT.sub("", typed)
    if _NUMBER.fullmatch(typed) and (found := _NUMBER.search(shown.replace(",", ""))):
        number = Decimal(found[0])
        if abs(number - Decimal(typed)) * 2 <= Decimal(1).scaleb(int(number.as_tuple().exponent)):
            return True
    # A lost sign or decimal point makes another number.
    is_number = _NUMBER.fullmatch(typed) and not typed.isdigit() and shown.replace(",", ".") != typed
    return not is_number and re.sub(r"\W", "", shown.casefold()) == re.sub(r"\W", "", typed.casefold())


def _is_same_measure(shown: str, typed: str) -> bool:
    is_same_unit = _unit_of(typed) in ("", _unit_of(shown))
    return is_same_unit and is_same_number(_UNIT.sub("", shown), _UNIT.sub("", typed))


def _unit_of(text: str) -> str:
    found = _UNIT.search(text)
    return re.sub('[″"]', "in", found[0].strip()) if found else ""


def _as_compared(text: str) -> str:
    """A word processor curls quotes and lengthens dashes as they are typed. The result shows what it made of them."""
    return plain_punctuation(text).replace("\xa0", " ")


def _around(typed: str, text: str) -> str:
    """Of a long text, the part that is most like what was typed."""
    if len(text) <= _LONGEST_SHOWN or not typed or len(typed) > _LONGEST_SHOWN // 2:
        return text
    match = fuzz.partial_ratio_alignment(typed, text)
    start = max(0, (match.dest_start if match else 0) - _LONGEST_SHOWN // 5)
    end = start + _LONGEST_SHOWN - 2
    return f"{'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}"
