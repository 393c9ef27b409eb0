"""A small grammar for plain instructions. It would rather not understand than guess."""

import contextlib
import re
from collections.abc import Callable
from typing import cast

from truehand.desktop import shortcuts
from truehand.errors import TruehandError
from truehand.instructions import kinds
from truehand.instructions.addresses import is_address
from truehand.instructions.kinds import Instruction
from truehand.instructions.quotes import SLOT, Lifted, NotUnderstood, lift
from truehand.keys import parse_chord
from truehand.platforms.base import Direction

_VERBS = (
    "open|launch|start|run|switch|focus|go|navigate|visit|browse|click|double|right|tap|push|hit|press|type|write|enter"
    "|input|put|fill|set|clear|tick|untick|check|uncheck|enable|disable|turn|choose|select|pick|scroll|wait|pause|save"
    "|find|replace|take|copy|cut|paste|undo|redo|close|quit|reload|refresh|zoom"
)
_FILLER = r"(?:(?:and|then|next|now|finally|first|afterwards|after that|also|please|can you|could you)\b[\s,]*)*"
_JOINT = re.compile(
    rf"(?:\s*[,;\n]\s*|\.\s+|\s+(?=(?:and|then)\s)){_FILLER}(?:(?:\d+[.)]|[-*•])\s+)?(?=(?:{_VERBS})\b)", re.I
)
# Where a joint would cut one instruction in two.
_UNCUT = re.compile(rf"\b(?:find|search for)(?P<old> {SLOT}| \S+)?,? and replace(?: (?:it|them))?(?= )", re.I)
_IN_APP = re.compile(r"^in (?P<app>[^,]+), ", re.I)
_VAGUE = re.compile(
    r"^(?:a|an|some|any|each|every|all|my|your|his|her|their|its|it|this|that|something|whatever|what|today's)(?:\s|$)"
    r"|\b(?:if|whether|unless|until|when|while|that|which|whose|where|because|then)\b"
    r"|(?:,|\band|\bor|\bbut) [a-z]|\btimes$"
)
_NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10, "once": 1, "twice": 2}
_NUMBER = rf"\d{{1,4}}(?:\.\d+)?|{'|'.join(_NUMBERS)}"
_LONGEST_NAME = 6
_MOST_REPEATS = 100


class _Clause:
    """The parts of one matched clause, with their quoted strings put back."""

    def __init__(self, match: re.Match[str], lifted: Lifted) -> None:
        self.match = match
        self._lifted = lifted

    def name(self, group: str) -> str:
        """Of a control, an app or a file."""
        text = re.sub(r"^the ", "", self.match[group] or "", flags=re.I)
        if _VAGUE.search(text) or len(text.replace(">", " ").split()) > _LONGEST_NAME + 2 * text.count(">"):
            raise NotUnderstood
        return self._lifted.restore(text)

    def text(self, group: str) -> str:
        """What is to be typed. Unquoted, it must not be a description, such as "the answer" or "a poem"."""
        text = re.sub(rf"^(?:the )?(?:text|words?|value|number) (?={SLOT}$)", "", self.match[group], flags=re.I)
        if not re.fullmatch(SLOT, text) and (re.search(rf"{SLOT}|^the ", text, re.I) or not self.name(group)):
            raise NotUnderstood
        return self._lifted.restore(text)

    def number(self, group: str, default: float) -> float:
        word = (self.match[group] or "").lower()
        return _NUMBERS.get(word) or float(word or default)


def parse(task: str) -> list[Instruction]:
    """Every instruction in the task, or `NotUnderstood` if any part is something else."""
    lifted = lift(task)
    outside = re.sub(r"[^\S\n]+", " ", lifted.outside).strip()
    outside = _UNCUT.sub(lambda found: f"replace{found['old'] or ''}", outside)
    outside = re.sub(rf"^{_FILLER}(?:(?:\d+[.)]|[-*•]) )?", "", outside, flags=re.I)
    outside = _IN_APP.sub(r"switch to \g<app>, ", outside)
    return [_read(clause, lifted) for clause in _JOINT.split(outside)]


def _read(clause: str, lifted: Lifted) -> Instruction:
    clause = re.sub(r"(?:,? please)?(?<![+\s])[.!,;]*\s*$", "", clause.strip(), flags=re.I)
    for pattern, build in _RULES:
        if match := pattern.fullmatch(clause):
            with contextlib.suppress(NotUnderstood):
                return build(_Clause(match, lifted))
    if shortcuts.name_of(clause):
        return kinds.Shortcut(clause.lower())
    words = lifted.restore(clause, '"')
    raise NotUnderstood(f"{words[:200]!r} is not a plain instruction")


def _open(clause: _Clause) -> Instruction:
    name = clause.name("name")
    return kinds.Shortcut(f"open {name}".lower()) if shortcuts.name_of(f"open {name}") else kinds.Open(name)


def _go_to(clause: _Clause) -> Instruction:
    address = clause.name("name")
    if not is_address(address):
        raise NotUnderstood
    return kinds.GoTo(address)


def _click(clause: _Clause) -> Instruction:
    how = (clause.match["how"] or "").lower()
    return kinds.Click(clause.name("name"), "right" if how == "right" else "left", 2 if how == "double" else 1)


def _press(clause: _Clause) -> Instruction:
    key, times = clause.name("name"), int(clause.number("times", 1))
    try:
        parse_chord(key)
    except TruehandError:
        raise NotUnderstood from None
    if not 1 <= times <= _MOST_REPEATS:
        raise NotUnderstood
    return kinds.Press(key, times)


def _type(clause: _Clause) -> Instruction:
    return kinds.Type(clause.text("text"), clause.name("name"))


def _fill(clause: _Clause) -> Instruction:
    return kinds.Type(clause.text("text"), clause.name("name"), replace=True)


def _scroll(clause: _Clause) -> Instruction:
    return kinds.Scroll(cast(Direction, clause.match["direction"].lower()), max(1, int(clause.number("count", 3))))


_INTO = r"(?: (?:in|into|in to|inside) (?P<name>.+))?"
_BUILDERS: tuple[tuple[str, Callable[[_Clause], Instruction]], ...] = (
    (r"take a screenshot|screenshot", lambda c: kinds.TakeScreenshot()),
    (r"(?:go to|navigate to|browse to|visit|open) (?P<name>\S+)(?: in (?:the|a|my) browser)?", _go_to),
    (r"(?:open(?: up)?|launch|start|run) (?:an? |my )?(?P<name>.+?)(?: app| application| program)?", _open),
    (r"(?:switch to|focus(?: on)?) (?P<name>.+?)(?: window)?", lambda c: kinds.SwitchTo(c.name("name"))),
    (rf"(?:press|hit) (?:the )?(?P<name>.+?)(?: key)?(?: (?P<times>{_NUMBER})(?: times?|(?<=ce)))?", _press),
    (r"(?:(?P<how>double|right|left)[ -]?)?(?:click|tap|push|press|hit)(?: on)? (?P<name>.+)", _click),
    (rf"(?:type|write|enter|input|put)(?: in)? (?P<text>(?:[a-z ]+ )?{SLOT}){_INTO}", _type),
    (rf"type(?: in)? (?P<text>.+?){_INTO}", _type),
    (r"(?:enter|input|put) (?P<text>.+?) (?:in|into) (?P<name>.+)", _type),
    (r"fill(?: in| out)? (?P<name>.+?) with (?P<text>.+)", _fill),
    (rf"set (?P<name>.+?) to (?P<text>{SLOT})", _fill),
    (r"clear (?P<name>.+ (?:field|box))", lambda c: kinds.Type("", c.name("name"), replace=True)),
    (r"(?:tick|check|enable|turn on|switch on) (?P<name>.+)", lambda c: kinds.Tick(c.name("name"), True)),
    (r"(?:untick|uncheck|disable|turn off|switch off) (?P<name>.+)", lambda c: kinds.Tick(c.name("name"), False)),
    (r"turn (?P<name>.+) (?P<how>on|off)", lambda c: kinds.Tick(c.name("name"), c.match["how"].lower() == "on")),
    (
        r"(?:choose|select|pick) (?P<option>.+?) (?:from|in) (?P<name>.+)",
        lambda c: kinds.Choose(c.name("option"), c.name("name")),
    ),
    (rf"(?:choose|select|pick) (?P<name>{SLOT}|.+>.+)", lambda c: kinds.Click(c.name("name"))),
    (rf"scroll (?P<direction>up|down|left|right)(?: (?:by )?(?P<count>{_NUMBER})(?: times?| notch(?:es)?)?)?", _scroll),
    (
        rf"(?:wait|pause)(?: for)? (?P<count>{_NUMBER}) ?(?:s|secs?|seconds?)",
        lambda c: kinds.Wait(c.number("count", 1)),
    ),
    (
        r"wait (?:for|until) (?P<text>.+?) (?:to disappear|disappears|is gone|to go away)",
        lambda c: kinds.WaitFor(c.text("text"), gone=True),
    ),
    (
        r"wait (?:for|until(?: you see)?) (?P<text>.+?)(?: to appear| appears| shows| is (?:shown|visible))?",
        lambda c: kinds.WaitFor(c.text("text")),
    ),
    (r"save(?: it| this| that| the \w+)? (?:as|to) (?P<text>.+)", lambda c: kinds.SaveAs(c.text("text"))),
    (
        r"replace (?:all |every )?(?P<old>.+?) (?:with|by) (?P<new>.+?)(?: everywhere)?",
        lambda c: kinds.Replace(c.text("old"), c.text("new")),
    ),
)
_RULES = [(re.compile(pattern, re.I), build) for pattern, build in _BUILDERS]
