"""The scatter plot of where clicks landed round their targets' centres, one panel a row."""

import io
import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from truehand.trainer.bench import MODES, Shot, Tally

_COLOURS = dict(zip(MODES, ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00"), strict=True))
_INK, _QUIET, _RULE = "#171c28", "#566074", "#d3d9e4"
_FINE = 2
"""Drawn this much larger, then reduced: Pillow does not smooth edges."""
_PANEL, _HEIGHT, _RADIUS = (_FINE * side for side in (460, 540, 190))
_RINGS = 4
"""One a pixel."""


def scatter(rows: dict[str, Sequence[Shot]]) -> bytes:
    """A PNG. The keys are the panels' titles."""
    image = Image.new("RGB", (_PANEL * len(rows), _HEIGHT), "white")
    draw = ImageDraw.Draw(image, "RGBA")
    for index, (title, shots) in enumerate(rows.items()):
        _panel(draw, (index + 0.5) * _PANEL, title, shots)
    for index, mode in enumerate(MODES):
        x, y = image.width / 2 + (index - 2.3) * 80 * _FINE, _HEIGHT - 44 * _FINE
        draw.circle((x, y), 5 * _FINE, _COLOURS[mode])
        _write(draw, x + 10 * _FINE, y, mode, 13, _INK, anchor="lm")
    note = "Screen pixels from the target's centre. A cross is a miss; the rim holds all beyond it."
    _write(draw, image.width / 2, _HEIGHT - 20 * _FINE, note, 11, _QUIET)
    encoded = io.BytesIO()
    image.reduce(_FINE).save(encoded, "PNG")
    return encoded.getvalue()


def _panel(draw: ImageDraw.ImageDraw, x: float, title: str, shots: Sequence[Shot]) -> None:
    y, tally, unit = 270 * _FINE, Tally.of(shots), _RADIUS / _RINGS
    error = "" if tally.mean_error is None else f", mean error {tally.mean_error:.2f} px"
    _write(draw, x, 26 * _FINE, title, 18, _INK)
    _write(draw, x, 52 * _FINE, f"{tally.hits} of {tally.targets} hit{error}", 13, _QUIET)
    draw.line((x - _RADIUS, y, x + _RADIUS, y), _RULE, _FINE)
    draw.line((x, y - _RADIUS, x, y + _RADIUS), _RULE, _FINE)
    for ring in range(1, _RINGS + 1):
        draw.circle((x, y), ring * unit, outline=_RULE, width=_FINE)
        _write(draw, x + ring * unit + 3 * _FINE, y + 9 * _FINE, f"{ring} px", 11, _QUIET, anchor="lm")
    for click in (shot.click for shot in shots):
        if click.dx is None or click.dy is None:
            continue
        zoom = unit * _RINGS / max(_RINGS, math.hypot(click.dx, click.dy))
        left, top, size = x + click.dx * zoom, y + click.dy * zoom, 3 * _FINE
        if click.result == "hit":
            draw.circle((left, top), size, _COLOURS[click.mode] + "90")
        else:
            for arm in (2 * size, -2 * size):
                draw.line((left - arm, top - 2 * size, left + arm, top + 2 * size), _COLOURS[click.mode], 2 * _FINE)


def _write(draw: ImageDraw.ImageDraw, x: float, y: float, text: str, size: int, ink: str, anchor: str = "mm") -> None:
    draw.text((x, y), text, ink, ImageFont.load_default(size * _FINE), anchor)
