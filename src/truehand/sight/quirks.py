"""What single apps and toolkits do differently, each with its reason.

The rest of the code above `platforms` treats every app alike, and asks here. How a toolkit words its accessibility
tree is the platform's business.
"""

import re
from collections.abc import Sequence

from truehand.geometry import Box, Point
from truehand.keys import Chord, Modifier
from truehand.names import plain
from truehand.nodes import Node

_LINK_PREVIEW_HEIGHT = 48

REPLACE_DIALOGS = 2
"""After Replace All, LibreOffice tells the count in a second dialog, over the first. Both must be closed."""


def link_preview_areas(nodes: Sequence[Node]) -> list[Box]:
    """Browsers show a hovered link's address over the foot of the page. It comes with the pointer, not the click."""
    pages = [node.box for node in nodes if node.role == "document"]
    return [Box(page.x, page.bottom - _LINK_PREVIEW_HEIGHT, page.width, _LINK_PREVIEW_HEIGHT) for page in pages]


def link_previews(nodes: Sequence[Node]) -> list[Node]:
    """Chromium lists that address as a text in the page's corner, though it is a tooltip."""
    corners = [Point(area.x + 10, area.bottom - 6) for area in link_preview_areas(nodes)]
    return [
        node for node in nodes if node.role == "text" and any(map(node.box.contains, corners)) and " " not in node.name
    ]


def late_default_buttons(nodes: Sequence[Node]) -> list[Node]:
    """GTK's file chooser enables its default button a moment after typing stops, and drops an Enter that is sooner."""
    return [node for node in nodes if {"default", "disabled"} <= node.states]


def select_all_keys(field: Node | None) -> list[Chord]:
    """In Tk, Ctrl+A selects nothing. Tk has no tree, so a field from pixels is selected from its end to its start."""
    if field and field.source == "accessibility":
        return [Chord(("ctrl",), "a")]
    whole: tuple[Modifier, ...] = ("ctrl",) if field and "multiline" in field.states else ()
    return [Chord(whole, "end"), Chord((*whole, "shift"), "home")]


def would_open_a_folder(nodes: Sequence[Node]) -> bool:
    """Qt's Save dialog may select a folder that it loaded while a path was typed. Its Save button then says Open."""
    buttons = {plain(node.name) for node in nodes if node.role == "button"}
    return "open" in buttons and "save" not in buttons


def keep_format_button(nodes: Sequence[Node]) -> Node | None:
    """LibreOffice asks before it saves in any format but its own, though the file's name has said which is wanted."""
    buttons = (node for node in nodes if node.role == "button")
    return next((node for node in buttons if re.fullmatch(r"use (?!odf).* format!|use .*\d!", plain(node.name))), None)
