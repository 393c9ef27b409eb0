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
_CAUTION = 0.8
"""Added to the fitted score of "none": a wrong command costs more than a stop."""


class Weights(NamedTuple):
    features: tuple[float, ...]
    none: float


BY_WORDS = Weights((13.09, 3.86), 5.35)
BY_MEANING = Weights((5.48, 2.91, 3.8, 12.81), 9.02)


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
    """A row a command: its overlap in words, then how near its name is in meaning, and how near all that is told.

    A command that the request speaks against gets nothing: to a sentence model, opposites are near.
    """
    overlaps = words.overlaps(request, commands)
    table = np.array([(overlap.explained, overlap.named) for overlap in overlaps])
    if model:
        names = [" ".join(command.path[-2:] if len(command.path) > 2 else command.path[-1:]) for command in commands]
        told = [f"{name}: {c.hint}" if c.hint else " ".join(c.path) for name, c in zip(names, commands, strict=True)]
        table = np.column_stack([table, model.similarities(request, names), model.similarities(request, told)])
    table[[overlap.is_opposed for overlap in overlaps]] = 0
    return table


def probabilities(table: NDArray[np.float64], weights: Weights) -> NDArray[np.float64]:
    """Of each command, and last of none."""
    scores = np.append(table @ weights.features, weights.none)
    odds: NDArray[np.float64] = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def _vote(request: str, commands: Sequence[Option], model: SentenceModel | None) -> Vote:
    fitted = BY_MEANING if model else BY_WORDS
    chances = probabilities(features(request, commands, model), fitted._replace(none=fitted.none + _CAUTION))
    labels = [*(command.label for command in commands), NONE]
    ranked = {labels[index]: float(chances[index]) for index in np.argsort(-chances, kind="stable")[:_RIVALS]}
    best = next(iter(ranked))
    return Vote(above_chance(ranked[best], len(labels)), best, ranked)
