"""Fonts and lengths, which python-docx and python-pptx give in the same form."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

from truehand.names import quoted

_EMU_PER_MM = 36_000
_BLACK = "000000"


def mm(length: int | None) -> int:
    return round((length or 0) / _EMU_PER_MM)


def run_styles(runs: Iterable[Any], style_of_run: Callable[[Any], str]) -> Iterator[str]:
    """Such as `"Total" bold`. An editor cuts a text into runs as it likes, so neighbours that look alike are joined."""
    worded = (run for run in runs if run.text)
    spans = [(style, "".join(run.text for run in alike)) for style, alike in groupby(worded, style_of_run)]
    yield from (f"{quoted(text, 60)} {style}" if len(spans) > 1 else style for style, text in spans if style)


def font_of(run: Any) -> dict[str, object]:
    """Of a run or a style."""
    font = run.font
    return {
        "bold": font.bold,
        "italic": font.italic,
        "underline": bool(font.underline),
        "struck out": getattr(font, "strike", None),
        "size": font.size and f"{font.size.pt:g}",
        "font": font.name,
        "colour": str(colour := getattr(font.color, "rgb", None) or _BLACK) != _BLACK and f"#{colour}",
        "highlighted": bool(getattr(font, "highlight_color", None)),
    }
