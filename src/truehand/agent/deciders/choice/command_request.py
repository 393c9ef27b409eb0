"""Reads a task as a wish for one command of one app, which is all that the local chooser can grant."""

import contextlib
import re
from typing import NamedTuple

from truehand.agent.deciders.choice.task_inputs import Material
from truehand.instructions import grammar, kinds
from truehand.instructions.quotes import SLOT, NotUnderstood
from truehand.platforms.base import App

_LONGEST = 14
"""Words."""
_EDGES = re.compile(r"^(?:\W|\b(?:and|then|to|please|can you|could you)\b)+|(?:[\s.,;:!?]|\bplease\b)+$", re.I)
# Further steps, conditions, prohibitions, questions, text to write and files.
_MORE_THAN_A_COMMAND = re.compile(
    r"[,;:\n]|\. |\b(?:and|then|but|or|after|before|if|unless|when|until|except|not|never|without|twice|times)\b"
    r"|n['’]t\b|^(?:what|which|who|why|how|where|is|are|does|did|tell|type|write|say)\b|(?:^|\s)~?/\w|\w\.[a-z]\w",
    re.IGNORECASE,
)
_ONE_COMMAND = re.compile(r"\b(?:find|search) and replace\b", re.IGNORECASE)
_OFF = re.compile(r"\b(?:off|hide|disable|stop|untick|uncheck|no|unwrap|deactivate)\b", re.IGNORECASE)
_AWAY = re.compile(r"\b(?:remove|leave|exit|close|quit|end|delete|drop|rid)\b", re.IGNORECASE)


class Wish(NamedTuple):
    words: str
    """Without the app's name."""
    app: App | None

    def wants(self, state: bool) -> bool:
        """The state that a switch which is in `state` should end in."""
        if re.search(r"\btoggle\b", self.words, re.IGNORECASE):
            return not state
        return not (says_off(self.words) or _AWAY.search(self.words))


def says_off(words: str) -> bool:
    return _OFF.search(words) is not None


def wish_in(material: Material) -> Wish | None:
    if len(material.apps) > 1 or material.sites:
        return None
    words = material.lifted.outside
    for mention in material.mentions:
        words = words.replace(mention.words, "")
    words = _EDGES.sub("", words)
    is_a_name = _names_a_control(material.lifted.restore(words, '"'))
    if _MORE_THAN_A_COMMAND.search(_ONE_COMMAND.sub("", words)) or len(words.split()) > _LONGEST:
        return None
    if re.search(SLOT, words) and not is_a_name:
        return None
    app = next(iter(material.apps.values()), None)
    return Wish(" ".join(material.lifted.restore(words).split()), app) if words or app else None


def _names_a_control(words: str) -> bool:
    with contextlib.suppress(NotUnderstood):
        return all(isinstance(one, kinds.Click | kinds.Tick | kinds.Choose) for one in grammar.parse(words))
    return False
