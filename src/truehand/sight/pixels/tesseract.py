"""Reads the scripts that the built-in recogniser lacks, such as Cyrillic and Hangul, where Tesseract is installed."""

import functools
import os
import shutil
import statistics
import subprocess
import unicodedata
from collections.abc import Sequence

import cv2
import numpy as np

from truehand.geometry import Box, Pixels
from truehand.nodes import Word
from truehand.sight.pixels.lines import Line
from truehand.sight.pixels.strokes import spans

_LANGUAGES = (
    "rus", "ukr", "bul", "srp", "bel", "kaz", "mkd", "ell", "kor", "ara", "fas", "heb", "tha", "hin", "ben", "tam",
    "tel", "kat", "hye",
)  # fmt: skip
_INK_HEIGHT, _MARGIN = 36, 16
_LEAST_CONFIDENCE = 60
_SECONDS = 10


def is_available() -> bool:
    return bool(_languages())


def read_lines(inks: Sequence[Pixels]) -> list[Line | None]:
    """Each ink is one line, cut tight. None for one that is not surely text in such a script.

    They go as the pages of one file, since starting Tesseract costs more than a line does.
    """
    pages = cv2.imencodemulti(".tiff", [_page(ink) for ink in inks])[1].tobytes()
    rows = [row.split("\t") for row in _run("-", "-", "-l", _languages(), "--psm", "7", "tsv", given=pages)[1:]]
    words = [row for row in rows if len(row) == 12 and row[11].strip()]
    return [_line([row for row in words if row[1] == str(page)], ink) for page, ink in enumerate(inks, 1)]


def _page(ink: Pixels) -> Pixels:
    zoom = _INK_HEIGHT / len(ink)
    large = cv2.resize(ink, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    dark_on_light = 255 - cv2.convertScaleAbs(large, alpha=255 / max(1, int(ink.max())))
    return np.pad(np.asarray(dark_on_light, np.uint8), _MARGIN, constant_values=255)


def _line(rows: list[list[str]], ink: Pixels) -> Line | None:
    letters = [letter for row in rows for letter in row[11] if letter.isalpha()]
    foreign = [letter for letter in letters if not unicodedata.name(letter, "").startswith("LATIN")]
    if len(foreign) < 2 or (confidence := statistics.fmean(float(row[10]) for row in rows)) < _LEAST_CONFIDENCE:
        return None
    height, width = ink.shape
    words: list[Word] = []
    for row in rows:
        left, _, wide, _ = map(int, row[6:10])
        box = Box(round((left - _MARGIN) * height / _INK_HEIGHT), 0, round(wide * height / _INK_HEIGHT), height)
        word = Word(row[11], box.intersect(Box(0, 0, width, height)))
        # It gives Korean a syllable at a time.
        if words and unicodedata.east_asian_width(word.text[0]) == "W" and not _has_space_at(ink, word.box.x):
            words[-1] = Word(words[-1].text + word.text, Box.around((words[-1].box, word.box)))
        else:
            words.append(word)
    return Line(tuple(words), round(confidence / 100, 3), (False,) * len(words))


def _has_space_at(ink: Pixels, x: int) -> bool:
    """Tesseract's boxes are loose, so the ink there is asked."""
    reach = len(ink) // 2
    between = ink[:, max(0, x - reach) : x + reach].max(axis=0) <= ink.max() // 3
    return any(end - start >= 0.3 * len(ink) for start, end in spans(between))


@functools.cache
def _languages() -> str:
    """Those installed whose script is needed, and English for the Latin words among them."""
    installed = _run("--list-langs")
    wanted = [language for language in _LANGUAGES if language in installed]
    return "+".join(wanted + ["eng"] * ("eng" in installed)) if wanted else ""


def _run(*arguments: str, given: bytes = b"") -> list[str]:
    """The lines that it prints: none if it is missing or fails, which leaves the text unread."""
    if not (program := shutil.which("tesseract")):
        return []
    try:
        done = subprocess.run(
            [program, *arguments],
            input=given,
            capture_output=True,
            timeout=_SECONDS,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return []
    return done.stdout.decode(errors="replace").splitlines()
