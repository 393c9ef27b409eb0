"""A task's words, parsed once. Deciders, skills and the verifier all read them from here."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from truehand.instructions import grammar
from truehand.instructions.kinds import Instruction
from truehand.instructions.quotes import SLOT, Lifted, NotUnderstood, lift
from truehand.vocabulary import words

ABSOLUTE_PATH = r"(?:~?/|[A-Za-z]:[\\/])"
"""The pattern for how one begins."""
_MOST_WORDS_IN_A_PATH = 8
_ASKS = f"(?:{words('question.asks').pattern}|{words('question.pronouns').pattern})"
_WORD = re.compile(r"(?<!\w)-?\d+(?:[.,:/-]\d+)*(?!\w)|\w+(?:[.@'’-]\w+)*")


@lru_cache(maxsize=16)
def parse(text: str) -> "Task":
    return Task(text)


class Task:
    """Nothing inside a quoted string is ever read as a part of the request."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.fault = ""
        """Set if a quote is never closed: then nobody can tell a message from an instruction."""
        try:
            self.lifted = lift(text)
        except NotUnderstood as error:
            self.fault, self.lifted = str(error), Lifted(re.sub(SLOT, "", text), ())

    @property
    def values(self) -> tuple[str, ...]:
        """The quoted strings."""
        return self.lifted.strings

    @cached_property
    def outside(self) -> str:
        """The words on one line, with a slot for each quoted string, and without "please"."""
        manners = words("any.manners").pattern
        return re.sub(
            rf"^(?:{manners} )*|(?:,? {manners})?[.!]*$", "", " ".join(self.lifted.outside.split()), flags=re.I
        )

    def instructions(self) -> Sequence[Instruction]:
        """Raises `NotUnderstood` unless the whole task is plain instructions."""
        if isinstance(self._parsed, str):
            raise NotUnderstood(self._parsed)
        return self._parsed

    @property
    def plain(self) -> Sequence[Instruction]:
        """Its instructions, or none if it is in free words."""
        return () if isinstance(self._parsed, str) else self._parsed

    @property
    def question(self) -> str:
        """The question that the task ends with, or is."""
        return self._parts[1]

    @property
    def work(self) -> "Task":
        """What it asks to be done, before any question. Its text may be empty."""
        return parse(self._parts[0]) if self.question else self

    @cached_property
    def paths(self) -> list[list[str]]:
        """Of files and folders that it gives in full, each with its readings. With no quotes, any space may end one."""
        quoted = [[value] for value in self.values if re.match(ABSOLUTE_PATH, value)]
        starts = re.finditer(rf"(?<![^\s(])(?=({ABSOLUTE_PATH}[^\s\ue000]*[^\s.,;:!?)\ue000][^\ue000]*))", self.outside)
        pieces = (start[1].split()[:_MOST_WORDS_IN_A_PATH] for start in starts)
        return quoted + [[" ".join(own[: n + 1]).rstrip(".,;:!?)") for n in range(len(own))] for own in pieces]

    @cached_property
    def terms(self) -> frozenset[str]:
        """The words that may tell what it is about, quoted ones too, in lower case."""
        return frozenset(terms_in(self.text))

    def says(self, name: str) -> bool:
        """Whether it has a word of this list of the vocabulary."""
        return words(name).occur_in(self.outside)

    def asks_to(self, verb: str) -> bool:
        """Whether it has this word, and nowhere says not to."""
        forbidden = rf"{words('any.negation').pattern}\s+(?:\w+\s+){{0,2}}{verb}\b"
        return bool(re.search(rf"\b{verb}\b", self.outside, re.I)) and not re.search(forbidden, self.outside, re.I)

    @cached_property
    def commits(self) -> bool:
        """Whether it asks for more than filled-in controls: for something to be sent, saved or made."""
        commits = words("task.commits")
        nouns = rf"{words('task.before_a_noun').pattern} {commits.pattern}|{words('task.looks').pattern}"
        return commits.occur_in(re.sub(nouns, "", self.outside, flags=re.I))

    @property
    def only_adds(self) -> bool:
        others = ("task.removes", "task.changes", "task.starts_afresh")
        return self.says("task.adds") and not any(map(self.says, others))

    @property
    def is_relative(self) -> bool:
        """Whether it picks something by how it compares with others, or with today: "the newest", "unread"."""
        return any(
            is_comparing(word) or word in words("task.relative")
            for word in terms_in(re.sub(r"(?i)\w+ name", "", self.outside))
        )

    @cached_property
    def _parsed(self) -> tuple[Instruction, ...] | str:
        try:
            return self.fault or tuple(grammar.parse(self.text))
        except NotUnderstood as error:
            return str(error)

    @cached_property
    def _parts(self) -> tuple[str, str]:
        outside = self.lifted.outside.strip()
        follows = rf"(?:[,.;]| and| then){{1,3}} (?={_ASKS})(?!{words('question.relative').pattern})"
        joint = None if _is_a_question(outside) else re.search(follows, outside, re.I)
        question = outside[joint.end() :] if joint else outside
        # "Tell me the price, then buy it" is no mere question.
        goes_on = rf"(?:[,.;?]|\band) {words('question.more_work').pattern}|\b(?:then|into|in to)\b"
        if self.fault or not _is_a_question(question) or re.search(goes_on, question, re.I):
            return self.text, ""
        cut = self.text.rfind(joint[0] + question[:3]) if joint else 0
        return self.text[:cut], self.text[cut + len(joint[0]) :] if joint else self.text


def terms_in(text: str) -> list[str]:
    """Its words and numbers in lower case, but for those that any sentence has."""
    folded = re.sub(r"(?<=\w)['’]s\b", "", text.casefold().replace("−", "-"))
    return [term for term in _WORD.findall(folded) if term not in words("any.filler")]


def is_comparing(word: str) -> bool:
    is_superlative = len(word) > 5 and word.endswith("est") and word not in words("task.not_superlatives")
    return is_superlative or word in words("question.reasoned")


def _is_a_question(text: str) -> bool:
    text = re.sub(rf"^(?:{words('any.manners').pattern} )*", "", text, flags=re.I)
    if text.endswith("?"):
        text = re.sub(
            rf"^{words('question.leads').pattern} (?={_ASKS}|{words('question.may_ask').pattern})", "", text, flags=re.I
        )
    may_ask = words("question.yes_or_no").begin(text) or words("question.may_ask").begin(text)
    return re.match(_ASKS, text, re.I) is not None or (may_ask and text.endswith("?"))
