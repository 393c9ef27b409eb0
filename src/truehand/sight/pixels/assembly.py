"""Turns everything found in a picture into one list of nodes, in reading order."""

import bisect
import itertools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from truehand.geometry import Box, Pixels
from truehand.nodes import Node, State, Word
from truehand.sight.labels import tie_labels
from truehand.sight.pixels.colours import chroma, contrast, typical
from truehand.sight.pixels.controls import as_control, as_figure, as_toggle, selections, table_cells
from truehand.sight.pixels.lines import Line
from truehand.sight.pixels.panels import Panel
from truehand.sight.pixels.scanner import Scene
from truehand.sight.pixels.shapes import ICON, LARGEST_ICON, SLIDER, Figure

_SMALLEST_CAPTIONED_ICON = 22
_LINK_CHROMA = 50


def text_of(scene: Scene) -> list[Node]:
    return _in_reading_order(_text(line) for content in scene.values() for line in content.lines if not line.is_speck)


def elements_of(scene: Scene, pixels: Pixels, hidden: Sequence[Box], typed_in: Collection[Box]) -> list[Node]:
    """`typed_in` holds the boxes of panels in which a caret has been seen."""
    nodes: list[Node] = []
    lines: list[Line] = []
    figures: list[Figure] = []
    cells = table_cells(scene)
    absorbed: set[Panel] = set()
    for panel, content in scene.items():
        if panel in absorbed:
            continue
        # What is partly hidden cannot be judged by its outline.
        judged = panel.parent and panel not in cells and not any(box.overlaps(panel.box.grown(1)) for box in hidden)
        if judged and (toggle := as_toggle(panel, scene, pixels)):
            figures.append(toggle)
        elif judged and (control := as_control(panel, scene, pixels, panel.box in typed_in)):
            nodes.append(control)
            absorbed.update(selections(panel))
            if control.role == "textbox":
                figures += [figure for figure in content.figures if figure.box.height >= 12]
        elif judged and (figure := as_figure(panel, scene)):
            figures.append(figure)
        else:
            lines += [line for line in content.lines if not line.is_speck]
            figures += content.figures

    for figure in _merged(figures):
        if figure.toggle and (label := _label_beside(figure.box, lines)):
            lines.remove(label)
            states: frozenset[State] = frozenset(["checked"] if figure.toggle.checked else [])
            nodes.append(Node(role=figure.toggle.role, name=label.text, box=figure.box, source="pixels", states=states))
            nodes += [node for node in _text_and_links(label, pixels) if node.role == "link"]
            continue
        role, name = ("slider", "") if figure.name == SLIDER else ("shape", figure.name)
        nodes.append(Node(role=role, name=name, box=figure.box, source="pixels"))
        if figure.name == ICON and figure.box.height >= _SMALLEST_CAPTIONED_ICON:
            lines = _with_caption_joined(figure.box, [line for line in lines if not _is_detail(line, figure.box)])
    for line in lines:
        nodes += _text_and_links(line, pixels)
    # A field without a label goes by its prompt.
    return [
        node if node.name else replace(node, name=node.description) for node in tie_labels(_in_reading_order(nodes))
    ]


def _text(line: Line, role: str = "text") -> Node:
    return Node(role=role, name=line.text, box=line.box, source="ocr", words=line.words, confidence=line.confidence)


def _in_reading_order(nodes: Iterable[Node]) -> list[Node]:
    rows: list[list[Node]] = []
    row_ends = 0
    for node in sorted(nodes, key=_first_line):
        if not rows or _first_line(node) >= row_ends:
            rows.append([])
            row_ends = _first_line(node) + max(4, min(node.box.height // 2, 10))
        rows[-1].append(node)
    return [node for row in rows for node in sorted(row, key=lambda node: node.box.x)]


def _first_line(node: Node) -> int:
    if node.role == "text":
        return node.words[0].box.center.y
    return node.box.y + (12 if "multiline" in node.states else node.box.height // 2)


def _merged(figures: list[Figure]) -> list[Figure]:
    """An icon comes in pieces that touch."""
    merged: list[Figure] = []
    for figure in sorted(figures, key=lambda figure: (figure.box.y, -figure.box.area)):
        first = bisect.bisect_left(merged, figure.box.y - LARGEST_ICON, key=lambda other: other.box.y)
        for index in range(first, len(merged)):
            other = merged[index]
            reach = 7 if abs(other.box.center.x - figure.box.center.x) <= 2 and figure.box.width > 24 else 2
            if ICON in (other.name, figure.name) and figure.box.grown(reach).overlaps(other.box):
                union = Box.around([other.box, figure.box])
                if max(union.width, union.height) <= LARGEST_ICON:
                    merged[index] = other if union == other.box and other.toggle else Figure(union)
                    break
        else:
            merged.append(figure)
    return merged


def _label_beside(box: Box, lines: list[Line]) -> Line | None:
    beside = [
        line
        for line in lines
        if 0 <= line.words[0].box.x - box.right <= 1.5 * box.width + 4
        and abs(line.box.center.y - box.center.y) <= 0.5 * box.height
        and box.height <= 2.5 * max(line.box.height, 9)
    ]
    return min(beside, key=lambda line: line.box.x, default=None)


def _is_detail(line: Line, icon: Box) -> bool:
    """Strokes drawn on an icon, read as a letter or a sign."""
    return len(line.text) <= 2 and (
        icon.encloses(line.box) if line.text.isalnum() else icon.grown(8).overlaps(line.box)
    )


def _with_caption_joined(icon: Box, lines: list[Line]) -> list[Line]:
    """A file's name wraps under its icon."""
    caption: list[Line] = []
    bottom = icon.bottom
    for line in sorted(
        (line for line in lines if abs(line.box.center.x - icon.center.x) <= 3), key=lambda line: line.box.y
    ):
        reach = 0.9 * max(line.box.height, caption[-1].box.height) if caption else icon.height / 2
        if 0 <= line.box.y - bottom <= reach and line.box.width <= 4 * icon.height:
            caption.append(line)
            bottom = line.box.bottom
    if len(caption) < 2:
        return lines
    words = tuple(word for line in caption for word in line.words)
    whole = Line(words, min(line.confidence for line in caption), (False,) * len(words))
    return [whole, *(line for line in lines if line not in caption)]


def _text_and_links(line: Line, pixels: Pixels) -> list[Node]:
    """A link is underlined and coloured."""
    if not any(line.underlined):
        return [_text(line)]
    linked = [under and _is_coloured(word.box, pixels) for word, under in zip(line.words, line.underlined, strict=True)]
    nodes = []
    for is_link, group in itertools.groupby(zip(line.words, linked, strict=True), key=lambda pair: pair[1]):
        *words, last = (word for word, _ in group)
        part = replace(line, words=(*words, _without_stop(last, pixels) if is_link else last))
        nodes.append(_text(part, "link" if is_link else "text"))
    return nodes


def _without_stop(word: Word, pixels: Pixels) -> Word:
    """A comma or full stop in the sentence's colour is no part of the link before it."""
    if len(word.text) < 2 or word.text[-1] not in ".,;:!?)":
        return word
    box = word.box
    is_coloured = np.ptp(box.crop(pixels)[..., :3], axis=2) > _LINK_CHROMA
    width = int(np.flatnonzero(is_coloured.any(axis=0)).max(initial=0)) + 1
    return Word(word.text[:-1], box._replace(width=width)) if box.width / 2 < width < box.width else word


def _is_coloured(word: Box, pixels: Pixels) -> bool:
    image = word.grown(1).crop(pixels)
    ink = contrast(image, typical(image[0]))
    blue, green, red = image[ink >= 0.6 * ink.max()][:, :3].mean(axis=0).astype(int).tolist()
    return chroma((blue, green, red)) > _LINK_CHROMA
