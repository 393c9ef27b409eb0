"""What a document holds, in one shape for every format."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["text", "sheets", "writing", "slides", "pdf", "drawing", "database", "picture"]
DAMAGED = "is damaged, or locked with a password"
MOST_CELLS = 200_000
SIDES = ("top", "bottom", "left", "right")
_ADDRESS = re.compile(r"(?:(?P<sheet>.+)!)?\$?(?P<column>[A-Za-z]{1,3})\$?(?P<row>[1-9]\d{0,6})")


class Unreadable(Exception):
    """The file is damaged, too large, or of no known format. The message completes "The file ..."."""


class Damaged(Unreadable):
    """It is not what its name or its first bytes say."""


@dataclass(frozen=True, slots=True)
class Cell:
    column: str
    """A sheet's letters, or a database's column name."""
    text: str
    """As it is shown."""
    formula: str = ""
    """With its `=`, in Excel's notation."""
    style: str = ""


@dataclass(frozen=True, slots=True)
class Part:
    """A line, paragraph, row or shape, or a property such as a sheet's frozen rows."""

    text: str
    section: str = ""
    """Its sheet, table, slide or page."""
    unit: str = "line"
    number: int = 0
    """Its position in the section, from 1. A property has none, and is not a part of the document's text."""
    style: str = ""
    cells: tuple[Cell, ...] = ()
    """Of a row. Cells with neither content nor style are left out."""
    identity: str = ""
    """Of a folder's entry: what stays the same when the file is only moved or renamed."""

    @classmethod
    def row(cls, section: str, number: int, cells: Iterable[Cell]) -> "Part":
        kept = tuple(cell for cell in cells if cell.text or cell.formula or cell.style)
        return cls("\t".join(cell.text for cell in kept if cell.text), section, "row", number, cells=kept)

    @property
    def place(self) -> str:
        """Such as `Sheet1, row 3`."""
        return ", ".join(filter(None, (self.section, f"{self.unit} {self.number}" if self.number else self.unit)))


@dataclass(frozen=True, slots=True)
class Document:
    kind: Kind
    parts: tuple[Part, ...] = ()
    source: str | None = None
    """The file's own characters, where it is plain text, CSV or SVG."""
    picture: str = field(default="", metadata={"is_picture": True})
    """A small JPEG of a picture, or of a PDF's first page, in base64."""

    @property
    def text(self) -> str:
        """All that it says, a part to a line. A tab separates the cells of a row."""
        return self.source if self.source is not None else "\n".join(part.text for part in self.parts if part.number)

    @property
    def is_plain_text(self) -> bool:
        """Not a list of an archive's members or a folder's entries."""
        return self.kind == "text" and self.source is not None

    @property
    def sections(self) -> list[str]:
        """The names of its sheets, tables, slides or pages, in order."""
        return list(dict.fromkeys(part.section for part in self.parts))

    def cell(self, address: str) -> Cell | None:
        """The cell at `B3` on the first sheet, or at `Sheet!B3`. None if there is no such sheet."""
        sheet, column, row = split_address(address)
        name = next((name for name in self.sections or [""] if sheet.casefold() in ("", name.casefold())), None)
        if name is None or self.kind != "sheets":
            return None
        cells = (cell for part in self.parts if (part.section, part.number) == (name, row) for cell in part.cells)
        return next((cell for cell in cells if cell.column == column), Cell(column, ""))


def split_address(address: str) -> tuple[str, str, int]:
    """The sheet, column and row of `B3`, `Sheet!B3` or `'My sheet'!$B$3`. Raises ValueError for anything else."""
    found = _ADDRESS.fullmatch(address.strip())
    if found is None:
        raise ValueError(f"{address!r} is not a cell's address, such as B3 or Sheet1!B3")
    sheet = found["sheet"] or ""
    sheet = sheet[1:-1].replace("''", "'") if re.fullmatch("'.+'", sheet) else sheet
    return sheet, found["column"].upper(), int(found["row"])


def column_letters(number: int) -> str:
    """1 is A, and 27 is AA."""
    return column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def style_of(properties: Mapping[str, object]) -> str:
    """`bold, size 14`, from the properties that are set."""
    return ", ".join(name if value is True else f"{name} {value}" for name, value in properties.items() if value)


def looks_like_a_number(text: str) -> bool:
    """Or a date. Stored as text, such a cell neither sorts nor counts as one."""
    return re.fullmatch(r"-?[\d.,]+|\d+([/-])\d+\1\d+", text) is not None


def check_size(cells: int) -> None:
    if cells > MOST_CELLS:
        raise Unreadable(f"has over {MOST_CELLS:,} cells")


def local_name(name: str) -> str:
    """Of an XML tag or attribute, without its namespace."""
    return name.rpartition("}")[2]
