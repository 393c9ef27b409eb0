"""Mends what the recogniser gets wrong for want of context: lone signs, and letters that differ only in shape."""

import re
import unicodedata

import cv2
import numpy as np

from truehand.geometry import Box, Pixels
from truehand.sight.pixels import engine
from truehand.sight.pixels.engine import Letter
from truehand.sight.pixels.strokes import spans, tight

_SIGNS = frozenset("+-−×÷/*=()[]<>%^±#$?!")


def plain_sign(solid: Pixels) -> str:
    """What is too plain for the recogniser to place without neighbours: a dot, a dash, or a row of bullets."""
    height, width = solid.shape
    marks = np.asarray(cv2.connectedComponentsWithStats(solid)[2][1:], np.int32)
    if height <= 4 and solid.mean() > 0.7 and (height < 4 or width > height) and (height < 3 or len(marks) == 1):
        return "." if width <= height + 1 else "-"
    widths, heights, areas = marks[:, 2], marks[:, 3], marks[:, 4]
    if height <= 2 and len(marks) == 3 and widths.max() <= 3:
        return "..."
    # A disc of three or four pixels loses its corners when it falls between two columns.
    least_fill = 0.55 if height <= 4 and len(marks) > 2 else 0.68
    discs = (heights >= height - 1) & (abs(widths - heights) <= 1) & (areas >= least_fill * widths * heights)
    centres = solid[height // 2, marks[:, 0] + widths // 2]
    return (
        "•" * len(marks)
        if height >= 3 and discs.all() and centres.all() and (height < 7 or np.ptp(areas) <= areas.max() // 6)
        else ""
    )


def reconsidered(letters: list[Letter], ink: Pixels) -> list[Letter]:
    """Alone, `/` reads as 1 and `=` as a Chinese numeral. Between two digits, signs read as signs."""
    height, width = ink.shape
    text = "".join(letter.text for letter in letters)
    sure = bool(letters) and min(letter.confidence for letter in letters) > 0.9
    if not (sure and text.isascii() and text.isalnum() and text not in "1X"):
        tall = max(height, 10)
        canvas = np.zeros((4 * tall, 4 * tall), np.uint8)
        cv2.putText(canvas, "2", (tall, 3 * tall), cv2.FONT_HERSHEY_SIMPLEX, tall / 14, int(ink.max()), 1, cv2.LINE_AA)
        digit = cv2.resize(
            Box(*cv2.boundingRect(canvas)).crop(canvas), (round(0.6 * tall), tall), interpolation=cv2.INTER_AREA
        )
        above = (tall - height) // 2
        middle = np.pad(ink, ((above, tall - height - above), (2, 2)))
        sum_ = engine.recognise(np.hstack([digit, middle, digit]))
        signs = [letter._replace(x=letter.x - digit.shape[1] - 2) for letter in sum_[1:-1] if not letter.text.isspace()]
        if signs and all(sign.text in _SIGNS and sign.confidence > 0.7 for sign in signs):
            return signs
    if text in tuple("COSVWXZ") and height <= 8:
        return [letters[0]._replace(text=text.lower())]
    if text in ("0", "o") and width >= 0.9 * height > 8:
        return [letters[0]._replace(text="O")]
    # Few letters are as wide as they are tall, and most icons are.
    is_icon = len(text) == 1 and text.isascii() and text not in "AMWVXOQmw@%&#" and width >= 0.9 * height >= 9
    return [] if is_icon else letters


def with_wide_zeros_as_o(letters: list[Letter], solid: Pixels) -> list[Letter]:
    """`Ctrl+O` reads as `Ctrl+0`, though a zero is never round."""
    mended = list(letters)
    for index, letter in enumerate(letters):
        if letter.text != "0" or len(letters) == 1:
            continue
        if not any(other.text.isdigit() for other in letters[max(0, index - 2) : index + 3] if other is not letter):
            left, right = min(spans(solid.any(axis=0)), key=lambda span: abs(sum(span) / 2 - letter.x))
            glyph = tight(solid, left, right)
            if 0.88 * glyph.height <= glyph.width <= 1.1 * glyph.height:
                mended[index] = letter._replace(text="O")
    return mended


def with_capital_i(letters: list[Letter]) -> list[Letter]:
    """In a sans-serif face `API` reads as `APl`."""
    text = "".join(letter.text[0] for letter in letters)
    places = {found.end() - 1 for found in re.finditer(r"\b[A-Z]{2,}l(?=[A-Z]*\b)", text)}
    return [letter._replace(text="I") if index in places else letter for index, letter in enumerate(letters)]


def with_latin_widths(letters: list[Letter]) -> list[Letter]:
    """Full-width commas and letters belong after Chinese or Japanese text, and nowhere else."""
    mended: list[Letter] = []
    for letter in letters:
        if "！" <= letter.text <= "～" and mended and unicodedata.east_asian_width(mended[-1].text[0]) not in "WF":
            letter = letter._replace(text=unicodedata.normalize("NFKC", letter.text))
        mended.append(letter)
    return mended
