"""Text with places for a task's quoted values: `{1}` is the first value, and `{{` a brace."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from truehand.instructions import quotes
from truehand.instructions.task import parse

_PLACE = re.compile(r"\{\{|\{(\d{1,4})\}")


class Wording(NamedTuple):
    """A task, taken apart."""

    template: str
    values: tuple[str, ...]


def wording(task: str) -> Wording | None:
    if parse(task).fault:
        return None
    lifted = parse(task).lifted
    numbers = iter(range(1, len(lifted.strings) + 1))
    outside = " ".join(lifted.outside.split()).removesuffix(".").replace("{", "{{")
    return Wording(re.sub(quotes.SLOT, lambda slot: f'"{{{next(numbers)}}}"', outside), lifted.strings)


def make(text: str, values: Mapping[int, str]) -> str:
    """Only a whole value counts: `Ada` is not part of `Adam`."""
    numbers = {value: number for number, value in values.items() if value}
    wholes = [rf"(?<!\w){re.escape(value)}(?!\w)" for value in sorted(numbers, key=len, reverse=True)]
    return re.sub("|".join([*wholes, r"\{"]), lambda hit: f"{{{numbers[hit[0]]}}}" if hit[0] in numbers else "{{", text)


def fill(template: str, values: Sequence[str]) -> str:
    return _PLACE.sub(lambda place: values[int(place[1]) - 1] if place[1] else "{", template)


def places(template: str) -> set[int]:
    return {int(number) for number in _PLACE.findall(template) if number}
