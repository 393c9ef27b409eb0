"""Reads a task as a request for one command of one app, which is all that the local chooser can carry out."""

import re
from typing import NamedTuple

from truehand.agent.deciders.choice.task_inputs import TaskInputs
from truehand.instructions import kinds
from truehand.instructions.quotes import SLOT
from truehand.instructions.task import parse
from truehand.platforms.base import App
from truehand.vocabulary import words

_MOST_WORDS = 14
_MANNERS = words("any.manners").pattern
_EDGES = re.compile(rf"^(?:\W|\b(?:and|then|to)\b|{_MANNERS})+|(?:[\s.,;:!?]|{_MANNERS})+$", re.IGNORECASE)
_SECOND_CLAUSE_OR_FILE = re.compile(r"[,;:\n]|\. |(?:^|\s)~?/\w|\w\.[a-z]\w", re.IGNORECASE)
_ONE_COMMAND = re.compile(r"\b(?:find|search) and replace\b", re.IGNORECASE)


class CommandRequest(NamedTuple):
    words: str
    """Without the app's name."""
    app: App | None

    def wants(self, state: bool) -> bool:
        """The state that a switch which is in `state` should end in."""
        if re.search(r"\btoggle\b", self.words, re.IGNORECASE):
            return not state
        return not (says_off(self.words) or words("command.away").occur_in(self.words))


def says_off(text: str) -> bool:
    return words("command.off").occur_in(text)


def request_in(inputs: TaskInputs) -> CommandRequest | None:
    """None if the task asks for anything more or other than one command."""
    if len(inputs.apps) > 1 or inputs.sites:
        return None
    text = inputs.lifted.outside
    for mention in inputs.mentions:
        text = text.replace(mention.words, "")
    text = _EDGES.sub("", text)
    if _is_more_than_a_command(_ONE_COMMAND.sub("", text)) or len(text.split()) > _MOST_WORDS:
        return None
    if re.search(SLOT, text) and not _names_a_control(inputs.lifted.restore(text, '"')):
        return None
    app = next(iter(inputs.apps.values()), None)
    return CommandRequest(" ".join(inputs.lifted.restore(text).split()), app) if text or app else None


def _is_more_than_a_command(text: str) -> bool:
    """Further steps, conditions, prohibitions, questions, text to write and files."""
    forbids = any(word in words("any.negation") and not says_off(word) for word in text.split())
    openings = ("command.writes", "question.yes_or_no", "question.may_ask", "question.pronouns")
    return (
        forbids
        or _SECOND_CLAUSE_OR_FILE.search(text) is not None
        or words("command.joins").occur_in(text)
        or any(words(name).begin(text) for name in openings)
    )


def _names_a_control(text: str) -> bool:
    steps = parse(text).plain
    return bool(steps) and all(isinstance(step, kinds.Click | kinds.Tick | kinds.Choose) for step in steps)
