"""Any chat model as a chooser: a schema holds each answer to an enum."""

import json
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from truehand.errors import TruehandError
from truehand.models.chat import Chat, Token
from truehand.models.choice.ballot import (
    INSTRUCTIONS,
    Ballot,
    Narrowed,
    Option,
    Question,
    Reach,
    Returns,
    Vote,
    above_chance,
)

_MOST_OPTIONS = 200
_YES_OR_NO = (Option("yes"), Option("no"))
_FORM = "Answer each question with one of its labels, and give the probability, from 0 to 1, that the answer is right."


class ChatChooser:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat

    @property
    def name(self) -> str:
        return self._chat.name

    @property
    def reach(self) -> Reach:
        return Reach(most_options=_MOST_OPTIONS, sees=self._chat.has_vision)

    def ask(self, ballot: Ballot, checkpoint: Callable[[], None]) -> Returns:
        try:
            answer = self._chat.ask(
                system=f"{INSTRUCTIONS} {_FORM}",
                prompt=_prompt(ballot),
                schema=_schema(ballot),
                images=[ballot.image] if ballot.image else [],
                checkpoint=checkpoint,
            )
        except TruehandError:
            if ballot.image and not self._chat.has_vision:
                raise Narrowed from None
            raise
        votes = {
            name: _vote(name, question, answer.value, answer.logprobs) for name, question in ballot.questions.items()
        }
        return Returns(votes, answer.usage)


def _options(question: Question) -> Sequence[Option]:
    return question.options or _YES_OR_NO


def _prompt(ballot: Ballot) -> str:
    lines = [f"Task: {ballot.task}", "", "Steps so far:", *(ballot.steps or ["none"]), "", "Screen:", ballot.screen]
    for name, question in ballot.questions.items():
        lines += ["", f"{name}: {question.text}"]
        lines += [f"- {': '.join(filter(None, (o.label, o.description)))}" for o in _options(question)]
    return "\n".join(lines)


def _schema(ballot: Ballot) -> dict[str, Any]:
    properties: dict[str, Any] = {}
    for name, question in ballot.questions.items():
        properties[name] = {"type": "string", "enum": [option.label for option in _options(question)]}
        # A list, because a grammar cannot hold a small model to a range.
        properties[f"{name}_confidence"] = {"type": "number", "enum": [tenths / 10 for tenths in range(11)]}
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _vote(name: str, question: Question, value: dict[str, Any], tokens: Sequence[Token]) -> Vote:
    """A model tends to overrate itself, so its tokens' probability counts where that is told and is lower."""
    label, labels = value[name], [option.label for option in _options(question)]
    measured = _probabilities(name, label, labels, tokens)
    probability = min(value[f"{name}_confidence"], measured.get(label, 1.0))
    if question.kind == "yes_no":
        # A no, however doubtful, is not a yes.
        return Vote(probability if label == "yes" else min(1 - probability, 0.2))
    return Vote(above_chance(probability, len(labels)), label, measured)


def _probabilities(name: str, label: str, labels: Sequence[str], tokens: Sequence[Token]) -> dict[str, float]:
    """Of the label that was written, and of those that a rival token would have led to."""
    reply = "".join(token.text for token in tokens)
    found = re.search(rf'"{name}"\s*:\s*"((?:[^"\\]|\\.)*")', reply)
    if found is None:
        return {}
    start, end = found.span(1)
    spellings = {other: json.dumps(other, ensure_ascii=False)[1:] for other in labels if other != label}
    probabilities: dict[str, float] = {}
    so_far, position = 1.0, 0
    for token in tokens:
        # A token that only closes the string chooses nothing, unless a longer label goes on from there.
        is_settled = position == end - 1 and not any(other.startswith(label) for other in spellings)
        if position < end and position + len(token.text) > start and not is_settled:
            for rival, logprob in token.rivals.items():
                written = (reply[:position] + rival)[start:]
                led_to = [other for other, spelt in spellings.items() if spelt.startswith(written[: len(spelt)])]
                if written and len(led_to) == 1 and not found[1].startswith(written):
                    probabilities[led_to[0]] = max(probabilities.get(led_to[0], 0.0), so_far * math.exp(logprob))
            so_far *= math.exp(min(token.logprob, 0.0))
        position += len(token.text)
    return probabilities | {label: so_far}
