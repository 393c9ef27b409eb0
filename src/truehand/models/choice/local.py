"""The built-in chooser: it picks the command that a request describes, with no key and no server.

A similarity is no confidence. Each command gets a score from its words and its meaning, "none of these" gets a fixed
one, and a softmax turns them into probabilities. `python -m benchmarks.chooser --fit` gives the weights.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from truehand.models.choice import sentences, words
from truehand.models.choice.ballot import NONE, Ballot, Option, Reach, Returns, Vote, above_chance
from truehand.models.choice.sentences import SentenceModel

_RIVALS = 5
_SHORTLIST = 16
_LEAST_NEARNESS = 0.53
"""Of a word to one of a command's own, for it to count as another way of saying that."""
_CAUTION = 0.4
"""Added to the fitted score of "none": a wrong command costs more than a stop."""
_MODESTY = 0.75
"""Scales every score, because weights that were fitted to a few requests are too sure of new ones."""


class Weights(NamedTuple):
    features: tuple[float, ...]
    none: float


BY_WORDS = Weights((12.87, 3.5), 5.8)
BY_MEANING = Weights((6.41, 1.82, 12.04, 2.05, 2.26), 9.56)


class LocalChooser:
    """It answers a choice among options that have a `path`, and leaves any other question open."""

    name = "local"
    reach = Reach(most_options=2000)

    def __init__(self, load: Callable[[Callable[[], None]], SentenceModel | None] = sentences.load) -> None:
        self._load = load

    def ask(self, ballot: Ballot, checkpoint: Callable[[], None]) -> Returns:
        votes = {}
        for name, question in ballot.questions.items():
            if commands := [option for option in question.options if option.path]:
                votes[name] = _vote(ballot.task, commands, self._load(checkpoint))
        return Returns(votes)


def features(request: str, commands: Sequence[Option], model: SentenceModel | None) -> NDArray[np.float64]:
    """A row a command: its overlap in words, then its nearness in meaning.

    A command that the request speaks against gets nothing: to a sentence model, opposites are near.
    """
    overlaps = words.overlaps(request, commands)
    table = np.array([(overlap.explained, overlap.named) for overlap in overlaps])
    if model:
        whole = model.similarities(request, [f"{_name(c)}: {c.hint}" if c.hint else " ".join(c.path) for c in commands])
        finer = np.zeros((len(commands), 2))
        for index in np.argsort(-(whole + table[:, 0]))[:_SHORTLIST]:
            finer[index] = _nearness_of_name(request, commands[index], model)
        table = np.column_stack([table, whole, finer])
    table[[overlap.is_opposed for overlap in overlaps]] = 0
    return table


def _nearness_of_name(request: str, command: Option, model: SentenceModel) -> tuple[float, float]:
    """As a whole, and of its least-matched word: nothing in "remove duplicate lines" is near the Sort of Sort Lines."""
    asked = words.telling(request) or [request]
    matches = [float(model.similarities(word, asked).max()) for word in words.telling(command.path[-1])]
    return float(model.similarities(request, [_name(command)])[0]), min(matches, default=0.0)


def _name(command: Option) -> str:
    """With its submenu's, since `4` means little without `Tab Size`."""
    return " ".join(command.path[-2:] if len(command.path) > 2 else command.path[-1:])


def probabilities(table: NDArray[np.float64], weights: Weights) -> NDArray[np.float64]:
    """Of each command, and last of none."""
    scores = np.append(table @ weights.features, weights.none)
    odds: NDArray[np.float64] = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def _accounts_for(request: str, index: int, commands: Sequence[Option], model: SentenceModel | None) -> bool:
    """Whether the command says every word of the request, or one near it in meaning."""
    command = commands[index]
    own = [*words.telling(" ".join([*command.path[-2:], command.hint])), _name(command)]
    return all(
        model is not None and model.similarities(word, own).max() >= _LEAST_NEARNESS
        for word in words.unaccounted(request, command, commands)
    )


def _vote(request: str, commands: Sequence[Option], model: SentenceModel | None) -> Vote:
    fitted = BY_MEANING if model else BY_WORDS
    weights = Weights(tuple(_MODESTY * weight for weight in fitted.features), _MODESTY * (fitted.none + _CAUTION))
    chances = probabilities(features(request, commands, model), weights)
    # "Undo my last order" is no request for Undo. The vote goes to none, and not to the next best command.
    if (first := int(np.argmax(chances))) < len(commands) and not _accounts_for(request, first, commands, model):
        chances[[first, -1]] = chances[[-1, first]]
    labels = [*(command.label for command in commands), NONE]
    ranked = {labels[index]: float(chances[index]) for index in np.argsort(-chances, kind="stable")[:_RIVALS]}
    best = next(iter(ranked))
    return Vote(above_chance(ranked[best], len(labels)), best, ranked)
