"""The words that tasks and messages are read by. They are data, in `vocabulary.toml`."""

import re
import tomllib
from functools import cache
from importlib import resources

WORD_CHARACTER = r"[^\W_\u0e00-\u0eff\u2e80-\u9fff\uac00-\ud7af]"
"""A pattern for a letter or digit, but for the scripts that put no space between a word and the next."""


class Words:
    """One list of the vocabulary. Case is ignored, and an entry never matches inside another word."""

    def __init__(self, entries: list[str]) -> None:
        self.entries = entries
        self.pattern = f"(?:{'|'.join(map(_pattern, sorted(entries, key=len, reverse=True)))})"
        self._compiled = re.compile(self.pattern, re.IGNORECASE)

    def occur_in(self, text: str) -> bool:
        return self._compiled.search(text) is not None

    def begin(self, text: str) -> bool:
        return self._compiled.match(text) is not None

    def __contains__(self, word: str) -> bool:
        return self._compiled.fullmatch(word) is not None


@cache
def words(name: str) -> Words:
    """The list at a dotted name, such as `task.removes`."""
    section, _, key = name.partition(".")
    return Words([entry.strip() for entry in _sections()[section][key].split(",")])


@cache
def _sections() -> dict[str, dict[str, str]]:
    return tomllib.loads(resources.files("truehand").joinpath("vocabulary.toml").read_text(encoding="utf-8"))


def _pattern(entry: str) -> str:
    body = re.escape(entry).replace(r"\*", r"\w*").replace(r"\ ", r"\s+").replace("'", "['’]")
    starts, ends = (re.match(rf"\*|{WORD_CHARACTER}", edge) for edge in (entry[0], entry[-1]))
    return (r"(?<!\w)" if starts else "") + body + (r"(?!\w)" if ends else "")
