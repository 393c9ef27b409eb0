"""What is plain in a task that is not a list of instructions, such as a quoted text and the file that it is for."""

import re
from typing import Literal

from truehand.instructions import kinds
from truehand.instructions.quotes import SLOT, Lifted
from truehand.instructions.task import ABSOLUTE_PATH, Task
from truehand.verifier.assertions.base import Assertion, Unchecked
from truehand.verifier.assertions.writing import Draft, Made, NothingUnsaved, Saved
from truehand.verifier.plan import Plan, Requirement
from truehand.vocabulary import words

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


def derive(task: Task) -> Plan:
    outside, lifted = task.outside.rstrip("?"), task.lifted
    if whole := _whole(outside, lifted):
        return Plan(requirements=(Requirement(whole),))
    parts: list[Assertion] = []
    if not (task.says("task.hedges") or task.says("any.negation")):
        paths = (lifted.restore(found["path"]) for found in re.finditer(_SAVED_AS, outside, re.IGNORECASE))
        parts += [Made(path, "file") for path in paths if _names_a_file(path)]
    if task.asks_to("save"):
        parts.append(NothingUnsaved())
    requirements = (*(Requirement(part, is_needed=False) for part in parts), Requirement(Unchecked("the run")))
    clauses = re.split(r",? (?:and|then) |, ", outside)
    only_looks = words("task.looks").begin(outside) and not any(map(words("task.commits").begin, clauses[1:]))
    return Plan(requirements=requirements, is_open_ended=True, must_change=not only_looks)


def _names_a_file(path: str) -> bool:
    """A bare name may be in any folder, and a path with no ending may be a folder."""
    return re.fullmatch(rf"{ABSOLUTE_PATH}.*\.\w+", path) is not None


def _whole(outside: str, lifted: Lifted) -> Assertion | None:
    """One assertion that says all that the task does."""
    for pattern, start in _WRITINGS:
        if (found := re.fullmatch(pattern, outside, re.IGNORECASE)) and _names_a_file(lifted.restore(found["path"])):
            edit = kinds.Type(lifted.restore(found["text"]))
            is_last = outside.casefold().startswith("append")
            return Saved(lifted.restore(found["path"]), Draft((edit,), start=start), is_last)
    if (found := re.fullmatch(_FOLDER, outside, re.IGNORECASE)) and re.match(
        ABSOLUTE_PATH, lifted.restore(found["path"])
    ):
        return Made(lifted.restore("/".join(filter(None, (found["path"].rstrip("/"), found["name"])))), "folder")
    return None
