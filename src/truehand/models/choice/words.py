"""How far a request and a command's name say the same words."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from truehand.models.choice.ballot import Option
from truehand.vocabulary import words

_USUAL = 3
"""A word that so many of an app's commands use is about the app."""
_WORD = re.compile(r"\w+[+#]*")
_ENDING = re.compile(r"(?<=\w{3})(?:ation|ings?|ed|es|(?<![su])s|e|e?ly)$|(?<=up)wards?$|(?<=down)wards?$")
_QUITTING = re.compile(r"\b(?:close|leave|end|shut) (?:the |this )?(?:app|application|program)\b")


def _stem(word: str) -> str:
    return re.sub(r"([^\W\d])\1$", r"\1", _ENDING.sub("", word))


_SYNONYM = {
    _stem(word): _stem(group.split()[0]) for group in words("command.synonyms").entries for word in group.split()
}
_PAIRS = [[_stem(word) for word in pair.split()] for pair in words("command.opposites").entries]
_OPPOSITE = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}
_DESTROYS = frozenset(map(_stem, words("command.destroys").entries))
_EMPTY_WORDS = frozenset(words("command.filler").entries)
_IMPLIED = frozenset(_SYNONYM.get(stem, stem) for stem in map(_stem, words("command.implied").entries))


class Overlap(NamedTuple):
    explained: float
    """The share of the request that the command's words cover. Rare words weigh more."""
    named: float
    """The share of the command's own name that the request says."""
    is_opposed: bool
    """The name says the opposite of a word in the request, or destroys something and the request does not."""


def overlaps(request: str, options: Sequence[Option]) -> list[Overlap]:
    names = [" ".join(option.path[-1:]) for option in options]
    wholes = [" ".join([*option.path[-2:], option.hint]) for option in options]
    counts = Counter(word for whole in wholes for word in set(_words(whole)))

    def share(words: Sequence[str], other: str) -> float:
        found = _found(words, _words(other))
        weights = [math.log(1 + len(options) / max(counts[word], 1)) for word in words]
        return sum(weight for word, weight in zip(words, weights, strict=True) if word in found) / (sum(weights) or 1)

    asked = _words(request)
    contrary = {_OPPOSITE[word] for word in asked if word in _OPPOSITE} - set(asked)
    contrary |= _DESTROYS if _DESTROYS.isdisjoint(asked) else set()
    return [
        Overlap(share(asked, whole), share(_words(name), request), not contrary.isdisjoint(_words(name)))
        for name, whole in zip(names, wholes, strict=True)
    ]


def unaccounted(request: str, option: Option, options: Sequence[Option]) -> list[str]:
    """The words of the request that speak of something which neither this command nor its app deals with.

    The first word is left out: it is the verb, by which the command was chosen.
    """
    counts = Counter(word for other in options for word in set(_words(" ".join([*other.path[-1:], other.hint]))))
    of_the_app = {word for word, count in counts.items() if count >= _USUAL}
    found = _found(_words(request), _words(" ".join([*option.path, option.hint]))) | _IMPLIED | of_the_app
    return [word for word in telling(request.partition(" ")[2]) if not found.issuperset(_words(word))]


def telling(text: str) -> list[str]:
    """Its words, but for those that any request may have."""
    return [word for word in _WORD.findall(_QUITTING.sub("quit", text.casefold())) if word not in _EMPTY_WORDS]


def _words(text: str) -> list[str]:
    return [_SYNONYM.get(stem, stem) for stem in map(_stem, telling(text))]


def _found(words: Sequence[str], others: Sequence[str]) -> set[str]:
    """`status bar` is found in `statusbar`, and the other way round."""
    known = {*others, *map("".join, itertools.pairwise(others))}
    joined = {word for pair in itertools.pairwise(words) if "".join(pair) in known for word in pair}
    return joined | known.intersection(words)
