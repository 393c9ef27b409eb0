"""Tells from a panel and what is drawn on it whether it is a button, a field, a shape, or mere background."""

import itertools
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from truehand.geometry import Box, Pixels
from truehand.nodes import Node, State
from truehand.sight.pixels.colours import chroma, contrast, distance
from truehand.sight.pixels.lines import Line
from truehand.sight.pixels.panels import Panel
from truehand.sight.pixels.scanner import Content, Scene
from truehand.sight.pixels.shapes import CHEVRON, ICON, LARGEST_ICON, Figure, shape_name, toggle_of

_TALLEST_FIELD = 72
_LARGEST_KEY = 240
_LONGEST_CAPTION = 48
_TICKS = frozenset("√✓✔vV•")
_GRIP = 16
"""The corner of a text area in which browsers draw a handle."""


def selections(panel: Panel) -> list[Panel]:
    """Bare blocks of colour on it, as behind selected text."""
    return [
        other for other in panel.children if other.parent is panel and other.outline is None and not min(other.borders)
    ]


def as_control(panel: Panel, scene: Scene, pixels: Pixels, typed_in: bool) -> Node | None:
    content, selected = scene[panel], selections(panel)
    lines = [*content.lines, *(line for other in selected for line in scene[other].lines)]
    if panel.box.height > 2 * _GRIP:
        grip = Box(panel.box.right - _GRIP, panel.box.bottom - _GRIP, _GRIP, _GRIP)
        lines = [line for line in lines if not grip.encloses(line.box)]
    lines = [line for line in lines if not line.is_speck] or lines
    if not lines:
        return _field(panel, []) if not panel.children and _is_empty_field(panel, content, typed_in) else None

    text = Box.around(line.box for line in lines)
    letter = max(10, *(line.box.height for line in lines))
    if any(figure.toggle and not figure.toggle.checked for figure in content.figures):
        return None
    if _is_drop_down(panel, content, text):
        return replace(_field(panel, lines), role="combobox", states=frozenset())
    if not (typed_in or selected) and _is_button(panel, scene, lines, letter):
        node = _field(panel, lines, multiline=True)
        return replace(node, role="button", name=_joined(lines, " "), value=None, states=frozenset())
    if (
        text.height < 1.5 * letter
        and panel.box.height <= max(3.6 * letter, _TALLEST_FIELD)
        and _is_centred(text, panel.box, letter)
    ):
        aligned = min(text.x - panel.box.x, panel.box.right - text.right) <= 3 * panel.box.height
        is_menu_bar = len(content.lines) > 2
        if not (typed_in or (aligned and not is_menu_bar)) or not _is_entry(panel, typed_in):
            return None
        # An arrow or a cross at the far end is a button of the field's own.
        far_end = panel.box.right - panel.box.height
        node = _field(panel, [line for line in lines if len(line.text) > 1 or line.box.x < far_end] or lines)
        if _is_paper(panel) and node.value and contrast(text.crop(pixels), panel.colour).max() < 150:
            return replace(node, value="", description=node.value)  # A grey prompt, not what the field holds.
        return node
    return _field(panel, lines, multiline=True) if _is_text_area(panel, content, lines, typed_in) else None


def as_toggle(panel: Panel, scene: Scene, pixels: Pixels) -> Figure | None:
    """At a large scale a ticked box is roomy enough to be a panel, and its tick may have been read as a letter."""
    if any(line.text not in _TICKS for line in scene[panel].lines) or panel.box.height > _TALLEST_FIELD:
        return None
    body = np.ones((panel.box.height, panel.box.width), np.uint8) if panel.outline is None else panel.outline
    toggle = toggle_of(body, panel.box.crop(pixels))
    return (
        Figure(panel.frame, toggle=toggle)
        if toggle and (chroma(panel.colour) > 40 or min(panel.colour) > 244)
        else None
    )


def as_figure(panel: Panel, scene: Scene) -> Figure | None:
    """A panel without words is a plain shape, or part of an icon."""
    if any(not line.is_speck for other in (panel, *panel.children) for line in scene[other].lines):
        return None
    box, content = panel.box, scene[panel]
    small = max(box.width, box.height) <= LARGEST_ICON
    if small and max(panel.borders) - min(panel.borders) > 2:
        return Figure(panel.footprint)
    if content.figures or content.lines or panel.children or panel.shaded:
        return (
            Figure(panel.frame) if small and all(figure.name in (ICON, CHEVRON) for figure in content.figures) else None
        )
    if small or chroma(panel.colour) > 60 or (panel.outline is not None and panel.outline.mean() < 0.85):
        body = np.ones((box.height, box.width), np.uint8) if panel.outline is None else panel.smooth
        name = shape_name(body, panel.colour)
        return Figure(panel.frame, name) if small or name != ICON else None
    return None


def table_cells(panels: Iterable[Panel]) -> set[Panel]:
    """Panels that share a rule with neighbours both beside and below them."""
    corners = {(panel.box.x, panel.box.y): panel for panel in panels}
    cells = set()
    for panel in corners.values():
        box = panel.box
        for rule in (1, 2):
            beside, below = corners.get((box.right + rule, box.y)), corners.get((box.x, box.bottom + rule))
            across = corners.get((box.right + rule, box.bottom + rule))
            if beside and below and across and (rule == 1 or _is_paper(below)):
                cells |= {panel, beside, below, across}
    return cells


def _is_paper(panel: Panel) -> bool:
    return min(panel.colour) >= 252


def _is_bordered(panel: Panel) -> bool:
    return min(panel.borders) > 0


def _is_field_coloured(panel: Panel) -> bool:
    """White, or any plain dark grey: in a light theme, a grey box is a status bar or a heading."""
    return not panel.shaded and (min(panel.colour) >= 244 or (max(panel.colour) < 100 and chroma(panel.colour) < 40))


def _is_centred(text: Box, box: Box, letter: int) -> bool:
    """Vertically. Tails and capitals shift a word's box by a part of a letter."""
    return abs((text.y - box.y) - (box.bottom - text.bottom)) <= max(0.8 * letter, 0.25 * min(box.height, 60))


def _is_drop_down(panel: Panel, content: Content, text: Box) -> bool:
    arrow = any(figure.name == CHEVRON and figure.box.x >= text.right for figure in content.figures)
    snug = text.x - panel.box.x < 8 or _is_paper(panel)
    return arrow and snug and len(content.lines) == 1 and _is_bordered(panel) and panel.box.height <= _TALLEST_FIELD


def _is_button(panel: Panel, scene: Scene, lines: list[Line], letter: int) -> bool:
    box = panel.box
    if (
        len(lines) > 2
        or any(scene[other].lines for other in panel.children)
        or (lines[0].masked and len(lines[0].text) > 1)
    ):
        return False
    text = Box.around(line.box for line in lines)
    is_banner = panel.parent is not None and box.width >= max(panel.parent.box.width - 2, 20 * letter)
    if is_banner or sum(len(line.text) for line in lines) > _LONGEST_CAPTION:
        return False
    if all(line.box.height < 4 for line in lines) and not (_is_bordered(panel) and text.width < box.width / 3):
        return False
    drawn = Box.around(
        [text, *(figure.box for figure in scene[panel].figures), *(other.box for other in panel.children)]
    )
    left, right = drawn.x - box.x, box.right - drawn.right
    if abs(left - right) > max(5, 0.2 * (left + right)) or not _is_centred(drawn, box, letter):
        return False
    if min(left, right) < (0.4 * letter if text.width > 8 * letter or not _is_bordered(panel) else 1):
        return False  # Text that fills its box: a full field, a status, a highlight.
    if len(lines) == 2:
        stacked = abs(lines[0].box.center.x - lines[1].box.center.x) <= 2 and lines[0].box.width != lines[1].box.width
        return box.height <= 5 * letter and (stacked or text.width < 4 * letter)
    is_key = len(lines[0].text) <= 5 and max(box.width, box.height) <= _LARGEST_KEY and not _is_paper(panel)
    return drawn.width < 1.6 * text.width + 4 * letter and (box.height <= 5 * letter or is_key)


def _is_entry(panel: Panel, typed_in: bool) -> bool:
    box = panel.box
    pill = panel.outline is not None and chroma(panel.colour) < 40 and box.width > 8 * box.height
    return box.width >= 1.5 * box.height and (typed_in or pill or (_is_bordered(panel) and _is_field_coloured(panel)))


def _is_empty_field(panel: Panel, content: Content, typed_in: bool) -> bool:
    box, parent = panel.box, panel.parent
    if parent is None or box.height < 13 or box.width < 1.5 * min(box.height, _TALLEST_FIELD):
        return False
    for figure in content.figures:
        at_an_end = min(figure.box.x - box.x, box.right - figure.box.right) < min(box.height, box.width / 4)
        if (
            not at_an_end
            or figure.name not in (ICON, CHEVRON)
            or (box.height > _TALLEST_FIELD and figure.box.height > _GRIP)
        ):
            return False
    stands_out = parent.box.grown(-3).encloses(box) and distance(panel.colour, parent.colour) > 8
    bare_entry = stands_out and box.height <= _TALLEST_FIELD and box.width > 4 * box.height
    tinted = min(panel.colour) >= 225 and chroma(panel.colour) < 16 and panel.outline is not None and box.height >= 22
    return typed_in or (_is_field_coloured(panel) and (_is_bordered(panel) or bare_entry)) or (tinted and bare_entry)


def _is_text_area(panel: Panel, content: Content, lines: list[Line], typed_in: bool) -> bool:
    """A list has the same frame. Until a caret shows, only a fixed-width face tells typed text from items."""
    if not (_is_bordered(panel) and _is_field_coloured(panel)) or len(panel.children) > len(selections(panel)):
        return False
    if any(figure.box.height > _GRIP or figure.name != ICON for figure in content.figures):
        return False
    first = min(lines, key=lambda line: line.box.y).box
    indent = max(first.y - panel.box.y, min(line.box.x for line in lines) - panel.box.x)
    fixed = sum(len(line.text) for line in lines if line.fixed_width)
    return indent < 2 * max(first.height, 10) and (typed_in or 2 * fixed > sum(len(line.text) for line in lines))


def _field(panel: Panel, lines: list[Line], multiline: bool = False) -> Node:
    states: set[State] = {"editable"}
    if multiline or (not lines and panel.box.height > (44 if panel.outline is None else _TALLEST_FIELD)):
        states.add("multiline")
    if lines and not multiline and all(line.masked for line in lines):
        return Node(role="textbox", name="", box=panel.frame, source="pixels", states=frozenset({*states, "password"}))
    return Node(
        role="textbox",
        name="",
        box=panel.frame,
        source="ocr" if lines else "pixels",
        value=_joined(lines, "\n"),
        states=frozenset(states),
        words=tuple(word for row in _rows(lines) for line in row for word in line.words),
        confidence=min((line.confidence for line in lines), default=1.0),
    )


def _rows(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.center.y):
        if not rows or line.box.y >= max(other.box.bottom for other in rows[-1]) - 2:
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda line: line.box.x) for row in rows]


def _joined(lines: list[Line], line_break: str) -> str:
    texts = []
    for row in _rows(lines):
        # The edge of a selection may fall within a word.
        gaps = [0, *(after.box.x - before.box.right for before, after in itertools.pairwise(row))]
        texts.append("".join(" " * (gap > 3) + line.text for gap, line in zip(gaps, row, strict=True)))
    return line_break.join(texts)
