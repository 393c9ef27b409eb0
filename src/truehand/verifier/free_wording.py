"""What is plain in a task that is not a list of instructions, such as a quoted text and the file that it is for."""

import re
from typing import Literal

from truehand.instructions import kinds
from truehand.instructions.quotes import SLOT, Lifted, NotUnderstood, lift
from truehand.verifier.assertions.base import Assertion, Unchecked
from truehand.verifier.assertions.writing import Draft, Made, NothingUnsaved, Saved
from truehand.verifier.plan import Plan, Requirement
from truehand.verifier.titles import ABSOLUTE_PATH

_PATH = rf"(?P<path>{SLOT}|{ABSOLUTE_PATH}\S*[^\s.,;!])"
_TEXT = rf"(?:the (?:text|line|words?) )?(?P<text>{SLOT})"
_FILE = r"(?:(?:an?|the) )?(?:new )?(?:text )?(?:file|note|document) (?:called |named |at )?"
_AND_SAVE = r"(?:,? (?:and |then )+save(?: it| the file)?)?"
_WRITINGS: tuple[tuple[str, Literal["file", "file or blank"]], ...] = (
    (rf"(?:add|append) {_TEXT} to (?:{_FILE})?{_PATH}{_AND_SAVE}", "file"),
    (rf"(?:write|put|save|store) {_TEXT} (?:to|in|into|as) (?:{_FILE})?{_PATH}{_AND_SAVE}", "file or blank"),
    (
        rf"(?:create|make|write) (?:{_FILE})?{_PATH},? (?:containing|with|saying|that says|that contains) {_TEXT}",
        "file or blank",
    ),
)
_FOLDER = (
    r"(?:create|make|add) (?:an?|the) (?:new )?(?:folder|directory) (?:called |named |at )?"
    rf"(?:(?P<name>{SLOT}|\S+) (?:in|inside|under) )?{_PATH}"
)
_SAVED_AS = rf"\b(?:save|export)\b[^.,;]{{0,40}}? (?:as|to) {_PATH}"
# After any of these, the words no longer say for certain what is to be.
_HEDGE = re.compile(r"\b(?:not|never|without|no|if|unless|or|instead|delete|remove|rename|move)\b|n['’]t\b", re.I)
_COMMITS = re.compile(
    r"\b(?:send|submit|save|post|publish|apply|confirm|book|order|buy|pay|create|make(?! sure)|add|rename|move"
    r"|delete|remove|search|sign|log ?in|subscribe|reply|tell|e-?mail|message|share|upload|export|print"
    r"|press|click|hit)\b",
    re.IGNORECASE,
)
# What these ask for may be on the screen, or be so, already.
_LOOKS = re.compile(r"(?:find|look|see|show|get|give|check|list|count|explain|translate|ensure|make sure)\b", re.I)
_TYPES = re.compile(r"\b(?:type|write|enter|fill|set|put|replace|paste|insert|clear|change|correct)\b", re.IGNORECASE)


def derive(task: str) -> Plan:
    lifted = _lifted(task)
    words = re.sub(r"^(?:please|can you|could you) |(?:,? please)?[.!?]*$", "", lifted.outside, flags=re.IGNORECASE)
    if whole := _whole(words, lifted):
        return Plan(requirements=(Requirement(whole),))
    parts: list[Assertion] = []
    if not _HEDGE.search(words):
        paths = (lifted.restore(found["path"]) for found in re.finditer(_SAVED_AS, words, re.IGNORECASE))
        parts += [Made(path, "file") for path in paths if _names_a_file(path)]
    if re.search(r"\bsave\b", words, re.IGNORECASE) and not re.search(r"(?:not|n['’]t|never) save", words, re.I):
        parts.append(NothingUnsaved())
    requirements = (*(Requirement(part, is_needed=False) for part in parts), Requirement(Unchecked("the run")))
    must_change = not _LOOKS.match(words) or any(map(_COMMITS.match, re.split(r",? (?:and|then) |, ", words)))
    return Plan(requirements=requirements, is_open_ended=True, must_change=must_change)


def commits(task: str) -> bool:
    """Whether the task asks for more than filled-in controls: for something to be sent, saved or made."""
    words = re.sub(
        r"\b(?:into|in|the|fill|set) (?:e-?mail|message|search|order)\b", "", _lifted(task).outside, flags=re.I
    )
    return _COMMITS.search(words) is not None


def asks_to_type(task: str) -> bool:
    return _TYPES.search(_lifted(task).outside) is not None


def _lifted(task: str) -> Lifted:
    try:
        lifted = lift(task)
    except NotUnderstood:
        lifted = Lifted(re.sub(SLOT, "", task), ())
    return Lifted(" ".join(lifted.outside.split()), lifted.strings)


def _names_a_file(path: str) -> bool:
    """A bare name may be in any folder, and a path with no ending may be a folder."""
    return re.fullmatch(rf"{ABSOLUTE_PATH}.*\.\w+", path) is not None


def _whole(words: str, lifted: Lifted) -> Assertion | None:
    """One assertion that says all that the task does."""
    for pattern, start in _WRITINGS:
        if (found := re.fullmatch(pattern, words, re.IGNORECASE)) and _names_a_file(lifted.restore(found["path"])):
            edit = kinds.Type(lifted.restore(found["text"]))
            return Saved(lifted.restore(found["path"]), Draft((edit,), start=start))
    if (found := re.fullmatch(_FOLDER, words, re.IGNORECASE)) and re.match(
        ABSOLUTE_PATH, lifted.restore(found["path"])
    ):
        return Made(lifted.restore("/".join(filter(None, (found["path"].rstrip("/"), found["name"])))), "folder")
    return None
