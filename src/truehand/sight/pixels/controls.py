"""Decides what panels, lines and figures amount to: buttons, fields, toggles, links, shapes or plain text."""

import itertools
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from truehand.geometry import Box, Pixels
from truehand.nodes import Node, State
from truehand.sight.labels import tie_labels
from truehand.sight.pixels.colours import chroma, contrast, distance, typical
from truehand.sight.pixels.lines import Line
from truehand.sight.pixels.panels import Panel
from truehand.sight.pixels.scanner import Content, Scene
from truehand.sight.pixels.shapes import CHEVRON, ICON, Figure, shape_name

_LARGEST_ICON = 100
_TALLEST_FIELD = 72


def assemble(scene: Scene, pixels: Pixels, hidden: Sequence[Box], typed_in: Collection[Box]) -> list[Node]:
    """`typed_in` holds the boxes of panels in which a caret has been seen."""
    nodes: list[Node] = []
    lines: list[Line] = []
    figures: list[Figure] = []
    cells = _table_cells(scene)
    for panel, content in scene.items():
        whole = panel.parent is not None and not any(box.overlaps(panel.box.grown(1)) for box in hidden)
        if whole and panel not in cells and (control := _control(panel, content, scene, panel.box in typed_in)):
            nodes.append(control)
            if control.role == "textbox":
                figures += [figure for figure in content.figures if figure.box.height >= 10]
        elif whole and panel not in cells and (figure := _as_figure(panel, content, scene)):
            figures.append(figure)
        else:
            lines += [line for line in content.lines if not is_speck(line)]
            figures += content.figures

    for figure in _merged(figures):
        label = _label_beside(figure.box, lines) if figure.toggle else None
        if figure.toggle and label:
            lines.remove(label)
            states: frozenset[State] = frozenset(["checked"] if figure.toggle.checked else [])
            nodes.append(Node(role=figure.toggle.role, name=label.text, box=figure.box, source="pixels", states=states))
        else:
            nodes.append(Node(role="shape", name=figure.name, box=figure.box, source="pixels"))
    for line in lines:
        nodes += _text_and_links(line, pixels)
    return tie_labels(in_reading_order(nodes))


def text_node(line: Line, role: str = "text") -> Node:
    return Node(role=role, name=line.text, box=line.box, source="ocr", words=line.words, confidence=line.confidence)


def is_speck(line: Line) -> bool:
    """A dot or a dash is a label on a button, and debris anywhere else."""
    return len(line.words) == 1 and line.box.height < 6 and len(line.text) < 3


def in_reading_order(nodes: Iterable[Node]) -> list[Node]:
    rows: list[list[Node]] = []
    row_ends = 0
    for node in sorted(nodes, key=_first_line):
        if not rows or _first_line(node) >= row_ends:
            rows.append([])
            row_ends = _first_line(node) + max(4, min(node.box.height // 2, 10))
        rows[-1].append(node)
    return [node for row in rows for node in sorted(row, key=lambda node: node.box.x)]


def _first_line(node: Node) -> int:
    return node.box.y + (12 if "multiline" in node.states else node.box.height // 2)


def _control(panel: Panel, content: Content, scene: Scene, typed_in: bool) -> Node | None:
    box = panel.box
    inner = [other for other in panel.inner if other.parent is panel]
    lines = sorted(content.lines, key=lambda line: line.box.x)
    selected = [line for other in inner for line in scene[other].lines]
    if not (lines or selected):
        return _field(panel, [], typed_in) if _is_empty_field(panel, content, typed_in) and not inner else None
    if len(inner) > 1 or (inner and min(inner[0].borders) > 0):
        return None
    text = Box.around(line.box for line in [*lines, *selected])
    tallest = max(10, *(line.box.height for line in [*lines, *selected]))
    one_line = text.height < 1.5 * tallest
    drawn = Box.around([text, *(figure.box for figure in content.figures)])
    left, right = drawn.x - box.x, box.right - drawn.right
    level = abs((drawn.y - box.y) - (box.bottom - drawn.bottom)) <= max(0.8 * tallest, 0.25 * box.height)
    bordered = min(panel.borders) > 0

    if one_line and level and box.height <= 4.5 * tallest and not inner:
        if any(figure.toggle and figure.box.x < text.x and not figure.toggle.checked for figure in content.figures):
            return None
        if (
            any(figure.name == CHEVRON and figure.box.x > text.x for figure in content.figures)
            and bordered
            and len(lines) == 1
        ):
            if _is_paper(panel) or left < 8:
                return _field(panel, lines, typed_in, role="combobox")
        centred = abs(left - right) <= max(4, 0.2 * (left + right))
        brimful = left < 0.4 * tallest and box.width > 8 * tallest and _is_paper(panel)
        if centred and not (typed_in or brimful or lines[0].masked and len(lines[0].text) > 1):
            return _button(panel, lines) if len(lines) == 1 or text.width < 6 * tallest else None
    if one_line and level and box.height <= 3.6 * tallest and box.width >= 1.5 * box.height:
        pill = panel.outline is not None and chroma(panel.colour) < 40 and box.width > 6 * box.height
        if typed_in or pill or (bordered and _is_field_coloured(panel) and not any(f.toggle for f in content.figures)):
            return _field(panel, sorted([*lines, *selected], key=lambda line: line.box.x), typed_in)
        return None
    if (
        not one_line
        and level
        and abs(left - right) <= 4
        and left >= 4
        and len(lines) == 2
        and box.height < 5 * tallest
        and not inner
    ):
        if abs(lines[0].box.center.x - lines[1].box.center.x) <= 2:
            return _button(panel, sorted(lines, key=lambda line: line.box.y))
    if bordered and not inner and _is_field_coloured(panel) and _is_text_area(panel, content, typed_in):
        return _field(panel, lines, typed_in, multiline=True)
    return None


def _is_paper(panel: Panel) -> bool:
    return min(panel.colour) >= 252


def _is_field_coloured(panel: Panel) -> bool:
    """White, or any plain dark grey: in a light theme, a grey box is a status bar or a heading."""
    return not panel.shaded and (min(panel.colour) >= 244 or (max(panel.colour) < 100 and chroma(panel.colour) < 40))


def _is_empty_field(panel: Panel, content: Content, typed_in: bool) -> bool:
    box = panel.box
    if box.height < 13 or box.width < 1.5 * min(box.height, _TALLEST_FIELD) or panel.parent is None:
        return False
    if any(figure.box.width > box.width / 4 or figure.toggle for figure in content.figures) or len(content.figures) > 2:
        return False
    if content.figures and box.height > _TALLEST_FIELD and max(figure.box.height for figure in content.figures) > 16:
        return False
    inset = all(side > 3 for side in _margins(box, panel.parent.box))
    stands_out = inset and box.height <= _TALLEST_FIELD and distance(panel.colour, panel.parent.colour) > 8
    return typed_in or (
        _is_field_coloured(panel) and (min(panel.borders) > 0 or (stands_out and box.width > 4 * box.height))
    )


def _margins(box: Box, outer: Box) -> tuple[int, int, int, int]:
    return (box.x - outer.x, box.y - outer.y, outer.right - box.right, outer.bottom - box.bottom)


def _is_text_area(panel: Panel, content: Content, typed_in: bool) -> bool:
    """A list has the same frame. Without a caret, only a fixed-width face tells typed text from items."""
    lines = content.lines
    if not lines or any(figure.box.height > 16 or figure.toggle for figure in content.figures):
        return False
    first = min(lines, key=lambda line: line.box.y).box
    starts_in_corner = (
        first.y - panel.box.y < 2 * first.height and min(line.box.x for line in lines) - panel.box.x < 2 * first.height
    )
    return starts_in_corner and (
        typed_in
        or 2 * sum(len(line.text) for line in lines if line.fixed_width) > sum(len(line.text) for line in lines)
    )


def _button(panel: Panel, lines: list[Line]) -> Node:
    return Node(
        role="button",
        name=" ".join(line.text for line in lines),
        box=panel.frame,
        source="ocr",
        words=tuple(word for line in lines for word in line.words),
        confidence=min(line.confidence for line in lines),
    )


def _field(panel: Panel, lines: list[Line], typed_in: bool, role: str = "textbox", multiline: bool = False) -> Node:
    states: set[State] = {"editable"} if role == "textbox" else set()
    if multiline or (not lines and panel.box.height > (_TALLEST_FIELD if panel.outline is not None else 44)):
        states.add("multiline")
    if lines and not multiline and all(line.masked for line in lines):
        return Node(role=role, name="", box=panel.frame, source="pixels", states=frozenset({*states, "password"}))
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.center.y):
        if not rows or (multiline and line.box.center.y >= max(other.box.bottom for other in rows[-1])):
            rows.append([])
        rows[-1].append(line)
    rows = [sorted(row, key=lambda line: line.box.x) for row in rows]
    return Node(
        role=role,
        name="",
        box=panel.frame,
        source="ocr" if lines else "pixels",
        value="\n".join(" ".join(line.text for line in row) for row in rows),
        states=frozenset(states),
        words=tuple(word for row in rows for line in row for word in line.words),
        confidence=min((line.confidence for line in lines), default=1.0),
    )


def _table_cells(scene: Scene) -> set[Panel]:
    """Panels that share a one-pixel rule with neighbours both beside and above or below them."""
    corners = {(p.box.x, p.box.y): p for p in scene}
    cells = set()
    for panel in scene:
        box = panel.box
        for rule in (1, 2):
            beside, below = corners.get((box.right + rule, box.y)), corners.get((box.x, box.bottom + rule))
            across = corners.get((box.right + rule, box.bottom + rule))
            if beside and below and across and (rule == 1 or _is_paper(below)):
                cells |= {panel, beside, below, across}
    return cells


def _as_figure(panel: Panel, content: Content, scene: Scene) -> Figure | None:
    """A panel without words is a plain shape, or part of an icon."""
    if any(not is_speck(line) for other in (panel, *panel.inner) for line in scene[other].lines):
        return None
    box = panel.box
    small = max(box.width, box.height) <= _LARGEST_ICON
    if content.figures or content.lines or panel.inner or panel.shaded:
        return Figure(panel.frame) if small else None
    if small or chroma(panel.colour) > 60 or panel.outline is not None:
        body = np.ones((box.height, box.width), np.uint8) if panel.outline is None else panel.smooth
        name = shape_name(body, panel.colour)
        return Figure(panel.frame, name) if small or name != ICON else None
    return None


def _merged(figures: list[Figure]) -> list[Figure]:
    """An icon comes in pieces that touch."""
    merged: list[Figure] = []
    for figure in sorted(figures, key=lambda figure: -figure.box.area):
        reach = figure.box.grown(2)
        for index, other in enumerate(merged):
            union = Box.around([other.box, figure.box]) if reach.overlaps(other.box) else None
            if union and ICON in (other.name, figure.name) and max(union.width, union.height) <= _LARGEST_ICON:
                merged[index] = other if union == other.box and other.toggle else Figure(union)
                break
        else:
            merged.append(figure)
    return merged


def _label_beside(box: Box, lines: list[Line]) -> Line | None:
    beside = [
        line
        for line in lines
        if 0 <= line.box.x - box.right <= 1.5 * box.width + 4
        and abs(line.box.center.y - box.center.y) <= 0.5 * box.height
        and box.height <= 2.5 * max(line.box.height, 9)
    ]
    return min(beside, key=lambda line: line.box.x, default=None)


def _text_and_links(line: Line, pixels: Pixels) -> list[Node]:
    if not any(line.underlined):
        return [text_node(line)]
    linked = [
        underlined and _is_coloured(word.box.crop(pixels), word.box.grown(1).crop(pixels))
        for word, underlined in zip(line.words, line.underlined, strict=True)
    ]
    return [
        text_node(line._replace(words=tuple(word for word, _ in group)), "link" if is_link else "text")
        for is_link, group in itertools.groupby(zip(line.words, linked, strict=True), key=lambda pair: pair[1])
    ]


def _is_coloured(word: Pixels, around: Pixels) -> bool:
    ink = contrast(word, typical(around[0]))
    blue, green, red = word[ink >= 0.6 * ink.max()][:, :3].mean(axis=0).astype(int).tolist()
    return chroma((blue, green, red)) > 50
