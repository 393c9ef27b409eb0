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
from truehand.platforms.base import Window

_LINK_PREVIEW_HEIGHT = 48
_STATUS_BAR_HEIGHT = 32
_POINTER_POSITION = re.compile(r"-?[\d.]+, -?[\d.]+|-?[\d.,]+ / -?[\d.,]+ 0[.,]00 x 0[.,]00")
_BROWSERS = re.compile(r"chrom(?:e|ium)|firefox|msedge|microsoft.edge|safari|brave|\bopera\b|vivaldi|epiphany", re.I)

PATH_STARTS = ("/", "~")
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


def is_pointer_position(node: Node, window: Box) -> bool:
    """GIMP, Impress and Draw show in their status bars where the pointer is, so that every click changes a text."""
    is_in_status_bar = node.role == "text" and node.box.y >= window.bottom - _STATUS_BAR_HEIGHT
    return is_in_status_bar and _POINTER_POSITION.fullmatch(node.name) is not None


def late_default_buttons(nodes: Sequence[Node]) -> list[Node]:
    """GTK's file chooser enables its default button a moment after typing stops, and drops an Enter that is sooner."""
    return [node for node in nodes if {"default", "disabled"} <= node.states]


def opens_a_path_field(window: Window | None, text: str) -> bool:
    """In GTK's file chooser a path's first key does, wherever the focus is. Keys that follow it at once may be lost."""
    return window is not None and window.kind == "dialog" and text.startswith(PATH_STARTS)


def completion_lag(window: Window | None, typed: str) -> float:
    """GTK's file chooser works on a path for 0.15 s after its last key, and may drop an Enter that comes meanwhile."""
    return 0.2 if opens_a_path_field(window, typed) else 0.0


def selection_lag(window: Window | None, before: Sequence[Node], after: Sequence[Node]) -> float:
    """PCManFM takes note of a selection at most every 0.2 s. Until then, Cut or Delete would act on the one before."""
    if not (window and window.app.startswith("pcmanfm")):
        return 0.0
    was, now = ({node.id for node in nodes if "selected" in node.states} for nodes in (before, after))
    return 0.2 if was != now else 0.0


def select_all_keys(field: Node | None) -> list[Chord]:
    """In Tk, Ctrl+A selects nothing. Tk has no tree, so a field from pixels is selected from its end to its start."""
    if field and field.source == "accessibility":
        return [Chord(("ctrl",), "a")]
    whole: tuple[Modifier, ...] = ("ctrl",) if field and "multiline" in field.states else ()
    return [Chord(whole, "end"), Chord((*whole, "shift"), "home")]


def keys_to_drop_completion(field: Node | None, path: str) -> tuple[str, ...]:
    """A chooser completes a name as it is typed, and Enter would take that too. GTK may leave it unselected."""
    value = (field.value or "") if field and field.source == "accessibility" else ""
    return ("shift+end", "delete") if value != path and value.startswith(path) else ()


def keep_format_button(nodes: Sequence[Node]) -> Node | None:
    """LibreOffice asks before it saves in any format but its own, though the file's name has said which is wanted."""
    choices = [node for node in nodes if node.role == "button" and plain(node.name).startswith("use ")]
    others = [node for node in choices if plain(node.name) != "use odf format"]
    return others[0] if len(others) == 1 < len(choices) else None


def location_key(system: str) -> str:
    """GTK's chooser for opening, and macOS's panels, show a field for a path only on this key."""
    return "super+shift+g" if system == "macos" else "ctrl+l"


def cancels_on_enter(chooser: Window) -> bool:
    """Chromium makes Cancel the default button of its GTK chooser, so that a page cannot trick a held Enter into it."""
    return bool(re.search("chrom|edge|brave", chooser.app)) and not chooser.app.endswith(".exe")


def tells_of_no_file(button: Node) -> bool:
    """Chromium and Firefox end the name of an empty file input so."""
    return re.search(r"No files? (?:chosen|selected\.)$", button.name) is not None


def applies_on_enter(field: Node, window: Window | None) -> bool:
    """The boxes in LibreOffice's toolbars and sidebar, such as Font Size, forget what was typed if they are left."""
    return is_office(window) and not (is_a_paragraph(field, window) or is_text_cell(field))


def is_a_paragraph(field: Node, window: Window | None) -> bool:
    """In LibreOffice each paragraph is a field of its own, so text of several lines ends up in several fields."""
    return field.is_paragraph or (is_office(window) and "multiline" in field.states)


def has_stale_menus(window: Window) -> bool:
    """LibreOffice brings a menu up to date only as that opens, so a closed one cannot confirm a tick."""
    return is_office(window)


def is_text_cell(node: Node) -> bool:
    """A cell of a table in Writer is named by its address and has no text. Its paragraphs are elements of their own."""
    return node.role == "cell" and node.value == "" and node.table is not None and not node.table.is_sheet


def name_box(nodes: Sequence[Node]) -> Node | None:
    """Calc's Name Box goes to any cell. Where it has no name, it is the first field that shows an address."""
    fields = [node for node in nodes if node.role in ("textbox", "combobox") and node.name != "Input line"]
    showing = (node for node in fields if re.fullmatch(r"[A-Z]+\d+(:[A-Z]+\d+)?", node.value or ""))
    return next((node for node in fields if node.name == "Name Box"), next(showing, None))


def cell_reference(sheet: str, cell: str) -> str:
    """Calc separates a sheet from its cell by a dot, where others have an exclamation mark."""
    return f"$'{sheet}'.{cell}" if sheet else cell


def may_be_completed(text: str) -> bool:
    """Calc completes Pine to the Pineapple above it, and Enter takes that. Delete drops the completion.

    In a cell of percentages it adds a % too, which makes text of `25%`.
    """
    return not text.startswith("=") and (any(map(str.isalpha, text)) or text.endswith("%"))


def as_literal(text: str) -> str:
    """Calc makes 123 of 00123, unless an apostrophe comes first."""
    return f"'{text}" if re.fullmatch(r"0\d+|\+\d{7,}", text) else text


def is_browser(window: Window | None) -> bool:
    return window is not None and window.kind == "normal" and bool(_BROWSERS.search(f"{window.app} {window.app_id}"))


def is_office(window: Window | None) -> bool:
    return window is not None and window.kind == "normal" and window.app.startswith("soffice")
