"""Names plain shapes, and tells check boxes and radio buttons from them."""

import functools
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from truehand.geometry import Box, Pixels
from truehand.sight.pixels.colours import Colour, chroma, colour_name, contrast, typical

ICON = "icon"
CHEVRON = "down arrow"
SLIDER = "slider"
LARGEST_ICON = 100

_STAR = (
    (0.5, 0), (0.62, 0.38), (1, 0.38), (0.69, 0.62), (0.81, 1),
    (0.5, 0.76), (0.19, 1), (0.31, 0.62), (0, 0.38), (0.38, 0.38),
)  # fmt: skip
_POLYGONS = (
    ("diamond", ((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5))),
    ("triangle", ((0.5, 0), (1, 1), (0, 1))),
    ("triangle", ((0, 0), (1, 0), (0.5, 1))),
    ("triangle", ((0, 0), (1, 0.5), (0, 1))),
    ("triangle", ((1, 0), (1, 1), (0, 0.5))),
    ("star", _STAR),
)
_TEMPLATE_SIZE = 48


class Toggle(NamedTuple):
    role: str
    checked: bool


class Figure(NamedTuple):
    """Ink that is not text."""

    box: Box
    name: str = ICON
    toggle: Toggle | None = None
    """What it is if a label stands beside it."""

    def moved(self, dx: int, dy: int) -> "Figure":
        return self._replace(box=self.box.moved(dx, dy))


def describe(box: Box, mask: Pixels, image: Pixels, ink: Pixels) -> Figure:
    """`mask` is 1 on the figure; it, `image` and `ink` are cut to `box`."""
    body = filled(mask)
    inside = cv2.erode(body, np.ones((3, 3), np.uint8), iterations=1 + (min(body.shape) > 12), borderValue=0) > 0
    if not inside.any():
        return Figure(box)
    colour = typical(image[inside])
    plain = float((contrast(image, colour)[inside] < 32).mean()) > 0.92
    strength = int(np.median(ink[inside]))
    if not (plain and mask[inside].all()):
        toggle = toggle_of(body, image)
        inner = _inner_shape(mask, image)
        return Figure(
            box if toggle or not inner else inner.box.moved(box.x, box.y), inner.name if inner else ICON, toggle
        )

    # The true edge is where a smoothed rim reaches half the strength of the fill.
    core = filled(mask & (ink > strength // 2))
    exact = Box(*cv2.boundingRect(core))
    name = shape_name(exact.crop(core), colour) if exact.area else ICON
    # A coloured toggle has a grey or white rim; a swatch in a legend fades straight into its ground.
    rim = image[(body > 0) & ~inside][:, :3]
    bevelled = ((np.ptp(rim, axis=1) < 12) & (rim.min(axis=1) > 100) & (ink[(body > 0) & ~inside] > 32)).mean() > 0.25
    swatch = chroma(colour) > 40 and not bevelled
    return Figure(exact.moved(box.x, box.y) if name != ICON else box, name, None if swatch else toggle_of(body, image))


def _inner_shape(mask: Pixels, image: Pixels) -> Figure | None:
    """A plain coloured shape in the middle of a glow, a shadow or a thick rim."""
    height, width = mask.shape
    colour = typical(image[height // 2, width // 2][None])
    core = mask & (contrast(image, colour) < 40)
    box = Box(*cv2.boundingRect(core))
    centred = max(abs(2 * box.x + box.width - width), abs(2 * box.y + box.height - height)) <= max(2, height / 4)
    if (
        chroma(colour) <= 60
        or core.sum() < 0.3 * mask.sum()
        or min(box.width, box.height) < max(6, 0.4 * height)
        or not centred
    ):
        return None
    name = shape_name(box.crop(core), colour)
    return Figure(box, name) if name != ICON and filled(core).sum() == core.sum() else None


def shape_name(body: Pixels, colour: Colour) -> str:
    form = form_of(body)
    height, width = body.shape
    if not form:
        return ICON
    contours, _ = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    hull = cv2.contourArea(cv2.convexHull(np.concatenate(contours)))
    if form != "star" and body.sum() < 0.97 * hull:
        return ICON
    if max(width, height) > 1.2 * min(width, height) + 1:
        form = {"square": "rectangle", "circle": "ellipse"}.get(form, form)
    return f"{colour_name(colour)} {form}"


def form_of(body: Pixels, fit: float = 0.86) -> str:
    """The plain form that a filled mask has, whatever its proportions, or an empty string."""
    sample = cv2.resize(body * 255, (_TEMPLATE_SIZE, _TEMPLATE_SIZE), interpolation=cv2.INTER_LINEAR) > 127
    overlap, form = max((float((sample & t).sum() / (sample | t).sum()), form) for form, t in _templates())
    # Pointed forms lose their tips to smoothing.
    return form if overlap >= (fit if form in ("square", "circle") else fit - 0.08) else ""


def is_chevron(mask: Pixels) -> bool:
    """The flat `v` of a drop-down. The letter is as tall as it is wide."""
    height, width = mask.shape
    if height < 3 or not 1.35 * height <= width <= 2.4 * height:
        return False
    quarter = width // 4
    corners_clear = (
        not mask[-max(1, height // 4) :, :quarter].any() and not mask[-max(1, height // 4) :, -quarter:].any()
    )
    return bool(corners_clear and mask[-1, width // 2] and mask[:2, :quarter].any() and mask[:2, -quarter:].any())


def slider_handle(mask: Pixels) -> Box | None:
    """The one knob on a long, even track, if that is what the mask shows."""
    height = mask.shape[0]
    above, below = mask.argmax(axis=0), mask[::-1].argmax(axis=0)
    knob = np.flatnonzero(above + below < 0.3 * height)
    if not 0.3 * height <= len(knob) <= 1.6 * height or knob[-1] - knob[0] >= len(knob):
        return None
    track = (abs(above - np.median(above)) <= 1) & (abs(above - below) <= 2)
    return Box(int(knob[0]), 0, len(knob), height) if track.mean() > 0.7 else None


def toggle_of(body: Pixels, image: Pixels) -> Toggle | None:
    height, width = body.shape
    if not 8 <= height <= 48 or abs(width - height) > max(1, height // 8):
        return None
    form = form_of(body, fit=0.8)
    if form not in ("square", "circle", "diamond"):
        return None
    role = "checkbox" if form == "square" else "radio"
    inset = round(height * {"square": 0.22, "circle": 0.27, "diamond": 0.36}[form])
    middle = image[inset:-inset, inset:-inset]
    fill = typical(middle.reshape(-1, 4))
    departure = contrast(middle, fill)
    if departure.max() < 60:
        # One colour: an accent, or a dot so large that it fills the middle.
        ring = contrast(image[height // 2 : height // 2 + 1, 2:-2], fill)[0]
        return Toggle(role, chroma(fill) > 40 or (form == "circle" and min(ring[:3].max(), ring[-3:].max()) > 100))
    if _is_arrowhead(departure > departure.max() // 2):
        return None
    if role == "radio":
        centre = image[height // 2 - 1 : height // 2 + 1, width // 2 - 1 : width // 2 + 1]
        dot = (contrast(middle, typical(centre.reshape(-1, 4))) < 60).view(np.uint8)
        return Toggle(role, True) if dot.mean() > 0.3 and filled(dot).sum() == dot.sum() and form_of(dot, 0.6) else None
    if _is_notched(body):
        return None
    strokes = cv2.connectedComponents((departure > departure.max() // 2).view(np.uint8))[0] - 1
    return Toggle(role, True) if strokes <= 4 and np.ptp(middle[..., :3], axis=(0, 1)).max() > 110 else None


def _is_notched(body: Pixels) -> bool:
    """A folder or a page is squarish too, but lacks a corner. A box may lack only the line of its bevel."""
    missing = [cv2.erode(np.flip(body, axis) & (1 - body), np.ones((2, 2), np.uint8), borderValue=0) for axis in (0, 1)]
    return any(cv2.countNonZero(part) > 1 for part in missing)


def _is_arrowhead(mark: NDArray[np.bool_]) -> bool:
    """As on a Previous or Play button. It mirrors one way only; a dot, a dash or a cross both ways, a tick neither."""
    mark = Box(*cv2.boundingRect(mark.view(np.uint8))).crop(mark)
    worse, better = sorted((mark & np.flip(mark, axis)).sum() / mark.sum() for axis in (0, 1))
    return bool(better > 0.85 and worse < 0.8)


def filled(mask: Pixels) -> Pixels:
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    body = np.zeros(mask.shape, np.uint8)
    cv2.drawContours(body, contours, -1, 1, cv2.FILLED)
    return body


@functools.cache
def _templates() -> list[tuple[str, np.ndarray[tuple[int, ...], np.dtype[np.bool_]]]]:
    size = _TEMPLATE_SIZE
    offsets = (np.arange(size) + 0.5) / size - 0.5
    templates = [("square", np.ones((size, size), bool)), ("circle", np.hypot(offsets[:, None], offsets) <= 0.5)]
    for form, corners in _POLYGONS:
        canvas = np.zeros((size, size), np.uint8)
        cv2.fillPoly(canvas, [np.round(np.array(corners) * (size - 1)).astype(np.int32)], 1)
        templates.append((form, canvas > 0))
    return templates
