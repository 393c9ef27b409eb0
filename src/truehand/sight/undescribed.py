"""Finds the parts of a window that its tree does not describe, and reads those from pixels."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from truehand.geometry import Box, Pixels
from truehand.names import plain
from truehand.nodes import SURE_READING, Node, Word
from truehand.sight import stack
from truehand.sight.scene import CONTAINER_ROLES

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

ReadPixels = Callable[[Pixels, Hashable, Sequence[Box]], list[Node]]

_THINNEST_CANVAS = 30
"""A thinner one is a ruler, a swatch or a separator."""
_EDGE = 24
_FRAME = 4
_SMALLEST_THING, _LARGEST_THING = 10, 64
_BAND_MARGIN = 10
_MOST_BANDS = 12


def read(
    window: int,
    area: Box,
    told: Sequence[Node],
    covers: list[Box],
    capture: Callable[[Box], Pixels],
    reader: ReadPixels,
    *,
    thorough: bool,
) -> list[Node]:
    """What is drawn in `area` of a window, outside `covers`, and is not among the nodes that its tree `told`.

    That is all of it if there is no tree or the read is `thorough`. Else it is its canvases, the drop-downs that do not
    tell their choice, and the bands of a web page in which something small is drawn that no element accounts for.
    """
    explained = [node.box for node in told if node.role not in CONTAINER_ROLES and node.role != "img"]
    is_whole = thorough or not told
    surfaces: list[tuple[Box, Hashable]] = [(area, None)] if is_whole else _canvases(told)
    surfaces = [(box.intersect(area), key) for box, key in surfaces if stack.uncovered(box.intersect(area), covers)]
    pages = [] if is_whole else [page for n in told if n.role == "document" and (page := n.box.intersect(area)).area]
    faces = [(box.intersect(area), key) for box, key in _faces(told) if stack.uncovered(box.intersect(area), covers)]
    if not (surfaces or pages or faces):
        return []
    captured = Box.around([*(box for box, _ in surfaces + faces), *pages])
    pixels = capture(captured)

    def read_part(box: Box, key: Hashable, hidden: list[Box]) -> list[Node]:
        inside = [other.intersect(box).within(box) for other in hidden if other.overlaps(box)]
        return [placed(node, box, window) for node in reader(box.within(captured).crop(pixels), (window, key), inside)]

    found = [node for box, key in faces for node in read_part(box, key, covers)]
    for box, key in surfaces:
        nodes = read_part(box, key, covers + [other for other in explained if thorough or not other.encloses(box)])
        # A tree may put a text in the wrong part of its box, as Impress does with a centred title.
        known = {plain(node.name) for node in told if node.role == "text" and box.encloses(node.box)}
        nodes = [node for node in nodes if node.role != "text" or plain(node.name) not in known]
        found += nodes if is_whole else [node for node in nodes if not _is_stroke(node)]
    if pages:
        accounted = covers + [n.box.grown(3) for n in told if n.role not in CONTAINER_ROLES or n.role == "canvas"]
        for page in pages:
            bands = _bands_with_things(page.within(captured).crop(pixels), [box.within(page) for box in accounted])
            for number, band in enumerate(bands[:_MOST_BANDS]):
                nodes = read_part(band.moved(page.x, page.y), ("band", page, number), accounted)
                found += [node for node in nodes if _is_worth_telling(node)]
    return found


def is_explained(changed: Sequence[Box], told: Sequence[Node]) -> bool:
    """Whether these pixels all lie in elements that the tree describes, so that `read` would not look at them."""
    if not changed:
        return True
    canvases = [box for box, _ in _canvases(told) + _faces(told)]
    described = [node.box for node in told if node.role not in CONTAINER_ROLES and node.role != "img"]
    described = [box for box in described if not any(map(box.encloses, canvases))]
    pages = [node.box for node in told if node.role == "document"]
    read_from = [*canvases, *pages]
    return all(
        not any(map(box.overlaps, read_from)) or any(other.encloses(box) for other in described) for box in changed
    )


def hides_its_choice(node: Node) -> bool:
    return node.role == "combobox" and node.handle is not None and node.value is None and "editable" not in node.states


def _may_draw_its_label(node: Node) -> bool:
    """GIMP and Inkscape write the name inside a wide slider or box, and do not tell it."""
    is_choice = node.role == "combobox" and bool(node.value) and "editable" not in node.states
    is_wide = node.box.width > 5 * node.box.height
    return (is_choice or node.role in ("slider", "spinbutton")) and is_wide and not node.name and not node.table


def with_drawn_choices(told: Sequence[Node], drawn: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """What is drawn on a control is the choice or the name that it does not tell, and no element of its own."""
    filled, rest = [], list(drawn)
    for node in told:
        if hides_its_choice(node) or _may_draw_its_label(node):
            words = [other for other in rest if other.source == "ocr" and node.box.encloses(other.box)]
            rest = [other for other in rest if not node.box.encloses(other.box)]
            text = " ".join(other.value or other.name for other in words)
            if words and hides_its_choice(node):
                node = replace(node, value=text, confidence=min(other.confidence for other in words))
            elif words and (label := _without_value(text, node)):
                node = replace(node, name=label, name_guessed=True)
        filled.append(node)
    return filled, rest


def _without_value(text: str, node: Node) -> str:
    """The label comes first. A choice that stands alone may be misread or cut short, so it must be found after it."""
    if node.role == "combobox":
        label, choice, _ = text.rpartition((node.value or "").strip() or "\n")
        return label.strip() if choice and sum(map(str.isalpha, label)) > 2 else ""
    label = re.split(r"[-\d]", text)[0].strip()
    return label if sum(map(str.isalpha, label)) > 2 and label not in (node.value or "") else ""


def placed(node: Node, area: Box, window: int) -> Node:
    """A node that was read from a picture of `area`, in desktop pixels."""
    words = tuple(Word(word.text, word.box.moved(area.x, area.y)) for word in node.words)
    return replace(node, box=node.box.moved(area.x, area.y), words=words, window=window)


def _canvases(told: Sequence[Node]) -> list[tuple[Box, Hashable]]:
    return [(n.box, n.handle) for n in told if n.role == "canvas" and min(n.box[2:]) >= _THINNEST_CANVAS]


def _faces(told: Sequence[Node]) -> list[tuple[Box, Hashable]]:
    """Where a control draws its choice or its name: inside its frame, and short of its arrow."""
    boxes = [(node.box.grown(-_FRAME), node.handle) for node in told if hides_its_choice(node)]
    boxes += [(node.box.grown(-2), node.handle) for node in told if _may_draw_its_label(node)]
    return [(box._replace(width=box.width - box.height), key) for box, key in boxes if box.width > box.height > 0]


def _is_stroke(node: Node) -> bool:
    """On a drawing, OCR takes handles and dashed outlines for a doubtful `1` or `---`."""
    return node.role == "text" and node.confidence < SURE_READING and sum(map(str.isalnum, node.name)) < 2


def _is_worth_telling(node: Node) -> bool:
    """Between a page's elements, what looks like a field or a lone letter is a border or an ornament."""
    if node.role == "shape":
        return min(node.box[2:]) >= _SMALLEST_THING and (
            node.name == "slider handle" or max(node.box[2:]) <= 2 * _LARGEST_THING
        )
    return node.role == "slider" or (node.role in ("text", "button") and sum(map(str.isalpha, node.name)) > 2)


def _bands_with_things(pixels: Pixels, accounted: list[Box]) -> list[Box]:
    """Bands in which two short upright edges stand near each other. It costs far less than reading the page would."""
    import numpy as np

    # Every other row is enough, and two colours of three.
    colours = pixels[::2, :, 0:2].astype(np.int16)
    steps = np.abs(colours[:, 1:] - colours[:, :-1]) > _EDGE
    edges = steps[..., 0] | steps[..., 1]
    for x, y, width, height in accounted:
        Box(x, y // 2, width, height // 2 + 1).crop(edges)[:] = False
    columns = np.flatnonzero(edges.any(axis=0))
    edges = edges[:, columns]
    edges &= ~_in_long_runs(edges, _LARGEST_THING // 2)
    has_thing = np.zeros(len(edges) + 1, bool)
    for row in np.flatnonzero(edges.sum(axis=1) > 1):
        xs = columns[edges[row]]
        far_side = np.searchsorted(xs, xs + _SMALLEST_THING // 2)
        has_thing[row] = (np.append(xs, 10**6)[far_side] - xs <= _LARGEST_THING).any()
    ends = np.flatnonzero(np.diff(has_thing, prepend=False)).reshape(-1, 2) * 2
    bands: list[Box] = []
    for top, bottom in ends.tolist():
        if bottom - top >= _SMALLEST_THING:
            band = Box.from_edges(
                0, max(0, top - _BAND_MARGIN), pixels.shape[1], min(len(pixels), bottom + _BAND_MARGIN)
            )
            bands.append(Box.around([bands.pop(), band]) if bands and bands[-1].overlaps(band) else band)
    return bands


def _in_long_runs(marks: NDArray[np.bool_], length: int) -> NDArray[np.bool_]:
    """The marks that are part of an upright run of at least `length`, a power of two: frames and rules."""
    runs = marks.copy()
    shifts = [1 << power for power in range(length.bit_length() - 1)]
    for shift in shifts:
        runs[:-shift] &= runs[shift:]
        runs[-shift:] = False
    for shift in shifts:
        runs[shift:] |= runs[:-shift]
    return runs
