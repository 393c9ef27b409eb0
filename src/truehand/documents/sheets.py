"""Readers of xlsx, xls and CSV."""

import csv
import functools
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any
from xml.etree import ElementTree

from truehand.documents.charts import charts
from truehand.documents.content import Cell, Document, Part, check_size, column_letters, looks_like_a_number, style_of
from truehand.documents.number_formats import shown, unless_shown
from truehand.names import quoted

_SAMPLE = 20_000
_MOST_WIDTHS = 50


def read_csv(text: str) -> Document:
    hint = re.match(r"sep=(.)\r?\n", text)
    body = text[hint.end() :] if hint else text
    delimiter = hint[1] if hint else _delimiter(body[:_SAMPLE])
    rows = _rows("", csv.reader(io.StringIO(body, newline=None), delimiter=delimiter))
    return Document("sheets", (*rows, *[Part(delimiter, unit="delimiter")] * (delimiter != ",")), source=text)


def _delimiter(sample: str) -> str:
    """The one that cuts most rows into equally many cells. `csv.Sniffer` gives up at a title above the header."""

    def agreement(delimiter: str) -> int:
        widths = [len(row) for row in csv.reader(io.StringIO(sample, newline=None), delimiter=delimiter)]
        return max((widths.count(width) for width in set(widths) if width > 1), default=0)

    # A comma comes last: it is also the decimal mark in files that are cut by semicolons.
    return max("\t;,", key=agreement) if any(map(agreement, "\t;")) else ","


def read_xls(data: bytes) -> Document:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    parts = []
    for name in book.sheet_names:
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        parts += [Part(name, name, "sheet"), *_rows(name, ([shown(value) for value in row] for row in rows))]
    return Document("sheets", (*parts, Part("only values are read: no formulas, formats or notes", unit="limit")))


def _rows(sheet: str, rows: Iterable[list[str]]) -> Iterator[Part]:
    count = 0
    for number, row in enumerate(rows, 1):
        check_size(count := count + len(row))
        if any(row):
            yield Part.row(sheet, number, (Cell(column_letters(n), text) for n, text in enumerate(row, 1)))


def read_xlsx(data: bytes) -> Document:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), rich_text=True)
    # `_cells` holds those that exist. The public `iter_rows` would make every cell up to the furthest one.
    has_formulas = any(cell.data_type == "f" for sheet in book.worksheets for cell in sheet._cells.values())
    results = openpyxl.load_workbook(io.BytesIO(data), data_only=True) if has_formulas else book
    parts: list[Part] = []
    for sheet in book.worksheets:
        name, values = sheet.title, results[sheet.title]
        check_size(len(sheet._cells))
        parts += [Part(name, name, "sheet", style=_layout(sheet)), *_settings(sheet)]
        for number, row in groupby(sorted(sheet._cells.items()), key=lambda item: item[0][0]):
            cells = (_cell(cell, values.cell(*place).value, book._fonts[0]) for place, cell in row)
            parts += [part] if (part := Part.row(name, number, cells)).cells else []
    parts += [Part(f"{name} = {defined.value}", unit="name") for name, defined in book.defined_names.items()]
    return Document("sheets", (*parts, *charts(data)))


def _layout(sheet: Any) -> str:
    columns = (one for one in sheet.column_dimensions.values() if one.hidden and one.min)
    hidden = [":".join(dict.fromkeys(map(column_letters, (one.min, one.max)))) for one in columns]
    hidden += [str(number) for number, row in sheet.row_dimensions.items() if row.hidden]
    properties = {
        "hidden": sheet.sheet_state != "visible",
        "frozen above and left of": sheet.freeze_panes,
        "filter on": sheet.auto_filter.ref,
        "merged": str(sheet.merged_cells),
        "hides": " ".join(hidden[:50]),
        "protected": bool(sheet.protection.sheet),
        "printed in": sheet.page_setup.orientation == "landscape" and "landscape",
        "print area": sheet.print_area,
        "repeats in print": sheet.print_titles,
        "pages fitted to": _fit(sheet),
    }
    return style_of(properties)


def _fit(sheet: Any) -> str:
    """A missing count is 1, and 0 is as many pages as it takes."""
    if not (sheet.sheet_properties.pageSetUpPr and sheet.sheet_properties.pageSetUpPr.fitToPage):
        return ""
    counts = (sheet.page_setup.fitToWidth, sheet.page_setup.fitToHeight)
    return "{} across and {} down".format(*(1 if count is None else count or "any" for count in counts))


def _looks(style: Any) -> str:
    """Of the cells for which a rule holds. A colour scale has no style."""
    font, fill = (style.font, style.fill) if style else (None, None)
    looks = {
        "bold": font and font.b,
        "colour": font and _colour(font.color, "000000"),
        "fill": fill and (_colour(getattr(fill, "bgColor", None), "") or True),
    }
    return style_of(looks) or "sets no colour" * bool(style)


def _settings(sheet: Any) -> Iterator[Part]:
    """Rules that apply to ranges, and the widths that somebody has set."""
    for area in sheet.conditional_formatting:
        for rule in area.rules:
            words = (str(area.sqref), rule.type, rule.operator, *rule.formula)
            yield Part(" ".join(filter(None, words)), sheet.title, "conditional format", style=_looks(rule.dxf))
    for rule in sheet.data_validations.dataValidation:
        words = (str(rule.sqref), rule.type, rule.operator, rule.formula1, rule.formula2)
        refuses = rule.showErrorMessage and rule.errorStyle in (None, "stop")
        style = "" if refuses else "lets other values in"
        yield Part(" ".join(filter(None, words)), sheet.title, "validation", style=style)
    for picture in sheet._images:
        corner = getattr(picture.anchor, "_from", None)
        place = f" at {column_letters(corner.col + 1)}{corner.row + 1}" if corner else ""
        yield Part(f"{zlib.crc32(picture._data()):08x}{place}", sheet.title, "picture")
    for name, defined in sheet.defined_names.items():
        yield Part(f"{name} = {defined.value}", sheet.title, "name")
    if breaks := " ".join(str(one.id) for one in sheet.row_breaks.brk):
        yield Part(breaks, sheet.title, "page breaks after rows")
    for table in sheet.tables.values():
        yield Part(f"{table.name} {table.ref}", sheet.title, "table")
    # openpyxl goes through every cell for `max_column`.
    last = min(sheet.max_column, _MOST_WIDTHS)
    columns = [one for one in sheet.column_dimensions.values() if one.min]
    widths = (f"{column_letters(n)} {one.width:.0f}" for one in columns for n in range(one.min, min(one.max, last) + 1))
    wrapping = {row for (row, _), cell in sheet._cells.items() if cell.has_style and cell.alignment.wrap_text}
    heights = [f"{n}: {row.ht:.0f}" for n, row in sheet.row_dimensions.items() if row.ht and n in wrapping]
    if told := ", ".join(heights[:_MOST_WIDTHS]):
        yield Part(told, sheet.title, "heights in points of rows that wrap, where a line takes about 14")
    if told := ", ".join(widths):
        yield Part(told, sheet.title, "column widths in characters, where a longer number shows as ###")


def _cell(cell: Any, value: object, plain_font: Any) -> Cell:
    formula = str(getattr(cell.value, "text", cell.value)) if cell.data_type == "f" else ""
    # A text whose words differ in their formats is a list of them.
    spans = [span for span in cell.value if not isinstance(span, str)] if isinstance(cell.value, list) else []
    code, value = cell.number_format, str(value) if isinstance(value, list) else value
    text, is_text = shown(value, code), isinstance(value, str) and looks_like_a_number(value)
    if not (cell.has_style or is_text or spans or cell.hyperlink or cell.comment):
        return Cell(column_letters(cell.column), text, formula)
    font, border = cell.font, cell.border
    properties = {
        **_emphasis(font),
        "size": font.sz and font.sz != plain_font.sz and f"{font.sz:g}",
        "font": font.name != plain_font.name and font.name,
        "colour": _colour(font.color, "000000") or (font.color != plain_font.color and _of_the_theme(font.color, cell)),
        "fill": cell.fill.fill_type
        and (_colour(cell.fill.fgColor, "") or _of_the_theme(cell.fill.fgColor, cell) or True),
        "aligned": cell.alignment.horizontal != "general" and cell.alignment.horizontal,
        "set at the": cell.alignment.vertical != "bottom" and cell.alignment.vertical,
        "wrapped": cell.alignment.wrap_text,
        "border": any(side and side.style for side in (border.top, border.bottom, border.left, border.right)),
        "unlocked": bool(cell.parent.protection.sheet) and not cell.protection.locked,
        "format": code.casefold() != "general" and code.replace("\\", ""),
        "stored as text": is_text,
        "exactly": unless_shown(shown(value), text),
        "links to": cell.hyperlink and (cell.hyperlink.target or cell.hyperlink.location),
        "comment": cell.comment and repr(cell.comment.text),
    }
    for span in spans:
        looks = style_of(_emphasis(span.font) | {"colour": _colour(span.font.color, "000000")})
        properties[quoted(span.text, 60)] = looks
    return Cell(column_letters(cell.column), text, formula, style_of(properties))


def _emphasis(font: Any) -> dict[str, object]:
    return {"bold": font.b, "italic": font.i, "underline": bool(font.u), "struck out": font.strike}


def _colour(colour: Any, usual: str) -> str:
    return f"#{colour.rgb[-6:]}" if colour and colour.type == "rgb" and colour.rgb[-6:] != usual else ""


def _of_the_theme(colour: Any, cell: Any) -> str:
    """Excel's own palette gives a colour as a number in the workbook's theme."""
    if not (colour and colour.type == "theme"):
        return ""
    known = _theme_colours(cell.parent.parent.loaded_theme or b"<theme/>")
    shade = f" {'lightened' if colour.tint > 0 else 'darkened'}" * bool(colour.tint)
    return f"#{known[colour.theme]}{shade}" if colour.theme in known else ""


@functools.lru_cache(maxsize=2)
def _theme_colours(theme: bytes) -> dict[int, str]:
    colours = [
        one.get("lastClr") or one.get("val", "")
        for one in ElementTree.fromstring(theme).iterfind(".//{*}clrScheme/*/*")
    ]
    # Cells count each light colour before its dark one, and the theme the other way round.
    return {index ^ (index < 4): colour for index, colour in enumerate(colours)}
