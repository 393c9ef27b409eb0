"""What all kinds of file share."""

from pathlib import Path

Facts = dict[str, object]
_MOST_FAULTS = 5
_PLAIN = str.maketrans("‘’“”–\u00a0", "''\"\"- ")


class Document:
    def write(self, path: Path) -> None:
        raise NotImplementedError

    def facts(self, path: Path) -> Facts:
        """What a person would notice in that file, by place. Nothing that an app changes just by saving."""
        raise NotImplementedError

    def agree(self, saved: object, right: object) -> bool:
        return saved == right

    def faults(self, saved: Path, right: Path) -> list[str]:
        found, wanted = self.facts(saved), self.facts(right)
        wrong = [place for place in wanted | found if not self.agree(found.get(place), wanted.get(place))]
        return [f"{place} is {found.get(place)!r}, not {wanted.get(place)!r}" for place in wrong[:_MOST_FAULTS]]


def plain(text: str) -> str:
    """Without the differences that AutoCorrect and spacing make."""
    return " ".join(text.translate(_PLAIN).split())


def value_of(cell: object) -> object:
    """`12.50`, "12.5" and 12.5 are one value."""
    try:
        return round(float(cell), 4)
    except (TypeError, ValueError):
        return plain("" if cell is None else str(cell)).removesuffix(" 00:00:00")
