"""`{secret:name}` in typed text: filling it in, and where a client may have it typed without asking."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from truehand.safety import vault
from truehand.safety.secrets import PLACEHOLDER, Secrets


class SecretUse(NamedTuple):
    name: str
    place: str
    """A site's origin, or an app's name."""


class Filled(NamedTuple):
    text: str
    spans: tuple[tuple[str, range], ...]
    """Each secret's name, and where in the text its value lies."""

    def names_in(self, start: int, end: int) -> list[str]:
        return list(dict.fromkeys(name for name, span in self.spans if span.start < end and start < span.stop))


def names_in(text: str) -> list[str]:
    return [vault.canonical(name) for name in PLACEHOLDER.findall(text)]


class SecretRights:
    """Each time that a task names a secret, it approves one place. A page cannot then talk a model into a second."""

    def __init__(self, task: str = "", data: Iterable[str] = ()) -> None:
        """A name that occurs in `data`, such as the cells of a row, is mere text and is not filled in."""
        self._mentions = Counter(names_in(task))
        self._verbatim = {name for text in data for name in names_in(text)}
        self._used: set[SecretUse] = set()

    def fill(self, text: str, secrets: Secrets) -> Filled:
        """From here on, `secrets` shows each value as its placeholder."""
        filled, spans, position = "", [], 0
        for found in PLACEHOLDER.finditer(text):
            if (name := vault.canonical(found[1])) not in self._verbatim:
                value = vault.get(found[1])
                secrets.add(value, found[0])
                filled += text[position : found.start()] + value
                spans.append((name, range(len(filled) - len(value), len(filled))))
                position = found.end()
        return Filled(filled + text[position:], tuple(spans))

    def claim(self, use: SecretUse) -> bool:
        """Whether the task's own words cover this use."""
        if use not in self._used and self._mentions[use.name] > 0:
            self._mentions[use.name] -= 1
            self._used.add(use)
        return use in self._used
