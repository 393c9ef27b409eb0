"""One thing on the screen, in desktop pixels, whichever sense reported it."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from truehand.geometry import Box

Source = Literal["accessibility", "ocr", "pixels"]
State = Literal[
    "focused", "disabled", "checked", "selected", "expanded", "collapsed",
    "editable", "multiline", "password", "default",
]  # fmt: skip

SURE_READING = 0.92
"""The confidence from which OCR is seldom wrong."""
UNREAD_TEXT = "(unread text)"
"""The name of writing in a script that no installed OCR reads."""

FIELD_ROLES = frozenset({"textbox", "searchbox", "spinbutton", "combobox", "terminal"})
TOGGLE_ROLES = frozenset({"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"})
MENU_ROLES = frozenset({"menuitem", "menuitemcheckbox", "menuitemradio"})
CELL_ROLES = frozenset({"cell", "columnheader", "rowheader", "treeitem"})
CONTROL_ROLES = (
    FIELD_ROLES | TOGGLE_ROLES | MENU_ROLES | {"button", "link", "tab", "option", "treeitem", "slider", "columnheader"}
)


class Word(NamedTuple):
    text: str
    box: Box


class TableRef(NamedTuple):
    """A table, as its cells refer to it."""

    handle: Hashable
    name: str = ""
    is_sheet: bool = False
    """Its cells are named by their addresses, such as `B3`, and hold their text as their value."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Node:
    role: str
    """A lower-case ARIA role; `text`; `shape`; `terminal`; or `canvas`, an area that its tree does not describe."""
    name: str
    box: Box
    source: Source
    value: str | None = None
    """A field's text, a slider's number, a combo box's choice. Always None for a password."""
    states: frozenset[State] = frozenset()
    description: str = ""
    automation_id: str = ""
    window: int = 0
    """The id of the window that it is drawn in: for an item of an open menu, the popup."""
    handle: Hashable | None = None
    """The accessibility object: equal between reads for the same control, and never reused for another."""
    words: tuple[Word, ...] = ()
    """Where each word that OCR read lies."""
    confidence: float = 1.0
    table: TableRef | None = None
    """The table that it is a cell of, or lies in a cell of."""
    name_guessed: bool = False
    """Its app gave it no name, so it is called after the text beside it."""
    is_paragraph: bool = False
    """A paragraph of a document that can be edited. It is a field only while it has the caret."""
    id: str = ""
    """`e12`, given by sight."""

    @property
    def is_guess(self) -> bool:
        """Whether its role or its name was inferred from how it looks, and not told by its app."""
        is_drawn_control = self.source != "accessibility" and self.role in CONTROL_ROLES
        return self.name_guessed or is_drawn_control or self.confidence < SURE_READING
