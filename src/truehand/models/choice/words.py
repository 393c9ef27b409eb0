"""How far a request and a command's name say the same words."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from truehand.models.choice.ballot import Option

# They can stand in any request, and tell nothing of which command it means.
_EMPTY = (
    "a an the this that these those it its my me i of to in into on off as at by for from with and be is should so "
    "please let can you make use using turn switch set give bring show display hide enable disable toggle change put "
    "stop tick untick choose pick click press current app application program"
)
# What menus commonly call things, then what people do.
_SAME = (
    "preferences settings options configure", "quit exit", "delete remove erase", "find search", "color colour",
    "font typeface", "uppercase capitals caps", "duplicate clone", "previous backwards", "next forwards",
    "increase more bigger larger", "decrease less reduce smaller", "all every everything whole entire",
    "scheme theme", "new create", "open load", "undo revert", "help manual", "clear wipe", "document file",
)  # fmt: skip
_OPPOSITES = (
    "up down", "next previous", "increase decrease", "uppercase lowercase", "left right", "light dark", "undo redo",
    "open close", "first last", "import export",
)  # fmt: skip
_DESTRUCTIVE = "close quit delete clear cut discard reset strip trim leave empty forget"
_WORD = re.compile(r"\w+[+#]*")
_ENDING = re.compile(r"(?<=\w{3})(?:ation|ings?|ed|es|(?<![su])s|e|e?ly)$|(?<=up)wards?$|(?<=down)wards?$")
_QUITTING = re.compile(r"\b(?:close|leave|end|shut) (?:the |this )?(?:app|application|program)\b")


def _stem(word: str) -> str:
    return re.sub(r"([^\W\d])\1$", r"\1", _ENDING.sub("", word))


_SYNONYM = {_stem(word): _stem(group.split()[0]) for group in _SAME for word in group.split()}
_OPPOSITE = {_stem(one): _stem(other) for pair in _OPPOSITES for one, other in (pair.split(), pair.split()[::-1])}
_DESTROYS = frozenset(map(_stem, _DESTRUCTIVE.split()))
_EMPTY_WORDS = frozenset(_EMPTY.split())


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
