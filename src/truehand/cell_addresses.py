"""The addresses of a spreadsheet's cells, such as `B3`, to and from rows and columns that count from 0."""

import functools
import re

_ADDRESS = re.compile(r"([A-Z]+)([1-9]\d*)")


@functools.lru_cache(4096)
def position(name: str) -> tuple[int, int] | None:
    """The row and column of the first address in `name`."""
    if not (found := _ADDRESS.search(name)):
        return None
    column = 0
    for letter in found[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]) - 1, column - 1


def column_letters(column: int) -> str:
    """`A` for 0, `AA` for 26."""
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row + 1}"
