"""Dates and times. A caller gives them as ISO 8601 does, whatever order the control shows them in."""

import re
from collections.abc import Sequence
from datetime import date

from truehand.desktop import describe, read_back
from truehand.desktop.action import Action
from truehand.desktop.driver import Driver
from truehand.desktop.outcome import Proof
from truehand.desktop.read_back import Check
from truehand.desktop.screen_driver import ScreenDriver
from truehand.desktop.typing_loop import Typing
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.nodes import Node

_PART = re.compile(r"(year|month|week|day|hour|minute|second|am/pm)s?\b", re.IGNORECASE)
_ISO = re.compile(
    r"(?:(?P<year>\d{4})-(?:W(?P<week>\d\d)|(?P<month>\d\d)(?:-(?P<day>\d\d))?))?"
    r"[T ]?(?:(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
)
_SECTION = re.compile(r"\d+|[AP]M", re.IGNORECASE)
_SHOWN_DATE = re.compile(r"(\d{1,4})([./-])(\d\d?)\2(\d{1,4})")


def is_part(node: Node) -> bool:
    """A browser shows a date as spin buttons that take digits but hold no text, each named for its part."""
    return (node.role, node.name) == ("textbox", "AM/PM") or (
        node.role == "spinbutton"
        and "editable" not in node.states
        and bool(_PART.match(node.name))
        and node.box.width < 6 * node.box.height
    )


def parts_among(nodes: Sequence[Node]) -> list[Node]:
    """The parts of one date, if the nodes begin with them."""
    parts = list(filter(is_part, nodes))
    return parts if len(parts) > 1 and parts[0] is nodes[0] else []


def parts_in(field: Node, nodes: Sequence[Node]) -> list[Node]:
    """Firefox lists a date as a field around its parts."""
    inside = [node for node in nodes if node.window == field.window and field.box.contains(node.box.center)]
    return parts_among(list(filter(is_part, inside))) if field.role == "textbox" else []


def show(parts: Sequence[Node], value: str) -> bool:
    """Whether the parts hold that date or time."""
    return all(_is_same(part.value or "", wanted) for part, wanted in zip(parts, _texts(parts, value), strict=True))


def fill(driver: Driver, action: Action, parts: Sequence[Node], value: str) -> Check:
    """Each part is clicked, since where the focus goes by itself depends on the digits."""
    for part, text in zip(parts, _texts(parts, value), strict=True):
        driver.click(action, part)
        Typing(driver, action, text[0] if text.isalpha() else text).run(None, overwrite=False)

    def check() -> Proof:
        now = [fresh for part in parts if (fresh := driver.current(part))]
        if len(now) < len(parts):
            return Proof(False)
        holds, shown = show(now, value), ", ".join(f"{_kind(part)} {part.value or 'empty'}" for part in now)
        return Proof(holds, f"{'it' if holds else 'but it'} now reads {quoted(shown)}", refutes=not holds)

    return check


def has_sections(field: Node, text: str) -> bool:
    """Qt's box for a date or a time takes one section at a time. The text must have as many."""
    shown = field.value or ""
    is_date = field.role == "spinbutton" and bool(_SHOWN_DATE.match(shown) or re.match(r"\d\d?:\d\d", shown))
    return is_date and len(_SECTION.findall(shown)) == len(_SECTION.findall(text))


def fill_sections(driver: ScreenDriver, action: Action, field: Node, text: str) -> Check:
    """Each is reached from the start, since whether the caret moves on by itself depends on the digits."""
    driver.enter(action, field)
    # A 31st is refused while the month is a short one, so a section may need a second turn.
    for number, wanted in [*enumerate(_SECTION.findall(text))] * 2:
        shown = _SECTION.findall(driver.text_in(field) or "")
        if number < len(shown) and not _is_same(shown[number], wanted):
            driver.press(action, "home")
            driver.press(action, *(("tab", number) if number else ("shift+right", len(shown[0]))))
            Typing(driver, action, wanted[0] if wanted.isalpha() else wanted).run(None, overwrite=False)
    driver.press(action, "home")
    return read_back.of_text(field, driver.text_in, text, replaces=True)


def as_shown_in(field: Node, value: str) -> str:
    """An ISO date in the order of a spin box that shows a date. Any other value is left as it is."""
    shown = _SHOWN_DATE.fullmatch(field.value or "") if field.role == "spinbutton" else None
    if not (shown and re.fullmatch(r"\d{4}-\d\d-\d\d", value)):
        return value
    (year, month, day), (first, separator, second, last) = _checked(value).split("-"), shown.groups()
    if len(first) == 4:
        return separator.join((year, month, day))
    # Only with a slash is the month ever first.
    is_day_first = int(first) > 12 or (int(second) <= 12 and separator != "/")
    if not (is_day_first or int(second) > 12 or day == month):
        raise TruehandError(
            "bad_arguments",
            f"{describe.name(field)} shows {quoted(shown[0])}, which does not tell the day from the month. "
            "Give the date in that form.",
        )
    ordered = (day, month) if is_day_first else (month, day)
    is_padded = len(first) == len(second) == 2
    return separator.join([*(part if is_padded else str(int(part)) for part in ordered), year[-len(last) :]])


def _texts(parts: Sequence[Node], value: str) -> list[str]:
    """What each part must read."""
    kinds, given = list(map(_kind, parts)), _ISO.fullmatch(value.strip())
    texts = {"second": "00"} | {kind: text for kind, text in (given.groupdict() if given else {}).items() if text}
    if "hour" in texts:
        hour = int(texts["hour"])
        texts |= {
            "am/pm": "PM" if hour >= 12 else "AM",
            "hour": f"{(hour % 12 or 12) if 'am/pm' in kinds else hour:02}",
        }
    if not set(kinds) <= set(texts):
        raise TruehandError(
            "bad_arguments",
            f"{quoted(value)} does not give the {', '.join(kinds)}. Write 2031-02-03, 14:30 or 2031-02-03T14:30.",
        )
    if "day" in texts:
        _checked(value.strip()[:10])
    return [texts[kind] for kind in kinds]


def _checked(iso: str) -> str:
    try:
        return date.fromisoformat(iso).isoformat()
    except ValueError:
        raise TruehandError("bad_arguments", f"There is no such day as {quoted(iso)}.") from None


def _kind(part: Node) -> str:
    found = _PART.match(part.name)
    return found[1].lower() if found else ""


def _is_same(shown: str, wanted: str) -> bool:
    """A month may show as its name."""
    names = {f"{date(2000, number, 1):%B}".lower(): f"{number:02}" for number in range(1, 13)}
    return bool(shown) and names.get(shown.lower(), shown).lower().zfill(4) == wanted.lower().zfill(4)
